"""Which converter applies to one side of a record, and how it is set."""

from functools import cached_property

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


class Converter:
    """The converter of a connector's keys or values."""

    def __init__(self, connector: Connector, worker: Connector | None, side: str) -> None:
        self.connector, self.side, self.key = connector, side, f"{side}.converter"
        configs = (connector, None if connector.embedded or connector.managed else worker)
        self.config = next((each for each in configs if each and each.text(self.key)), None)
        """The config that names its class: the connector's or the worker's. Only that counts."""
        written = self.config.text(self.key) if self.config else ""
        self.name = _ALIASES.get(written, written)
        """Its class, or "" if no config names one."""

    @cached_property
    def encoding(self) -> Encoding:
        """An unknown format has a location only where the class is named and is not modelled."""
        config, key, found = self.config, self.key, _FORMATS.get(self.name, Format.UNKNOWN)
        wrapper, decimals = f"{key}.schemas.enable", f"{key}.decimal.format"
        is_json = found is Format.WRAPPED_JSON
        deciding = (key, wrapper, decimals) if is_json else (key,)
        if config is None or any(
            config.options[k].unresolved for k in deciding & config.options.keys()
        ):
            return Encoding(defaults_nulls=self._defaults_nulls())
        return Encoding(
            Format.JSON if is_json and not config.flag(wrapper, True) else found,
            config.where(wrapper if is_json and wrapper in config.options else key),
            numeric_decimals=config.text(decimals).upper() == "NUMERIC",
            defaults_nulls=self._defaults_nulls(),
            registry_checks=self._registry_checks(config),
            closed_objects=not (
                is_json or config.flag(f"{key}.object.additional.properties", True)
            ),
        )

    def _registry_checks(self, config: Connector) -> bool:
        """Apicurio's registry has no compatibility rule until one is set."""
        if self.name == classes.GLUE_AVRO:
            rule = config.text(f"{self.key}.compatibility", "BACKWARD")
            return rule.upper().startswith(("BACKWARD", "FULL"))
        return self.name in _CONFLUENT and config.flag(f"{self.key}.auto.register.schemas", True)

    def _defaults_nulls(self) -> Step | None:
        connector, config, key = self.connector, self.config, self.key
        switch = KEEPS_NULLS.get(self.name, KEEPS_NULLS[classes.JSON])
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
