"""Reconciles each pipeline of a workspace, on its running source and warehouse."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from functools import partial, reduce

from sqlglot import exp

from cdclint.engine.analysis import analyse, debezium_releases
from cdclint.engine.check import CheckResult, check
from cdclint.engine.impacts import Downstream
from cdclint.engine.report import make_report
from cdclint.engine.running import as_declared, declared_names
from cdclint.inputs.live import LiveReader, open_reader
from cdclint.model.errors import InputError
from cdclint.model.finding import Finding
from cdclint.model.record import record, replace
from cdclint.model.report import Report, RowCounts
from cdclint.model.settings import Workspace
from cdclint.project.baseline import baseline_of
from cdclint.project.table_names import is_named, require_named
from cdclint.reconcile.comparison import Comparison, NotComparableError
from cdclint.reconcile.condition import columns_in, parse_condition, write_condition
from cdclint.reconcile.dialects import WRITERS
from cdclint.reconcile.differences import Differences, Tally
from cdclint.reconcile.findings import Wording, table_omitted
from cdclint.reconcile.plan import make_plan
from cdclint.reconcile.repair import Repair
from cdclint.reconcile.search import Search
from cdclint.reconcile.sides import Side
from cdclint.rules import RULES

_STATEMENT_SECONDS = 3600
_ROW_FILTER = """
    SELECT rowfilter FROM pg_catalog.pg_publication_tables
    WHERE pubname = lower(%s) AND schemaname = %s AND tablename = %s"""


@record
class RowRequest:
    """Which rows to compare, and what to tell of them."""

    tables: Sequence[str] = ()
    where: str | None = None
    keys_only: bool = False
    show_values: bool = False
    progress: Callable[[str], None] = lambda _: None


def reconcile(workspace: Workspace, request: RowRequest) -> Report:
    settings, files = workspace.settings, workspace.files
    baseline = baseline_of(workspace)
    with ExitStack() as stack:
        pipelines = [each for each in settings.pipelines if each.urls] or settings.pipelines
        readers = [open_reader(each, files, _STATEMENT_SECONDS) for each in pipelines]
        runs = [_Run(stack.enter_context(reader), request) for reader in readers]
        _require_tables(runs, request.tables)
        _mark_shared_tables(runs)
        searches = [[stack.enter_context(closing(s)) for s in run.searches()] for run in runs]
        if request.where and not any(searches) and runs[0].refusal:
            raise InputError.at("--where", runs[0].refusal)
        # Every first look comes before any second one, so that the tables settle together.
        for search in (search for own in searches for search in own):
            search.begin()
        results = [run.result(own) for run, own in zip(runs, searches, strict=True)]
    report = make_report(results, settings, baseline, idle={"", *(rule.name for rule in RULES)})
    return replace(report, rows=tuple(counts for run in runs for counts in run.counts))


class _Run:
    """One pipeline's plan, and what comes of it."""

    def __init__(self, reader: LiveReader, request: RowRequest) -> None:
        self._request, self._settle = request, reader.pipeline.settle
        if (address := reader.systems.addresses.source) and address.system not in WRITERS:
            raise address.error("reconcile cannot compare its rows; it reads Postgres and MySQL")
        self.sessions = source, warehouse = reader.systems.source, reader.systems.warehouse
        try:
            where = request.where
            self._where = None if where is None else parse_condition(where, source.dialect)
        except ValueError as error:
            raise InputError.at("--where", str(error)) from None
        request.progress("reading the catalogs")
        self._state = state = reader.state()
        self._lint = lint = check(state)
        self.plan = make_plan(lint.analysis, state.connectors, warehouse.dialect, lint.findings)
        self._declared = replace(state, warehouses=reader.declared_warehouses())
        self._names = declared_names(state, self._declared)
        if self._declared.warehouses != state.warehouses:
            self.plan.comparisons += self._no_longer_fed(warehouse.dialect)
        self.counts: list[RowCounts] = []
        self.refusal = ""

    def _no_longer_fed(self, dialect: str) -> list[Comparison]:
        """The tables that only the files tie to a source, as when a view has been dropped."""
        planned = {each.sink.name for each in self.plan.comparisons}
        planned |= {each.sink_table for each in self.plan.omissions}
        tables = (table for each in self._state.warehouses for table in each.tables)
        running = {self._names[each.name]: each for each in tables if each.name in self._names}
        meant = make_plan(analyse(self._declared), self._state.connectors, dialect, ())
        return [
            replace(each, sink=sink, read_through=running.get(each.read_through.name, sink))
            for each in meant.comparisons
            if (sink := running.get(each.sink.name)) and sink.name not in planned
        ]

    def searches(self) -> Iterator[Search]:
        total, dialects = len(self.plan.comparisons), [each.dialect for each in self.sessions]
        for number, whole in enumerate(self.plan.comparisons, 1):
            comparison = replace(whole, columns=()) if self._request.keys_only else whole
            source = Side(comparison, dialects[0], dialects[1], is_sink=False)
            sink = Side(comparison, dialects[1], dialects[0], is_sink=True)
            try:
                if (condition := self._condition(whole)) is not None:
                    source.condition = write_condition(condition, whole, source)
                    sink.condition = write_condition(condition, whole, sink)
            except NotComparableError as reason:
                self.refusal = f"{whole.sink.name} cannot be limited by it: {reason}"
                self._omit(whole, str(reason))
                continue
            progress = partial(self._tell, f"{whole.sink.name} ({number} of {total})")
            yield Search(comparison, (source, sink), self.sessions, progress)

    def _tell(self, table: str, doing: str) -> None:
        self._request.progress(f"{table}: {doing}")

    def _condition(self, comparison: Comparison) -> exp.Expr | None:
        """The user's range, and the rows that the publication streams."""
        conditions, table = [self._where], comparison.sources[0]
        if comparison.row_filtered:
            publication = comparison.connector.text("publication.name", "dbz_publication")
            rows = list(self.sessions[0].rows(_ROW_FILTER, (publication, table.schema, table.name)))
            try:
                conditions.append(parse_condition(rows[0][0] or "" if rows else "", "postgres"))
            except ValueError:
                raise NotComparableError("its publication's WHERE cannot be carried over") from None
        given = [each for each in conditions if each is not None]
        return reduce(exp.and_, given) if given else None

    def _omit(self, comparison: Comparison, reason: str, what: str = "rows") -> None:
        source = comparison.sources[0].qualified_name
        self.plan.omissions.append(table_omitted(comparison.sink, source, reason, what))

    def result(self, searches: Sequence[Search]) -> CheckResult:
        findings: list[Finding] = []
        debezium = debezium_releases(self._state)[0].last
        for search in searches:
            comparison = search.comparison
            found = self._sound_part(comparison, search.finish(self._settle))
            repair = Repair(comparison, search.sides, self._state.catalog, debezium)
            wording = Wording(comparison, repair, self._lint.findings, self._request.show_values)
            findings += wording.findings(found, search.row_counts)
            name = comparison.sink.name
            self.counts.append(_counts(self._names.get(name, name), search, found))
        keys_only = self._request.keys_only
        findings += (each for each in self.plan.omissions if not (keys_only and each.column))
        extended = map(Downstream(self._lint.analysis).extend, findings)
        result = replace(self._lint, findings=tuple(extended))
        return as_declared(result, self._state, self._declared)

    def _sound_part(self, comparison: Comparison, found: Differences) -> Differences:
        if comparison.may_hold_others:
            self._omit(comparison, comparison.may_hold_others, "extra rows")
            found = replace(found, extra=Tally(), repeated=Tally())
        tested = comparison.filtered_by
        restated = tested and self._where is not None and tested <= columns_in(self._where)
        if tested is not None and not restated:
            by = f"a query filters them by {', '.join(sorted(tested))}"
            why = f"{by}; give --where the same condition" if tested else "a script filters them"
            self._omit(comparison, why, "missing rows and the values")
            found = Differences(extra=found.extra, repeated=found.repeated)
        return found


def _counts(sink_table: str, search: Search, found: Differences) -> RowCounts:
    comparison = search.comparison
    return RowCounts(
        sink_table=sink_table,
        source_tables=tuple(each.qualified_name for each in comparison.sources),
        source_rows=search.row_counts[0],
        sink_rows=search.row_counts[1],
        missing=found.missing.count,
        extra=found.extra.count,
        differing=found.changed.count,
        unsettled=found.unsettled,
        columns={
            pair.sink.name: found.columns.get(place, Tally()).count
            for place, pair in enumerate(comparison.columns)
        },
    )


def _require_tables(runs: Sequence[_Run], tables: Sequence[str]) -> None:
    """Keeps the named tables. A name is a sink's or a source's, with or without qualifiers."""
    known: set[str] = set()

    def is_wanted(*names: str) -> bool:
        known.update(names)
        return not tables or any(is_named(name, each) for name in names for each in tables)

    for plan in (run.plan for run in runs):
        plan.comparisons = [
            each
            for each in plan.comparisons
            if is_wanted(each.sink.name, *(table.qualified_name for table in each.sources))
        ]
        plan.omissions = [e for e in plan.omissions if is_wanted(e.sink_table, e.table)]
    if not known:
        raise InputError("no table of the warehouse is tied to a source table; see `cdclint live`")
    require_named(tables, known, "source or sink table of a pipeline")


def _mark_shared_tables(runs: Sequence[_Run]) -> None:
    """Each of several pipelines knows only its own rows of a table that they all fill."""
    fillers = defaultdict(set)
    for run in runs:
        for each in run.plan.comparisons:
            sources = (str(run.sessions[0].address), *(t.qualified_name for t in each.sources))
            fillers[str(run.sessions[1].address), each.sink.name, each.selector].add(sources)
    for run in runs:
        run.plan.comparisons = [
            replace(each, may_hold_others="another pipeline fills it too")
            if len(fillers[str(run.sessions[1].address), each.sink.name, each.selector]) > 1
            else each
            for each in run.plan.comparisons
        ]
