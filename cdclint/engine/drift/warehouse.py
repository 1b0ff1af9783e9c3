"""How the sink DDL and the warehouse differ."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from cdclint.connect.secret_options import STAND_IN
from cdclint.engine.drift.expressions import built_alike, filter_text, output_text, row_tests
from cdclint.engine.drift.namesakes import namesakes
from cdclint.engine.drift.sink_types import same_type
from cdclint.engine.impacts import Downstream
from cdclint.model.analysis import Analysis
from cdclint.model.drift import ABSENT, PRESENT, Drift, DriftSide, listed
from cdclint.model.location import Location
from cdclint.model.warehouse import DefaultKind, Query, SinkColumn, SinkTable, TableKind, Warehouse
from cdclint.sql.dialects import dialect_named

_NOT_SET = "not set"
_REPLICATED = re.compile("^(Replicated|Shared)")
_KAFKA_SETTINGS = re.compile(
    r"kafka_(topic_list|group_name|format|skip_broken_messages|handle_error_mode)"
    r"|input_format_.*|date_time_input_format"
)
_UNWRITTEN = {DefaultKind.COMPUTED, DefaultKind.EPHEMERAL}

_drift = partial(Drift, DriftSide.SINK)


def warehouse_drifts(
    declared: Warehouse, running: Warehouse, analyses: Callable[[], Sequence[Analysis]]
) -> Iterator[Drift]:
    comparison = _Comparison(declared, running)
    if found := [*comparison.tables(), *comparison.views()]:
        fed = {table.name for table in declared.tables if table.kafka}
        for analysis in analyses():  # The tables that a topic reaches, on either side.
            fed.update(Downstream(analysis).tables(each.sink for each in analysis.contracts))
        fed = set(map(comparison.running_name, fed))
        yield from (each for each in found if each.sink_table in fed)


class _Comparison:
    """Of what no file declares, only what loads a table counts, and so not an analyst's view."""

    def __init__(self, declared: Warehouse, running: Warehouse) -> None:
        self._declared, self._running = declared, running
        self._dialect = dialect_named(running.dialect)
        self._key = self._dialect.name_key
        self._names = namesakes(declared.tables, running.tables, self._key)

    def running_name(self, name: str) -> str:
        return self._names.get(name, name)

    def tables(self) -> Iterator[Drift]:
        unmatched = {each.name: each for each in self._running.tables}
        for table in self._declared.tables:
            live = unmatched.pop(self._names.get(table.name, ""), None)
            if live is None and not table.incomplete:
                yield _existence(table, table.name, PRESENT, ABSENT)
            elif live and not (table.incomplete or live.incomplete):
                yield from self._columns(table, live)
                yield from self._storage(table, live)
                yield from self._outputs("column", _computed(table), _computed(live))
        for live in unmatched.values():
            if live.kafka:
                yield _existence(live, live.name, ABSENT, PRESENT)

    def views(self) -> Iterator[Drift]:
        unmatched = {each.name: each for each in self._running.queries}
        names = namesakes(self._declared.queries, self._running.queries, self._key)
        for query in self._declared.queries:
            view = unmatched.pop(names.get(query.name, ""), None)
            if view is None and self._fills_a_table(query):
                yield _existence(query, self.running_name(query.target), PRESENT, ABSENT)
            elif view and not (query.unread or view.unread):
                yield from self._view(query, view)
        queues = {each.name for each in self._running.tables if each.kind is TableKind.QUEUE}
        known = set(self._names.values())
        for view in filter(self._fills_a_table, unmatched.values()):
            if view.target in known or queues.intersection(view.sources):
                yield _existence(view, view.target, ABSENT, PRESENT)

    def _fills_a_table(self, query: Query) -> bool:
        """In other dialects, such a query may be a script, which no catalog lists."""
        return self._dialect.views_fill_tables and query.name != query.target

    def _columns(self, declared: SinkTable, running: SinkTable) -> Iterator[Drift]:
        """Those that a query gives are compared as its outputs."""
        inferred = any(each.inferred for each in (*declared.columns, *running.columns))
        if inferred or declared.kind is running.kind is TableKind.VIEW:
            return
        ours, theirs = ({self._key(c.name): c for c in t.columns} for t in (declared, running))
        # ClickHouse keeps a Nested column as one array for each member.
        nested = {name for name, each in ours.items() if each.type and each.type.name == "nested"}
        for name, column in {**theirs, **ours}.items():
            own, live = ours.get(name), theirs.get(name)
            if name.partition(".")[0] in nested or (own and live and self._same_column(own, live)):
                continue
            at, subject = (own or declared).location, f"column {running.name}.{column.name}"
            values = _definition(own), _definition(live)
            yield _drift(at, subject, *values, column=column.name, sink_table=running.name)

    def _same_column(self, declared: SinkColumn, running: SinkColumn) -> bool:
        kinds = {declared.default_kind, running.default_kind}
        return (
            same_type(self._dialect.name, declared.type, running.type)
            and declared.identity_always == running.identity_always
            and (len(kinds) == 1 or not kinds & _UNWRITTEN)
        )

    def _storage(self, declared: SinkTable, running: SinkTable) -> Iterator[Drift]:
        ours, theirs = _properties(declared), _properties(running)
        if not declared.engine:  # The server chose it.
            theirs.pop("engine", None)
        # A server does not show a named collection's settings.
        hidden = running.kafka and running.kafka.missing_collection
        for what in theirs if hidden else {**ours, **theirs}:
            value, at = ours.get(what, (_NOT_SET, declared.location))
            other, _ = theirs.get(what, (_NOT_SET, None))
            if self._key(value) != self._key(other) and "{" not in value:
                yield _drift(at, f"{what} of {running.name}", value, other, sink_table=running.name)

    def _view(self, declared: Query, running: Query) -> Iterator[Drift]:
        sources = listed(sorted(map(self.running_name, declared.sources)))
        target = self.running_name(declared.target)
        for what, value, other in (
            ("target", target, running.target),
            ("source", sources, listed(sorted(running.sources))),
            ("filter", filter_text(declared), filter_text(running)),
        ):
            if self._key(value) != self._key(other) and "{" not in value:
                subject = f"{what} of view {running.name}"
                yield _drift(declared.location, subject, value, other, sink_table=target)
        yield from self._outputs("output", declared, running)

    def _outputs(self, noun: str, declared: Query, running: Query) -> Iterator[Drift]:
        ours, theirs = ({self._key(o.name): o for o in q.outputs} for q in (declared, running))
        tests = row_tests(declared), row_tests(running)
        for name, output in {**theirs, **ours}.items():
            if name in ours and name in theirs and built_alike(output, theirs[name]):
                continue
            value, other = (
                output_text(side[name], shared, like=output) if name in side else ABSENT
                for side, shared in zip((ours, theirs), tests, strict=True)
            )
            if other != ABSENT and STAND_IN.search(value):  # A bundle left an argument out.
                continue
            # An expression with no alias is named by its text, and a column is compared as one.
            comparable = ABSENT not in (value, other) or (output.aliased and noun == "output")
            if comparable and self._key(value) != self._key(other):
                at, table = ours.get(name, declared).location, running.target
                subject = f"{noun} {running.name}.{output.name}"
                yield _drift(at, subject, value, other, column=output.name, sink_table=table)


def _computed(table: SinkTable) -> Query:
    return Query(table.name, table.location, table.name, (), table.computed)


def _existence(found: SinkTable | Query, table: str, declared: str, running: str) -> Drift:
    kind = "view" if isinstance(found, Query) else "table"
    return _drift(found.location, f"{kind} {found.name}", declared, running, sink_table=table)


def _definition(column: SinkColumn | None) -> str:
    if column is None:
        return ABSENT
    sql = column.type.sql if column.type else PRESENT
    # ClickHouse's own spelling, which alone mixes letter cases, shows it already.
    if column.type and not column.type.nullable and sql in (sql.lower(), sql.upper()):
        sql += " NOT NULL"
    sql += " GENERATED ALWAYS AS IDENTITY" * column.identity_always
    return f"{sql} ({column.default_kind})" if column.default_kind in _UNWRITTEN else sql


def _properties(table: SinkTable) -> dict[str, tuple[str, Location]]:
    keys = " and ".join(sorted(set(map(listed, table.unique_keys))))
    found = {"unique key": (keys, table.location)} if keys else {}
    if table.engine:
        found["engine"] = _REPLICATED.sub("", table.engine), table.location
    if kept := table.deduplication:
        found["key"] = listed(sorted(kept.columns)), kept.location
        found["version column"] = kept.version or _NOT_SET, kept.location
    for name, setting in table.kafka.settings.items() if table.kafka else ():
        if _KAFKA_SETTINGS.fullmatch(name):
            value = {"true": "1", "false": "0"}.get(setting.value.lower(), setting.value)
            found[name] = value, setting.location
    return found
