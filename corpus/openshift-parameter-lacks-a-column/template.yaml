apiVersion: template.openshift.io/v1
kind: Template
parameters:
- name: PREFIX
  required: true
- name: COLUMNS
  value: public\.orders\.id,public\.orders\.customer_id
objects:
- apiVersion: kafka.strimzi.io/v1beta2
  kind: KafkaConnector
  metadata:
    name: shop-source
  spec:
    class: io.debezium.connector.postgresql.PostgresConnector
    config:
      plugin.name: pgoutput
      topic.prefix: ${PREFIX}
      table.include.list: public\.orders
      value.converter: org.apache.kafka.connect.json.JsonConverter
      value.converter.schemas.enable: false
      transforms: unwrap
      transforms.unwrap.type: io.debezium.transforms.ExtractNewRecordState
      transforms.unwrap.delete.tombstone.handling.mode: rewrite
      column.include.list: ${COLUMNS}
