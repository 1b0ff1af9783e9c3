"""Applies the database, schema and table include and exclude lists."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from cdclint.capture.lists.name_list import NameList, entry_for
from cdclint.capture.lists.names import CatalogNames
from cdclint.capture.lists.unmatched import report_unmatched
from cdclint.capture.options import SourceOptions
from cdclint.capture.releases import ALWAYS, Span, since
from cdclint.capture.source_connector import SourceConnector
from cdclint.connect.patterns import PatternList, split_list
from cdclint.model.capture import FaultKind
from cdclint.model.catalog import Catalog, Table
from cdclint.model.config import Connector
from cdclint.model.message import Step

_OTHER_LEVEL_LISTS = since(1, 5)
"""The releases that apply database lists to Postgres, and schema lists to MySQL."""
_SIGNAL_TABLE_ADDED = since(2, 0)
_ONE_SIGNAL_TABLE = since(3, 4)
_OTHER_LEVEL = {"schema": "database", "database": "schema"}


def other_level_lists_apply(connector: Connector, level: str) -> Iterator[Span]:
    if any(key.startswith(f"{_OTHER_LEVEL[level]}.incl") for key in connector.options):
        yield _OTHER_LEVEL_LISTS


class _ActiveList(NamedTuple):
    level: str
    names: NameList
    includes: bool

    def subject(self, table: Table) -> str:
        return table.qualified_name if self.level == "table" else table.schema


class TableFilter:
    def __init__(
        self, options: SourceOptions, catalog: Catalog, kind: type[SourceConnector]
    ) -> None:
        self._options = options
        self._catalog = catalog
        self._level = kind.level
        self._other_level = _OTHER_LEVEL[self._level]
        self._kind = kind
        self._has_databases = kind.topics_name_database or kind.schemas_are_users
        self._elsewhere = dict(kind.exclusions(options, catalog))
        self._listed = [g for level in ("database", "schema", "table") for g in self._read(level)]
        # Given database and schema lists and no table list, Debezium forgets the first.
        levels = [active.level for active in self._listed]
        self._applied = self._listed[1:] if levels == ["database", "schema"] else self._listed
        self._signal_table = self._read_signal_table()
        self.undecided: set[str] = set()
        self._blocks = {name: self._blocking(table) for name, table in catalog.tables.items()}
        self._namesakes = Counter(name.lower() for name in catalog.tables)
        self._only_schema_blocks = Counter(
            catalog.tables[name].schema.lower()
            for name, lists in self._blocks.items()
            if [active.level for active in lists] == [self._level]
        )

    def exclusion(self, table: Table) -> Step | None:
        """The list that excludes `table`, if any. A second one is named in the fix."""
        is_known = self._kind.late_built_ins.get(table.name, ALWAYS).covers(self._options.release)
        is_built_in = is_known and self._kind.is_built_in(table)
        if is_built_in and self._options.mode("table.ignore.builtin") == "true":
            effect = "leaves out the database's own tables"
            return self._options.step("table.ignore.builtin", effect, "set it to false")
        if table.qualified_name in self._elsewhere:
            return self._elsewhere[table.qualified_name]
        known = table.qualified_name in self._blocks
        lists = self._blocks[table.qualified_name] if known else self._blocking(table)
        if not lists:
            return None
        first = lists[0]
        fix = ", and ".join(self._fix(active, table) for active in lists)
        if (columns := self._column_list) and not any(
            columns.matches(f"{table.qualified_name}.{each.name}") for each in table.columns
        ):
            fix += ", and add the columns that are read to the column include list"
        edit = None
        if len(lists) == 1 and self._is_safe_to_add(first, table):
            edit = first.names.edit(entry_for(first.subject(table)))
        where = first.names.option.location
        return Step(where, first.names.key, self._effect(first, table), fix, edit)

    def report(self) -> None:
        """Reports entries that match nothing, and lists meant for the other kind of database."""
        for active in self._listed:
            if active.level == "table" and active.includes:
                names = CatalogNames.of_tables(self._catalog)
                report_unmatched(self._options, active.names, names, self._level)
            elif active.level == self._other_level:
                self._report_other_level(active)

    @cached_property
    def _column_list(self) -> PatternList | None:
        option = self._options.get("column.include.list")
        return PatternList(split_list(option.value), option.location) if option else None

    def _read(self, level: str) -> Iterator[_ActiveList]:
        applies = _OTHER_LEVEL_LISTS.covers(self._options.release) and not self._has_databases
        if level == self._other_level and not applies:
            return
        for includes, word in ((True, "include"), (False, "exclude")):
            if names := NameList.in_use(self._options, f"{level}.{word}.list"):
                yield _ActiveList(level, names, includes)
                return

    def _read_signal_table(self) -> str | None:
        option = self._options.get("signal.data.collection")
        if option is None or not _SIGNAL_TABLE_ADDED.covers(self._options.release):
            return None
        only_one = _ONE_SIGNAL_TABLE.covers(self._options.release) and not self._has_databases
        if only_one and len(split_list(option.value)) > 1:
            problem = "signal.data.collection names more than one table."
            self._options.refuse("signal.data.collection", problem, "name one")
        parts = option.value.strip().lower().replace('"', "").replace("`", "").split(".")
        return ".".join(parts[-2:])

    def _blocking(self, table: Table) -> list[_ActiveList]:
        if table.qualified_name.lower() == self._signal_table:
            return []
        results = [(active, self._passes(active, table)) for active in self._applied]
        blocking = [active for active, passes in results if passes is False]
        if not blocking and any(passes is None for _, passes in results):
            self.undecided.add(table.qualified_name)
        return blocking

    def _passes(self, active: _ActiveList, table: Table) -> bool | None:
        if active.level == self._other_level:
            return not active.includes
        matches = active.names.matches(active.subject(table))
        return None if matches is None else matches == active.includes

    def _effect(self, active: _ActiveList, table: Table) -> str:
        subject = "it" if active.level == "table" else f"its {self._level}, {table.schema}"
        if active.level == self._other_level:
            return f"matches nothing here, because this connector names tables by {self._level}"
        if not active.includes:
            return f"matches {subject}"
        former = [name for name in table.former_names if active.names.matching(name)]
        return f"has only its old name, {former[-1]}" if former else f"does not match {subject}"

    def _fix(self, active: _ActiveList, table: Table) -> str:
        key, name = active.names.key, active.subject(table)
        if active.level == self._other_level:
            return f"remove {key}"
        return active.names.to_add(name) if active.includes else active.names.to_narrow(name)

    def _is_safe_to_add(self, active: _ActiveList, table: Table) -> bool:
        """Whether one more entry lets in this table and no other."""
        if not active.includes or active.level == self._other_level:
            return False
        if active.level == "table":
            return self._namesakes[table.qualified_name.lower()] == 1
        narrowed = any(each.level == "table" and each.includes for each in self._applied)
        return narrowed and self._only_schema_blocks[table.schema.lower()] == 1

    def _report_other_level(self, active: _ActiveList) -> None:
        key, where = active.names.key, active.names.option.location
        verb = "include" if active.includes else "exclude"
        right = self._options.key(f"{self._level}.{verb}.list")
        names_schemas = any(active.names.matching(t.schema) for t in self._catalog.tables.values())
        if active.includes and active in self._applied:
            outcome = "it matches nothing, and no table is captured"
        elif names_schemas and not active.includes:
            outcome = f"the {self._level}s that it names are streamed all the same"
        else:
            return
        message = (
            f"{key} is not for this connector, which names tables by {self._level}: {outcome}."
        )
        fix = f"rename {key} to {right}" if names_schemas else f"remove {key}"
        self._options.report(FaultKind.OPTION_IGNORED, where, message, fix)
