"""Options and tables with which Snowflake's connector does not start."""

from collections.abc import Iterator
from functools import partial

from cdclint.model.capture import ConfigFault
from cdclint.model.config import Connector
from cdclint.model.record import replace
from cdclint.model.warehouse import DefaultKind, SinkTable
from cdclint.sinks import options
from cdclint.sinks.snowflake import settings as keys
from cdclint.sinks.snowflake.settings import CONTENT, METADATA, SCHEMATIZATION, SnowflakeOptions

_CLASSIC = "snowflake.streaming.validate.compatibility.with.classic"
_NULL_VALUES = "behavior.on.null.values"
_MIGRATION = "snowflake.streaming.classic.offset.migration"
_MIGRATED_NAME = f"{_MIGRATION}.include.connector.name"
_ROLE = "snowflake.role.name"
_METADATA_ALL = "snowflake.metadata.all"
_ICEBERG = "snowflake.streaming.iceberg.enabled"
_STREAMING_ONLY = (
    "snowflake.streaming.max.client.lag",
    "snowflake.streaming.max.memory.limit.bytes",
    "snowflake.streaming.enable.single.buffer",
    "snowflake.streaming.client.provider.override.map",
    "snowflake.streaming.channel.name.include.connector.name",
    "enable.streaming.channel.offset.migration",
    "enable.streaming.channel.offset.verification",
)
_V3_CHOICES = {keys.INGESTION: ("snowpipe", "snowpipe_streaming")}
_V4_CHOICES = {
    keys.VALIDATION: ("client_side", "server_side"),
    _MIGRATION: ("skip", "best_effort", "strict"),
}


def streams_rows(connector: Connector) -> bool:
    """Whether version 3 uses Snowpipe Streaming, and not files."""
    return connector.text(keys.INGESTION, "SNOWPIPE").upper() != "SNOWPIPE"


def streaming_options(connector: Connector) -> str:
    """What version 3 needs for Snowpipe Streaming, for a fix to name."""
    role = "" if connector.text(_ROLE) else f" with a {_ROLE}"
    return f"{keys.INGESTION}=SNOWPIPE_STREAMING{role}"


def evolves(table: SinkTable) -> bool:
    return table.properties.get("enable_schema_evolution", "").lower() == "true"


def has_own_pipe(table: SinkTable) -> bool:
    return table.pipe.rpartition(".")[2] == table.bare_name


def of_options(connector: Connector, settings: SnowflakeOptions) -> Iterator[ConfigFault]:
    refuse = partial(options.does_not_start, connector)
    choices = {_NULL_VALUES: ("default", "ignore"), **(_V4_CHOICES if settings.v4 else _V3_CHOICES)}
    yield from options.invalid_choices(connector, choices)
    converter = connector.text("value.converter").rpartition(".")[2]
    if settings.schematizes and converter in ("StringConverter", "ByteArrayConverter"):
        fix = f"use JsonConverter or AvroConverter, or set {SCHEMATIZATION}=false"
        yield refuse("value.converter", f"{SCHEMATIZATION} cannot take {converter}", fix)
    if not settings.v4:
        yield from _of_version_3(connector)
    elif lacking := _unlike_version_3(connector, settings):
        cause = f"{_CLASSIC} is on unless it is set to false, and needs {lacking}"
        yield refuse(_CLASSIC, cause, f"set those, or {_CLASSIC}=false")


def _of_version_3(connector: Connector) -> Iterator[ConfigFault]:
    if not streams_rows(connector):
        asked = [*filter(connector.flag, (SCHEMATIZATION, _ICEBERG))]
        asked += () if connector.managed else filter(connector.text, _STREAMING_ONLY)
        for key in asked[:1]:
            cause = f"{key} works only with Snowpipe Streaming"
            fix = f"set {streaming_options(connector)}"
            yield options.does_not_start(connector, key, cause, fix)
        return
    for side in ("key.converter", "value.converter"):
        if connector.text(side).startswith("com.snowflake."):
            cause = "Snowpipe Streaming does not take Snowflake's own converters"
            fix = f"set {side} to Kafka's JsonConverter or Confluent's AvroConverter"
            fault = options.does_not_start(connector, side, cause, fix)
            yield replace(fault, proven=not options.unresolved(connector, keys.INGESTION))


def _unlike_version_3(connector: Connector, settings: SnowflakeOptions) -> str:
    unsettled = options.unresolved(connector, keys.SANITIZATION)
    if unsettled or not options.on_by_default(connector, _CLASSIC):
        return ""
    needs = {
        f"{keys.VALIDATION}=client_side": settings.validates,
        f"{keys.NORMALIZATION}=true": settings.upper_cases_fields,
        f"{keys.SANITIZATION}=true": settings.hashes_names,
        f"a value for {SCHEMATIZATION}": SCHEMATIZATION in connector.options,
        f"a value for {_MIGRATION}": _MIGRATION in connector.options,
        f"a value for {_MIGRATED_NAME}": _MIGRATED_NAME in connector.options
        or connector.text(_MIGRATION).lower() not in ("strict", "best_effort"),
    }
    return ", ".join(need for need, met in needs.items() if not met)


def of_table(
    connector: Connector, settings: SnowflakeOptions, table: SinkTable
) -> Iterator[ConfigFault]:
    if settings.v4 and settings.validates:
        yield from _of_validated_table(connector, table)
    elif not (settings.v4 or settings.schematizes or connector.flag(_ICEBERG)):
        yield from _of_version_3_table(connector, table)


def _of_validated_table(connector: Connector, table: SinkTable) -> Iterator[ConfigFault]:
    if has_own_pipe(table):
        cause = f"a pipe is named like {table.name}, and client_side validation cannot use one"
        fix = f"drop the pipe, or set {keys.VALIDATION}=server_side and {_CLASSIC}=false"
        yield options.does_not_start(connector, keys.VALIDATION, cause, fix)
    has_column = any(column.name == METADATA for column in table.columns)
    if options.on_by_default(connector, _METADATA_ALL) and not (has_column or evolves(table)):
        message = (
            f"{connector.name} adds {METADATA} to each row, and {table.name} has no such column.\n"
            "Version 4 does not add one, so its validation refuses every row."
        )
        fix = f"add {METADATA} VARIANT to {table.name}, or set {_METADATA_ALL}=false"
        yield options.rejected_field(connector, table.location, message, fix)


def _of_version_3_table(connector: Connector, table: SinkTable) -> Iterator[ConfigFault]:
    types = {column.name: column.type for column in table.columns}
    needs = [
        f"{name} to be a VARIANT column"
        for name in (CONTENT, METADATA)
        if name not in types or ((found := types[name]) and found.name != "variant")
    ]
    needs += (
        f"{name} to be nullable"
        for name, found in types.items()
        if found and not found.nullable and name not in (CONTENT, METADATA)
    )
    if needs:
        message = (
            f"{connector.name} refuses {table.name} as incompatible: without {SCHEMATIZATION}"
            f" it needs {' and '.join(needs)}."
        )
        yield options.refused(connector, SCHEMATIZATION, message, f"alter {table.name} to suit")


def of_null_values(connector: Connector, table: SinkTable) -> Iterator[ConfigFault]:
    """The fault of a NOT NULL column, as a tombstone becomes a row with only its metadata."""
    required = [
        column.name
        for column in table.columns
        if column.type and not column.type.nullable
        if column.default_kind is DefaultKind.WRITTEN and column.name != METADATA
    ]
    if required and connector.text(_NULL_VALUES, "default").lower() == "default":
        message = (
            f"{connector.name} writes a delete's null value as an empty row, which {table.name}"
            f" refuses because {required[0]} is NOT NULL."
        )
        fix = f"set {_NULL_VALUES}=ignore"
        yield options.refused(connector, _NULL_VALUES, message, fix, proven=False)
