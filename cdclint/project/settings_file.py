"""Reads `cdclint.toml` or `[tool.cdclint]`."""

import os
import posixpath
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from cdclint.model.errors import InputError
from cdclint.model.files import STANDARD_INPUT, SourceFile
from cdclint.model.location import Location
from cdclint.model.record import replace
from cdclint.model.settings import (
    Consumer,
    HealthLimits,
    Pipeline,
    Settings,
    SqlInput,
    Urls,
    Waiver,
)
from cdclint.project.discovery import PYPROJECT_NAME
from cdclint.project.options import RuleNames, suggestion
from cdclint.project.settings_schema import TABLES, ConsumerTable, InputsTable, SettingsTable
from cdclint.project.toml_lines import KeyPath, TomlLines

_TOO_DEEP = "this is nested too deeply"
# tomllib's memory grows with the square of a dotted key's length.
_LONG_KEY = re.compile(r"^(?:[^.,=#\n]*+\.){100}", re.MULTILINE)
_CAUSES = {
    "missing": "this key is required",
    "string_type": "this must be one string",
    "string_too_short": "this must not be empty",
    "tuple_type": "this must be a list",
    "dict_type": "this must be a table",
    "model_type": "this must be a table",
}


def read_settings(file: SourceFile, root: Path, rules: RuleNames) -> tuple[Settings, str | None]:
    """The settings, with paths that lead from `root`, and the git ref named as the base."""
    return _SettingsReader(file, root).read(rules)


class _SettingsReader:
    def __init__(self, file: SourceFile, root: Path) -> None:
        self._file = file
        self._root = os.path.realpath(root)
        nested = posixpath.basename(file.path) == PYPROJECT_NAME
        self._prefix = ("tool", "cdclint") if nested else ()
        self._document = self._parse()
        self._lines = TomlLines(file.text)

    def read(self, rules: RuleNames) -> tuple[Settings, str | None]:
        try:
            table = SettingsTable.model_validate(self._document, context={"rules": rules})
        except ValidationError as invalid:
            # A misspelt key also leaves the right one missing, and is the better thing to say.
            error = min(invalid.errors(), key=lambda each: each["type"] != "extra_forbidden")
            raise self._error(error["loc"], _cause(error)) from None
        settings = Settings(
            pipelines=tuple(self._pipelines(table)),
            fail_on=table.fail_on,
            disabled=frozenset(table.disable),
            severities=table.severity,
            waivers=tuple(self._waivers(table)),
            baseline=table.baseline and self._path(table.baseline),
        )
        return settings, table.base

    def _parse(self) -> object:
        if _LONG_KEY.search(self._file.text):
            raise InputError.at(self._file.path, _TOO_DEEP)
        try:
            # As a number, version 25.10 would be 25.1.
            document: object = tomllib.loads(self._file.text, parse_float=str)
        except ValueError as error:
            raise InputError.at(self._file.path, f"this is not valid TOML: {error}") from None
        except RecursionError:
            raise InputError.at(self._file.path, _TOO_DEEP) from None
        for key in self._prefix:
            if not isinstance(document, dict) or key not in document:
                raise InputError.at(self._file.path, "this has no [tool.cdclint] table")
            document = document[key]
        return document

    def _pipelines(self, table: SettingsTable) -> Iterator[Pipeline]:
        if not table.pipeline:
            yield self._pipeline(table, (), "")
        elif table.consumer:
            raise self._error(("consumer",), "write [[pipeline.consumer]], below its pipeline")
        names = [own.name or str(number) for number, own in enumerate(table.pipeline, 1)]
        for index, own in enumerate(table.pipeline):
            if names[index] in names[:index]:
                raise self._error(("pipeline", index, "name"), "another pipeline has this name")
            given = {key: getattr(own, key) for key in own.model_fields_set - {"name"}}
            merged = table.model_copy(update=given | {"var": table.var | own.var})
            yield self._pipeline(merged, ("pipeline", index), names[index])

    def _pipeline(self, table: InputsTable, key: KeyPath, name: str) -> Pipeline:
        consumers = (
            self._consumer(each, (*key, "consumer", index))
            for index, each in enumerate(table.consumer)
        )
        return Pipeline(
            name=name,
            migrations=table.migrations and self._sql(table.migrations),
            connectors=tuple(map(self._path, table.connector)),
            sinks=tuple(map(self._sql, table.sink)),
            sink_connectors=tuple(map(self._path, table.sink_connector)),
            worker=table.worker and self._path(table.worker),
            dbt=table.dbt and self._path(table.dbt),
            default_schema=table.default_schema,
            debezium_version=table.debezium_version,
            clickhouse_version=table.clickhouse_version,
            variables=table.var,
            env_files=tuple(map(self._path, table.env_file)),
            consumers=tuple(consumers),
            urls=Urls(table.source_url, table.connect_url, table.warehouse_url, table.kafka_url),
            kafka_properties=table.kafka_properties and self._path(table.kafka_properties),
            limits=HealthLimits(table.max_slot_lag, table.max_outage, table.max_lag),
            settle=table.settle,
            external_topics=table.external_topics,
        )

    def _consumer(self, table: ConsumerTable, key: KeyPath) -> Consumer:
        if bool(table.topic) == bool(table.queue):
            raise self._error(key, "give it either a topic or a queue")
        name = table.topic or table.queue
        return Consumer(table.name, name, table.columns, self._at(key), bool(table.queue))

    def _waivers(self, table: SettingsTable) -> Iterator[Waiver]:
        for index, each in enumerate(table.waiver):
            if not (each.rule or each.table or each.column):
                raise self._error(("waiver", index), "name a rule, a table or a column")
            yield Waiver(
                each.reason, self._at(("waiver", index)), each.rule, each.table, each.column
            )

    def _sql(self, sql: SqlInput) -> SqlInput:
        return replace(sql, path=self._path(sql.path))

    def _path(self, written: str) -> str:
        if written == STANDARD_INPUT or Path(written).is_absolute():
            return written
        path = posixpath.normpath(posixpath.join(posixpath.dirname(self._file.path), written))
        if path.startswith("../"):  # It may lead back down into the root.
            return Path(os.path.relpath(Path(self._root, path), self._root)).as_posix()
        return path

    def _at(self, key: KeyPath) -> Location:
        return Location(self._file.path, self._lines.line_of((*self._prefix, *key)))

    def _error(self, key: KeyPath, cause: str) -> InputError:
        name = ".".join(part for part in key if isinstance(part, str) and part != "[key]")
        return InputError.at(self._at(key), f"{name or 'tool.cdclint'}: {cause}")


def _cause(error: ErrorDetails) -> str:
    """Values are never quoted from pydantic's own text, since a variable may be a password."""
    *around, key = ("", *(part for part in error["loc"] if isinstance(part, str)))
    if error["type"] == "extra_forbidden":
        return _unknown_key(key, around[-1])
    if error["type"] == "value_error":
        return str(error["ctx"]["error"])
    if error["type"] == "tuple_type" and key in TABLES:
        return f"write each one as [[{key}]], with double brackets"
    return _CAUSES.get(error["type"], error["msg"])


def _unknown_key(key: str, table: str) -> str:
    keys = {
        name: [str(f.alias) for f in each.model_fields.values()] for name, each in TABLES.items()
    }
    if table and key in keys[""]:
        return f"this key belongs at the top of the settings, above every [[{table}]]"
    if key == "tool":
        return "[tool.cdclint] is for pyproject.toml; leave that header out here"
    return f"unknown key{suggestion(key.lower(), keys[table])}"
