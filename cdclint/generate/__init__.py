"""Writes the DDL that keeps each captured table's current state, or brings a sink up to date.

The DDL is read back and linted, so the rules themselves say what a config still stands to lose.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from cdclint.engine.analysis import analyse
from cdclint.engine.check import check
from cdclint.generate.bigquery import BigQueryWriter
from cdclint.generate.clickhouse import ClickHouseWriter
from cdclint.generate.feeds import Feed, feeds_of
from cdclint.generate.postgres import PostgresWriter
from cdclint.generate.snowflake import SnowflakeWriter
from cdclint.generate.updates import ByHand, SinkCopy
from cdclint.generate.writer import Writer
from cdclint.model.files import SourceFile
from cdclint.model.finding import Severity
from cdclint.model.record import replace
from cdclint.model.state import PipelineState
from cdclint.model.warehouse import Warehouse
from cdclint.project.table_names import is_named, require_named
from cdclint.sources.layouts import History
from cdclint.warehouses.registry import Ddl, read_warehouse

WRITERS: dict[str, type[Writer]] = {
    each.dialect.name: each
    for each in (ClickHouseWriter, SnowflakeWriter, BigQueryWriter, PostgresWriter)
}


@dataclass(slots=True)
class GeneratedSql:
    notes: list[str]
    statements: list[str] = field(default_factory=list)
    is_whole: bool = True
    """False where something is left for the user to write."""


def generate(
    state: PipelineState, dialect: str, tables: Sequence[str], brokers: str | None
) -> list[GeneratedSql]:
    """First what holds for every table, and then a script for each."""
    writer, heading = WRITERS[dialect](state.connectors, brokers), GeneratedSql([])
    feeds, state = feeds_of(state, dialect, writer.assumed, heading.notes)
    require_named(tables, {name for feed in feeds for name in feed.sources}, "captured table")
    if tables:
        feeds = [f for f in feeds if any(is_named(s, name) for s in f.sources for name in tables)]
    scripts = [GeneratedSql(feed.notes, is_whole=not feed.obstacle) for feed in feeds]
    for feed, script in zip(feeds, scripts, strict=True):
        script.notes += dict.fromkeys(_gaps(feed))
        script.statements = writer.create(feed) if script.is_whole else []
    present = next((each for each in state.warehouses if each.dialect == dialect), None)
    text = "".join(f"{statement};\n" for script in scripts for statement in script.statements)
    history = History((SourceFile("the DDL", text),))
    ddl = Ddl(dialect, ("the DDL",), lambda *_: history, {}, present.version if present else None)
    written = read_warehouse(ddl) if text else Warehouse(dialect, ())
    fresh = replace(state, warehouses=(written,), consumers=(), markers=())
    _note_findings(fresh if text else replace(fresh, warehouses=()), feeds, heading.notes)
    if present is not None:
        now = SinkCopy.by_source(analyse(replace(fresh, warehouses=(present,))))
        wanted, taken = SinkCopy.by_source(analyse(fresh)), {t.bare_name for t in present.tables}
        for feed, script in zip(feeds, scripts, strict=True):
            source = next((name for name in feed.sources if name in now and name in wanted), None)
            try:
                if source:
                    script.statements = writer.update(feed, now[source], wanted[source])
                elif feed.name in taken:
                    raise ByHand(f"{feed.name} exists, and nothing ties it to {feed.topic}")
            except ByHand as why:
                script.statements, script.is_whole = [], False
                script.notes.append(
                    f"The sink of {feed.sources[0]} must be changed by hand: {why}."
                    " --from-scratch prints what it should be."
                )
    heading.notes += sorted(writer.notes) if any(each.statements for each in scripts) else ()
    if not feeds:
        heading.notes.append("No table's changes reach the warehouse, so there is no DDL to write.")
        heading.is_whole = False
    return [heading, *scripts]


def _gaps(feed: Feed) -> Iterator[str]:
    if feed.obstacle:
        yield f"No DDL is written for {feed.sources[0]}: {feed.obstacle}."
    elif not feed.row.key:
        yield (
            f"The rows of {feed.sources[0]} arrive with no key, so every change is kept."
            " Fix: give it a primary key or message.key.columns, and capture those columns."
        )
    for stream in feed.streams:
        unknowns = (stream.table.incomplete, stream.unmodelled, stream.topic_unknown)
        yield from (each.reason for each in unknowns if each)


def _note_findings(fresh: PipelineState, feeds: Sequence[Feed], general: list[str]) -> None:
    by_table = {name: feed.notes for feed in feeds for name in feed.sources}
    for finding in check(fresh).findings:
        notes = by_table.get(finding.table, general)
        is_left_out = feeds and notes is general and finding.table in fresh.catalog.tables
        note = finding.message + (f" Fix: {finding.fix}." if finding.fix else "")
        if finding.severity is not Severity.INFO and not is_left_out and note not in notes:
            notes.append(note)
