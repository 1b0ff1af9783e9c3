services:
  cdc:
    image: quay.io/debezium/server:3.5
    volumes:
      - offsets:/debezium/data
    environment:
      - DEBEZIUM_SINK_TYPE=kafka
      - DEBEZIUM_SOURCE_CONNECTOR_CLASS=io.debezium.connector.postgresql.PostgresConnector
      - DEBEZIUM_SOURCE_PLUGIN_NAME=pgoutput
      - DEBEZIUM_SOURCE_DATABASE_PASSWORD
      - DEBEZIUM_SOURCE_TOPIC_PREFIX=ins
      - DEBEZIUM_SOURCE_TABLE_INCLUDE_LIST=public.claims
      - DEBEZIUM_SOURCE_OFFSET_STORAGE_FILE_FILENAME=data/offsets.dat
