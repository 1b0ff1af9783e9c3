"""Confluent Cloud's managed connectors, as the self-hosted ones that they run."""

from cdclint.connect.converters.classes import AVRO, BYTES, JSON, JSON_SCHEMA, PROTOBUF, STRING
from cdclint.model.config import AFTER_STATE_ONLY, Connector, Option
from cdclint.model.record import replace

_POSTGRES = "io.debezium.connector.postgresql.PostgresConnector"
_MYSQL = "io.debezium.connector.mysql.MySqlConnector"
_MARIADB = "io.debezium.connector.mariadb.MariaDbConnector"
_SQL_SERVER = "io.debezium.connector.sqlserver.SqlServerConnector"
_JDBC = "io.confluent.connect.jdbc.JdbcSourceConnector"
_POLLED = {
    "PostgresSource": "PostgreSql",
    "MySqlSource": "MySql",
    "MicrosoftSqlServerSource": "SqlServer",
    "OracleDatabaseSource": "Oracle",
}
_SOURCES: dict[str, tuple[str, dict[str, str]]] = {
    **{name: (_JDBC, {"dialect.name": dialect}) for name, dialect in _POLLED.items()},
    "PostgresCdcSource": (_POSTGRES, {AFTER_STATE_ONLY: "true", "plugin.name": "pgoutput"}),
    "PostgresCdcSourceV2": (_POSTGRES, {"plugin.name": "pgoutput"}),
    "MySqlCdcSource": (_MYSQL, {AFTER_STATE_ONLY: "true", "time.precision.mode": "connect"}),
    "MySqlCdcSourceV2": (_MYSQL, {"include.schema.changes": "false"}),
    "MariaDbCdcSource": (
        _MARIADB,
        {"include.schema.changes": "false", "output.data.format": "AVRO"},
    ),
    "SqlServerCdcSource": (_SQL_SERVER, {}),
    "SqlServerCdcSourceV2": (_SQL_SERVER, {}),
}
"""By its name in Confluent Cloud, each one's class and defaults."""
_SINKS = {
    "BigQuerySink",
    "BigQueryStorageSink",
    "io.confluent.connect.bigquerystorage.BigQueryStorageSinkConnector",
    "ClickHouseSink",
    "MySqlSink",
    "PostgresSink",
    "SnowflakeSink",
}
_CONVERTERS = {
    "JSON": JSON,
    "AVRO": AVRO,
    "JSON_SR": JSON_SCHEMA,
    "PROTOBUF": PROTOBUF,
    "STRING": STRING,
    "BYTES": BYTES,
}
_UNWRAP = {
    "type": "io.debezium.transforms.ExtractNewRecordState",
    # Both spellings, so that the outcome is the same whichever Debezium version is assumed.
    "delete.handling.mode": "rewrite",
    "drop.tombstones": "false",
    "delete.tombstone.handling.mode": "rewrite-with-tombstone",
}


def self_hosted(connector: Connector) -> Connector:
    """The self-hosted equivalent of a managed connector, or any other connector unchanged."""
    options = dict(connector.options)
    if connector.class_name in _SOURCES:
        class_name, own = _SOURCES[connector.class_name]
        options["connector.class"] = replace(options["connector.class"], value=class_name)
        defaults = {"output.data.format": "JSON", "output.key.format": "JSON", **own}
        for key, value in defaults.items():
            options.setdefault(key, Option(value, connector.location, key))
        _name_topics(options)
        _unwrap(options)
        _convert(options, "output")
    elif connector.class_name in _SINKS or (
        "." not in connector.class_name and "input.data.format" in options
    ):
        if "value.converter" not in options:
            default = Option("JSON", connector.location, "input.data.format")
            options.setdefault("input.data.format", default)
        _convert(options, "input")
    else:
        return connector
    return replace(connector, options=options, managed=True)


def _name_topics(options: dict[str, Option]) -> None:
    """Confluent chooses the Debezium version, so the prefix goes under both of its names."""
    if prefix := options.get("topic.prefix") or options.get("database.server.name"):
        options["topic.prefix"] = options["database.server.name"] = prefix


def _unwrap(options: dict[str, Option]) -> None:
    switch = options.pop(AFTER_STATE_ONLY, None)
    if switch is None or (switch.value.strip().lower() != "true" and not switch.unresolved):
        return
    for key, value in _UNWRAP.items():
        options[f"transforms.{AFTER_STATE_ONLY}.{key}"] = replace(switch, value=value)
    listed = options.get("transforms", replace(switch, value=""))
    options["transforms"] = replace(listed, value=f"{AFTER_STATE_ONLY},{listed.value}".rstrip(","))


def _convert(options: dict[str, Option], direction: str) -> None:
    for side, part in (("key", "key"), ("value", "data")):
        if chosen := options.get(f"{direction}.{part}.format"):
            class_name = _CONVERTERS.get(chosen.value.strip().upper(), chosen.value)
            options[f"{side}.converter"] = replace(chosen, value=class_name)
            options.setdefault(f"{side}.converter.schemas.enable", replace(chosen, value="false"))
    if decimals := options.get("json.output.decimal.format"):
        options.setdefault("value.converter.decimal.format", decimals)
