"""One connector in each form, with a password in every place where teams leave one."""

from textwrap import indent

PASSWORD = "hunter2"

REST = """{
  "name": "shop",
  "config": {
    "connector.class": "io.debezium.connector.postgresql.PostgresConnector",
    "database.password": "hunter2",
    "database.port": 5432,
    "topic.prefix": "shop",
    "tombstones.on.delete": false,
    "table.include.list": "public\\\\.orders, public.users"
  }
}
"""
BARE = (
    '{"name": "shop", "connector.class": "io.debezium.connector.postgresql.PostgresConnector", '
    '"database.password": "hunter2", "database.port": "5432", "topic.prefix": "shop", '
    '"tombstones.on.delete": "false", "table.include.list": "public\\\\.orders, public.users"}'
)
PROPERTIES = """# database.password=hunter2
name=shop
connector.class = io.debezium.connector.postgresql.PostgresConnector
database.password: hunter2
database.port 5432
topic.prefix=shop
tombstones.on.delete=false
table.include.list=public\\\\.orders, \\
    public.users
"""
SERVER = """debezium.sink.type=rabbitmq
debezium.sink.rabbitmq.connection.password=hunter2
debezium.source.connector.class=io.debezium.connector.postgresql.PostgresConnector
debezium.source.database.password=${db.login}
debezium.source.database.port=${PORT:5432}
debezium.source.topic.prefix=shop
debezium.source.tombstones.on.delete=false
debezium.source.table.include.list=public\\\\.orders, public.users
db.login=hunter2
"""
STRIMZI = """apiVersion: v1
kind: Secret
stringData:
  login: hunter2
  file: |
    user=shop
    word=hunter2
---
apiVersion: kafka.strimzi.io/v1beta2
kind: KafkaConnector
metadata:
  name: shop
spec:
  class: io.debezium.connector.postgresql.PostgresConnector
  config:
    database.password: 'hunter2'  # was hunter2
    database.port: 5432
    topic.prefix: shop
    tombstones.on.delete: false
    table.include.list: >-
      public\\.orders,
      public.users
"""
SCRIPT = f"""#!/bin/sh
export PGPASSWORD=hunter2
curl -u admin:hunter2 "$CONNECT/connectors" -d '{REST}' --header 'X-Key: hunter2'
"""
CONFIG_MAP = "kind: ConfigMap\ndata:\n  login: hunter2\n  shop.json: |\n" + indent(REST, "    ")
OPERATOR = """apiVersion: debezium.io/v1alpha1
kind: DebeziumServer
metadata:
  name: shop
spec:
  sink:
    type: redis
    config:
      password: hunter2
  source:
    class: io.debezium.connector.postgresql.PostgresConnector
    config:
      database.password: hunter2
      database.port: 5432
      topic.prefix: shop
      tombstones.on.delete: false
      table.include.list: public\\.orders, public.users
"""
TERRAFORM = """variable "login" { default = "hunter2" } # was hunter2
resource "kafka-connect_connector" "shop" {
  name = "shop"
  config = {
    "connector.class"      = "io.debezium.connector.postgresql.PostgresConnector"
    "database.password"    = var.login
    "database.port"        = 5432
    "topic.prefix"         = "shop"
    "tombstones.on.delete" = false
    "table.include.list"   = "public\\\\.orders, public.users"
  }
}
"""
OPENSHIFT = (
    "apiVersion: template.openshift.io/v1\nkind: Template\n"
    "parameters:\n- name: LOGIN\n  value: hunter2\nobjects:\n-\n"
) + indent(STRIMZI.partition("---\n")[2].replace("'hunter2'", "${LOGIN}"), "  ")
FORMS = {
    "main.tf": TERRAFORM,
    "template.yaml": OPENSHIFT,
    "register.sh": SCRIPT,
    "config-map.yaml": CONFIG_MAP,
    "operator.yaml": OPERATOR,
    "source.json": REST,
    "source.json.example": BARE,
    "source.properties": PROPERTIES,
    "application.properties": SERVER,
    "connectors.yaml": STRIMZI,
}
