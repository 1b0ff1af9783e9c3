apiVersion: kafka.strimzi.io/v1beta2
kind: KafkaConnect
metadata:
  name: connect
spec:
  config:
    value.converter: org.apache.kafka.connect.json.JsonConverter
    value.converter.schemas.enable: false
---
apiVersion: kafka.strimzi.io/v1beta2
kind: KafkaConnector
metadata:
  name: shop-source
spec:
  class: io.debezium.connector.postgresql.PostgresConnector
  config:
    plugin.name: pgoutput
    database.password: ${secrets:kafka/shop:password}
    topic.prefix: db
    table.include.list: public\.orders
    transforms: unwrap,route
    transforms.unwrap.type: io.debezium.transforms.ExtractNewRecordState
    transforms.unwrap.delete.tombstone.handling.mode: rewrite
    transforms.route.type: org.apache.kafka.connect.transforms.RegexRouter
    transforms.route.regex: db\.(?<table>.*)
    transforms.route.replacement: shop.${table}
    transforms.route.predicate: public
    predicates: public
    predicates.public.type: org.apache.kafka.connect.transforms.predicates.TopicNameMatches
    predicates.public.pattern: db\.public\..*
