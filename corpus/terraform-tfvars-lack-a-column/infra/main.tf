resource "kafka-connect_connector" "shop" {
  name = "shop-source"
  config = {
    "connector.class" = "io.debezium.connector.postgresql.PostgresConnector"
    "plugin.name" = "pgoutput"
    "topic.prefix" = local.prefix
    "table.include.list" = "public\\.orders"
    "value.converter" = "org.apache.kafka.connect.json.JsonConverter"
    "value.converter.schemas.enable" = "false"
    "transforms" = "unwrap"
    "transforms.unwrap.type" = "io.debezium.transforms.ExtractNewRecordState"
    "transforms.unwrap.delete.tombstone.handling.mode" = "rewrite"
    "column.include.list" = join(",", var.columns)
  }
  config_sensitive = {
    "database.password" = var.password
  }
}
