"""The keys of a settings file, and the types of their values."""

from typing import Annotated

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    PlainValidator,
    StringConstraints,
    ValidationInfo,
)

from cdclint.model.finding import Severity
from cdclint.model.settings import SETTLE_SECONDS, HealthLimits, SqlInput
from cdclint.model.version import Version
from cdclint.project import options


def _text(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise ValueError("this must be one string")
    return str(value)


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _rule(value: str, info: ValidationInfo) -> str:
    return options.parse_rule(value, (info.context or {})["rules"])


def _rules(value: object) -> object:
    return options.split_rules(value) if isinstance(value, str) else value


def _variables(value: object) -> object:
    if isinstance(value, dict):
        return {name: str(v).lower() if isinstance(v, bool) else v for name, v in value.items()}
    return options.parse_variables(map(_text, value if isinstance(value, list) else [value]))


Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
FilePath = Annotated[str, AfterValidator(options.parse_path)]
FilePaths = Annotated[tuple[FilePath, ...], BeforeValidator(_listed)]
Sql = Annotated[SqlInput, PlainValidator(lambda value: options.parse_sql_input(_text(value)))]
Release = Annotated[Version, PlainValidator(lambda value: Version.parse(_text(value)))]
Level = Annotated[Severity, PlainValidator(lambda value: options.parse_severity(_text(value)))]
Size = Annotated[int, PlainValidator(lambda value: options.parse_size(_text(value)))]
Duration = Annotated[int, PlainValidator(lambda value: options.parse_duration(_text(value)))]
Count = Annotated[int, PlainValidator(lambda value: options.parse_count(_text(value)))]
RuleName = Annotated[str, AfterValidator(_rule)]


class TomlTable(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        alias_generator=lambda name: name.replace("_", "-"),
        coerce_numbers_to_str=True,
        defer_build=True,
    )


class WaiverTable(TomlTable):
    reason: Text
    rule: RuleName = ""
    table: Text = ""
    column: Text = ""


class ConsumerTable(TomlTable):
    name: Text
    topic: Text = ""
    queue: Text = ""
    columns: Annotated[tuple[Text, ...], BeforeValidator(_listed)]


class InputsTable(TomlTable):
    migrations: Sql | None = None
    connector: FilePaths = ()
    sink: Annotated[tuple[Sql, ...], BeforeValidator(_listed)] = ()
    sink_connector: FilePaths = ()
    worker: FilePath | None = None
    dbt: FilePath | None = None
    default_schema: Text | None = None
    debezium_version: Release | None = None
    clickhouse_version: Release | None = None
    var: Annotated[dict[str, str], BeforeValidator(_variables)] = {}
    env_file: FilePaths = ()
    consumer: tuple[ConsumerTable, ...] = ()
    external_topics: Annotated[tuple[Text, ...], BeforeValidator(_listed)] = ()
    source_url: str | None = None
    connect_url: str | None = None
    warehouse_url: str | None = None
    kafka_url: str | None = None
    kafka_properties: FilePath | None = None
    max_slot_lag: Size = HealthLimits().max_slot_lag
    max_outage: Duration = HealthLimits().max_outage
    max_lag: Count = HealthLimits().max_lag
    settle: Duration = SETTLE_SECONDS


class PipelineTable(InputsTable):
    name: Text = ""


class SettingsTable(InputsTable):
    """Its inputs are the only pipeline, or the defaults of every `[[pipeline]]`."""

    pipeline: tuple[PipelineTable, ...] = ()
    base: str | None = None
    fail_on: Level = Severity.ERROR
    disable: Annotated[tuple[RuleName, ...], BeforeValidator(_rules)] = ()
    baseline: FilePath | None = None
    severity: dict[RuleName, Level] = {}
    waiver: tuple[WaiverTable, ...] = ()


TABLES: dict[str, type[TomlTable]] = {
    "": SettingsTable,
    "pipeline": PipelineTable,
    "waiver": WaiverTable,
    "consumer": ConsumerTable,
}
"""By the key under which each lies."""
