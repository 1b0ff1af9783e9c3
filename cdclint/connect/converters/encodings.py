"""Which converter applies to one side of a record, and how it is set."""

from cdclint.connect.converters import classes
from cdclint.model.config import Connector
from cdclint.model.message import Encoding, Format

SIDES = ("key", "value")

_FORMATS = {
    classes.JSON: Format.WRAPPED_JSON,
    classes.AVRO: Format.AVRO,
    classes.PROTOBUF: Format.PROTOBUF,
    classes.JSON_SCHEMA: Format.JSON_SCHEMA,
    classes.STRING: Format.STRING,
    "io.apicurio.registry.utils.converter.AvroConverter": Format.AVRO,
    "com.amazonaws.services.schemaregistry.kafkaconnect.AWSKafkaAvroConverter": Format.AVRO,
    "com.snowflake.kafka.connector.records.SnowflakeAvroConverter": Format.AVRO,
    "com.snowflake.kafka.connector.records.SnowflakeJsonConverter": Format.JSON,
}
_ALIASES = {
    alias: name
    for name in (classes.JSON, classes.AVRO, classes.PROTOBUF, classes.STRING)
    for alias in (name.rpartition(".")[2], name.rpartition(".")[2].removesuffix("Converter"))
}


def owner(connector: Connector, worker: Connector | None, side: str) -> Connector | None:
    """The config that names the converter: the connector's or the worker's. Only it counts."""
    if connector.text(f"{side}.converter"):
        return connector
    ruled = worker and not (connector.embedded or connector.managed)
    return worker if ruled and worker and worker.text(f"{side}.converter") else None


def converter_class(connector: Connector, worker: Connector | None, side: str) -> str:
    """The converter's class name, or "" if no config names one."""
    config = owner(connector, worker, side)
    name = config.text(f"{side}.converter") if config else ""
    return _ALIASES.get(name, name)


def encoding(connector: Connector, worker: Connector | None, side: str) -> Encoding:
    """An unknown format has a location only where the class is named and is not modelled."""
    config, key = owner(connector, worker, side), f"{side}.converter"
    if config is None or config.options[key].unresolved:
        return Encoding()
    found = _FORMATS.get(converter_class(connector, worker, side), Format.UNKNOWN)
    if found is not Format.WRAPPED_JSON:
        keeps_nulls = config.flag(f"{key}.ignore.default.for.nullables")
        keeps_nulls |= not config.flag(f"{key}.replace.null.with.default", True)
        return Encoding(found, config.where(key), null_as_default=not keeps_nulls)
    wrapper, decimals = f"{key}.schemas.enable", f"{key}.decimal.format"
    if any(config.options[each].unresolved for each in config.options.keys() & {wrapper, decimals}):
        return Encoding()
    return Encoding(
        Format.WRAPPED_JSON if config.flag(wrapper, True) else Format.JSON,
        config.where(wrapper if wrapper in config.options else key),
        config.text(decimals).upper() == "NUMERIC",
        config.flag(f"{key}.replace.null.with.default", True),
    )
