"""How the sink DDL and the warehouse differ."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial

from cdclint.engine.drift.namesakes import namesakes
from cdclint.model.analysis import Analysis
from cdclint.model.drift import ABSENT, PRESENT, Drift, Side, listed
from cdclint.model.location import Location
from cdclint.model.warehouse import (
    Condition,
    DefaultKind,
    Output,
    Query,
    SinkColumn,
    SinkTable,
    SinkType,
    TableKind,
    Use,
    Warehouse,
)
from cdclint.sql.dialects import dialect_named

_REPLICATED = re.compile("^(Replicated|Shared)")
_KAFKA_SETTINGS = re.compile(
    r"kafka_(topic_list|group_name|format|skip_broken_messages|handle_error_mode)"
    r"|input_format_.*|date_time_input_format"
)


def warehouse_drifts(
    declared: Warehouse, running: Warehouse, analyses: Callable[[], Sequence[Analysis]]
) -> Iterator[Drift]:
    comparison = _Comparison(declared, running)
    if found := list(comparison.drifts()):
        fed = _fed(analyses()) | {table.name for table in declared.tables if table.kafka}
        fed = set(map(comparison.running_name, fed))
        yield from (each for each in found if each.sink_table in fed)


def _fed(analyses: Sequence[Analysis]) -> set[str]:
    """The tables that a topic reaches, on either side."""
    fed = set()
    for analysis in analyses:
        targets = defaultdict(list)
        for query in (query for each in analysis.warehouses for query in each.queries):
            for source in query.sources:
                targets[source].append(query.target)
        queue = [contract.sink for contract in analysis.contracts]
        for name in queue:
            queue += targets.pop(name, ())
        fed.update(queue)
    return fed


class _Comparison:
    """Objects go by their running names, where they have one."""

    def __init__(self, declared: Warehouse, running: Warehouse) -> None:
        self._declared, self._running = declared, running
        self._dialect = dialect_named(running.dialect)
        self._key = self._dialect.name_key
        self._tables = namesakes(declared.tables, running.tables, self._key)

    def drifts(self) -> Iterator[Drift]:
        """Of what no file declares, only what loads counts, and so not an analyst's view."""
        tables = {each.name: each for each in self._running.tables}
        for table in self._declared.tables:
            if live := tables.pop(self._tables.get(table.name, ""), None):
                yield from self._table(table, live)
            elif not table.incomplete:
                yield _existence(table, table.name, PRESENT, ABSENT)
        for live in tables.values():
            if live.kafka:
                yield _existence(live, live.name, ABSENT, PRESENT)
        views = {each.name: each for each in self._running.queries}
        names = namesakes(self._declared.queries, self._running.queries, self._key)
        for query in self._declared.queries:
            if view := views.pop(names.get(query.name, ""), None):
                yield from self._query(query, view)
            elif self._is_materialized_view(query):
                yield _existence(query, self.running_name(query.target), PRESENT, ABSENT)
        queues = {each.name for each in self._running.tables if each.kind is TableKind.QUEUE}
        for view in views.values():
            loads = view.target not in tables or queues.intersection(view.sources)
            if loads and self._is_materialized_view(view):
                yield _existence(view, view.target, ABSENT, PRESENT)

    def _is_materialized_view(self, query: Query) -> bool:
        """In other dialects, a query that fills a table may be a script, which no catalog lists."""
        return self._dialect.views_fill_tables and query.name != query.target

    def running_name(self, name: str) -> str:
        return self._tables.get(name, name)

    def _table(self, declared: SinkTable, running: SinkTable) -> Iterator[Drift]:
        if declared.incomplete or running.incomplete:
            return
        name = running.name
        drift = partial(Drift, Side.SINK, sink_table=name)
        unmatched = {self._key(each.name): each for each in running.columns}
        # The columns that a query gives are compared as its outputs.
        stated = not any(each.inferred for each in (*declared.columns, *running.columns))
        for column in declared.columns if stated else ():
            live = unmatched.pop(self._key(column.name), None)
            if live is None or not _same_column(column, live):
                values = _definition(column), _definition(live) if live else ABSENT
                yield drift(
                    column.location, f"column {name}.{column.name}", *values, column=column.name
                )
        for live in unmatched.values() if stated else ():
            subject = f"column {name}.{live.name}"
            yield drift(declared.location, subject, ABSENT, _definition(live), column=live.name)
        ours, theirs = _properties(declared), _properties(running)
        for what in {**ours, **theirs}:
            value, at = ours.get(what, ("not set", declared.location))
            other = theirs.get(what, ("not set",))[0]
            if self._key(value) != self._key(other) and "{" not in value:
                yield drift(at, f"{what} of {name}", value, other)
        yield from self._outputs(f"column {name}", name, declared.computed, running.computed)

    def _query(self, declared: Query, running: Query) -> Iterator[Drift]:
        name = running.name
        if declared.unread or running.unread:
            return
        drift = partial(Drift, Side.SINK, declared.location, sink_table=running.target)
        sources = listed(sorted(map(self.running_name, declared.sources)))
        for what, value, other in (
            ("target", self.running_name(declared.target), running.target),
            ("source", sources, listed(sorted(running.sources))),
        ):
            if value != other and "{" not in value:
                yield drift(f"{what} of view {name}", value, other)
                return
        if (value := _uses(declared.filters)) != (other := _uses(running.filters)):
            yield drift(
                f"filter of view {name}", *(f"on {e}" if e else "none" for e in (value, other))
            )
        ours, theirs = ({self._key(e.name): e for e in q.outputs} for q in (declared, running))
        for column, output in {**theirs, **ours}.items():
            if output.aliased and (column in ours) != (column in theirs):
                shown = _output(output)
                values = (shown, ABSENT) if column in ours else (ABSENT, shown)
                yield drift(f"output {name}.{output.name}", *values, column=output.name)
        yield from self._outputs(
            f"output {name}", running.target, declared.outputs, running.outputs
        )

    def _outputs(
        self, subject: str, table: str, declared: Iterable[Output], running: Iterable[Output]
    ) -> Iterator[Drift]:
        live = {self._key(each.name): each for each in running}
        for output in declared:
            other = live.get(self._key(output.name))
            if other and self._key(_output(output)) != self._key(_output(other)):
                values = f"{subject}.{output.name}", _output(output), _output(other)
                yield Drift(
                    Side.SINK, output.location, *values, column=output.name, sink_table=table
                )


def _existence(found: SinkTable | Query, table: str, declared: str, running: str) -> Drift:
    kind = "view" if isinstance(found, Query) else "table"
    return Drift(
        Side.SINK, found.location, f"{kind} {found.name}", declared, running, sink_table=table
    )


def _same_column(declared: SinkColumn, running: SinkColumn) -> bool:
    unwritten = (DefaultKind.COMPUTED, DefaultKind.EPHEMERAL)
    kinds = declared.default_kind, running.default_kind
    return (
        _same_type(declared.type, running.type)
        and declared.identity_always == running.identity_always
        and (kinds[0] is kinds[1] or not set(kinds) & set(unwritten))
    )


def _same_type(declared: SinkType | None, running: SinkType | None) -> bool:
    if declared is None or running is None:
        return True
    members = zip(declared.members, running.members, strict=False)
    return (
        (declared.name, declared.arguments, declared.nullable, declared.unsigned)
        == (running.name, running.arguments, running.nullable, running.unsigned)
        and set(declared.labels) == set(running.labels)
        and [each.name for each in declared.members] == [each.name for each in running.members]
        and all(_same_type(first.type, second.type) for first, second in members)
        and _same_type(declared.element, running.element)
    )


def _definition(column: SinkColumn) -> str:
    type_: SinkType | None = column.type
    sql = type_.sql if type_ else PRESENT
    if type_ and not type_.nullable and sql.islower():
        sql += " NOT NULL"
    sql += " GENERATED ALWAYS AS IDENTITY" * column.identity_always
    return sql if column.default_kind is DefaultKind.WRITTEN else f"{sql} ({column.default_kind})"


def _properties(table: SinkTable) -> Mapping[str, tuple[str, Location]]:
    keys = " and ".join(sorted(set(map(listed, table.unique_keys))))
    found = {"unique key": (keys, table.location)} if keys else {}
    if table.engine:
        found["engine"] = _REPLICATED.sub("", table.engine), table.location
    if kept := table.deduplication:
        found["key"] = listed(sorted(kept.columns)), kept.location
        found["version column"] = kept.version or "not set", kept.location
    for name, setting in table.kafka.settings.items() if table.kafka else ():
        if _KAFKA_SETTINGS.fullmatch(name):
            value = {"true": "1", "false": "0"}.get(setting.value.lower(), setting.value)
            found[name] = value, setting.location
    return found


def _output(output: Output) -> str:
    """As what it is made of, since a server respells the expression itself."""
    cases = "; ".join(
        f"{value} if {' and '.join(sorted(map(_condition, when))) or 'nothing else holds'}"
        for value, when in output.cases
    )
    return cases or _uses(output.uses) or "a constant"


def _uses(uses: Iterable[Use]) -> str:
    return ", ".join(sorted(set(map(_use, uses))))


def _use(use: Use) -> str:
    text = ".".join((use.column, *use.path))
    for each in use.conversions:
        arguments = (each.type.sql,) if each.function == "cast" and each.type else each.arguments
        text = f"{each.function}({', '.join((text, *arguments))})"
    return text + "".join(f" where {each}" for each in sorted(set(map(_condition, use.when))))


def _condition(condition: Condition) -> str:
    test = "not in" if condition.negated else "in"
    return f"{'.'.join(condition.path)} {test} {listed(sorted(condition.values))}"
