apiVersion: kafka.strimzi.io/v1beta2
kind: KafkaConnector
metadata:
  name: shop-source
spec:
  class: io.debezium.connector.postgresql.PostgresConnector
  config:
    plugin.name: pgoutput
    topic.prefix: {{ .Values.cdc.prefix | default "shop" }}
    table.include.list: public\.orders
    value.converter: org.apache.kafka.connect.json.JsonConverter
    value.converter.schemas.enable: false
    transforms: unwrap
    transforms.unwrap.type: io.debezium.transforms.ExtractNewRecordState
    transforms.unwrap.delete.tombstone.handling.mode: rewrite
    column.include.list: {{ .Values.cdc.columns | quote }}
