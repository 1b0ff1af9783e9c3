"""Which converter applies to one side of a record, and how it is set."""

from dataclasses import replace

from cdclint.connect.converters import classes
from cdclint.model.config import Connector
from cdclint.model.message import Encoding, Format, Step

SIDES = ("key", "value")

_FORMATS = {
    classes.JSON: Format.WRAPPED_JSON,
    classes.AVRO: Format.AVRO,
    classes.PROTOBUF: Format.PROTOBUF,
    classes.JSON_SCHEMA: Format.JSON_SCHEMA,
    classes.STRING: Format.STRING,
    classes.APICURIO_AVRO: Format.AVRO,
    classes.GLUE_AVRO: Format.AVRO,
    "com.snowflake.kafka.connector.records.SnowflakeAvroConverter": Format.AVRO,
    "com.snowflake.kafka.connector.records.SnowflakeJsonConverter": Format.JSON,
}
_CONFLUENT = (classes.AVRO, classes.PROTOBUF, classes.JSON_SCHEMA)
KEEPS_NULLS: dict[str, tuple[str, str] | None] = {
    classes.JSON: ("replace.null.with.default", "false"),
    **dict.fromkeys(_CONFLUENT, ("ignore.default.for.nullables", "true")),
    **dict.fromkeys((classes.APICURIO_AVRO, classes.GLUE_AVRO)),
}
"""By class, the option and value that make it send a null as null. Some have none."""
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
    name = converter_class(connector, worker, side)
    unknown = Encoding(defaults_nulls=_defaults_nulls(connector, config, key, name))
    if config is None or config.options[key].unresolved:
        return unknown
    found = _FORMATS.get(name, Format.UNKNOWN)
    if found is not Format.WRAPPED_JSON:
        return replace(
            unknown,
            format=found,
            location=config.where(key),
            registry_checks=_registry_checks(config, key, name),
            numeric_decimals=config.text(f"{key}.decimal.format").upper() == "NUMERIC",
            closed_objects=not config.flag(f"{key}.object.additional.properties", True),
        )
    wrapper, decimals = f"{key}.schemas.enable", f"{key}.decimal.format"
    if any(config.options[each].unresolved for each in config.options.keys() & {wrapper, decimals}):
        return unknown
    return replace(
        unknown,
        format=Format.WRAPPED_JSON if config.flag(wrapper, True) else Format.JSON,
        location=config.where(wrapper if wrapper in config.options else key),
        numeric_decimals=config.text(decimals).upper() == "NUMERIC",
    )


def _registry_checks(config: Connector, key: str, name: str) -> bool:
    """Apicurio's registry has no compatibility rule until one is set."""
    if name == classes.GLUE_AVRO:
        return (
            config.text(f"{key}.compatibility", "BACKWARD").upper().startswith(("BACKWARD", "FULL"))
        )
    return name in _CONFLUENT and config.flag(f"{key}.auto.register.schemas", True)


def _defaults_nulls(
    connector: Connector, config: Connector | None, key: str, name: str
) -> Step | None:
    switch = KEEPS_NULLS.get(name, KEEPS_NULLS[classes.JSON])
    fix = "make the column NOT NULL or drop its default, as this converter has no option for it"
    if switch is not None:
        option, value = f"{key}.{switch[0]}", switch[1]
        if config is not None and config.text(option).lower() == value:
            return None
        fix = f"set {connector.spelt(option)}={value}"
        if config is not connector and not connector.embedded:
            # A connector's own converter options count only if it names the class too.
            fix += f" in {config.location.file}" if config else f" beside {key}"
    return Step((config or connector).where(key), key, "writes the default for a null", fix)
