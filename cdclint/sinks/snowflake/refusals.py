"""Options and tables with which Snowflake's connector does not start."""

from collections.abc import Iterator

from cdclint.model.capture import ConfigFault
from cdclint.model.config import Connector
from cdclint.model.warehouse import DefaultKind, SinkTable
from cdclint.sinks import options
from cdclint.sinks.snowflake import settings as keys
from cdclint.sinks.snowflake.settings import (
    CONTENT,
    INGESTION,
    METADATA,
    SCHEMATIZATION,
    SnowflakeOptions,
)

_CLASSIC = "snowflake.streaming.validate.compatibility.with.classic"
_NULL_VALUES = "behavior.on.null.values"
_MIGRATION = "snowflake.streaming.classic.offset.migration"


def streams_rows(connector: Connector) -> bool:
    """Whether version 3 uses Snowpipe Streaming, and not files."""
    return connector.text(INGESTION, "SNOWPIPE").upper() != "SNOWPIPE"


def of_options(connector: Connector, settings: SnowflakeOptions) -> Iterator[ConfigFault]:
    start = f"{connector.name} does not start:"
    if settings.v4:
        if lacking := _unlike_version_3(connector, settings):
            message = f"{start} {_CLASSIC} is on unless it is set to false, and needs {lacking}."
            yield options.refused(connector, _CLASSIC, message, f"set those, or {_CLASSIC}=false")
        return
    if settings.schematizes and not streams_rows(connector):
        message = f"{start} {SCHEMATIZATION} works only with Snowpipe Streaming."
        fix = f"set {INGESTION}=SNOWPIPE_STREAMING"
        yield options.refused(connector, SCHEMATIZATION, message, fix)
    for side in ("key.converter", "value.converter"):
        if streams_rows(connector) and connector.text(side).startswith("com.snowflake."):
            message = f"{start} Snowpipe Streaming does not take Snowflake's own converters."
            fix = f"set {side} to Kafka's JsonConverter or Confluent's AvroConverter"
            proven = not options.unresolved(connector, [INGESTION])
            yield options.refused(connector, side, message, fix, proven)


def _unlike_version_3(connector: Connector, settings: SnowflakeOptions) -> str:
    unsettled = options.unresolved(connector, [_CLASSIC, keys.SANITIZATION])
    if unsettled or not connector.flag(_CLASSIC, default=True):
        return ""
    needs = {
        f"{keys.VALIDATION}=client_side": settings.validates,
        f"{keys.NORMALIZATION}=true": settings.upper_cases_fields,
        f"{keys.SANITIZATION}=true": settings.hashes_names,
        f"a value for {SCHEMATIZATION}": SCHEMATIZATION in connector.options,
        f"a value for {_MIGRATION}": _MIGRATION in connector.options,
    }
    return ", ".join(need for need, met in needs.items() if not met)


def of_table(
    connector: Connector, settings: SnowflakeOptions, table: SinkTable
) -> Iterator[ConfigFault]:
    if settings.v4 or settings.schematizes or connector.flag("snowflake.streaming.iceberg.enabled"):
        return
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
