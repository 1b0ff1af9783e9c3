"""What logical decoding gives Debezium of each table."""

from cdclint.capture.options import SourceOptions
from cdclint.capture.postgres.identity import Identities, logged_columns
from cdclint.capture.postgres.names import garbled, refuse_case_twins
from cdclint.capture.postgres.partitions import Partitions
from cdclint.capture.postgres.publication import publication_in_force, report_unread_publication
from cdclint.capture.postgres.routes import under_partitions
from cdclint.capture.postgres.side_tables import (
    report_idle_heartbeat,
    report_unpublished_side_tables,
)
from cdclint.capture.source_connector import CHANGES, Selection, TableLog
from cdclint.model.capture import FaultKind
from cdclint.model.catalog import (
    Catalog,
    Column,
    Generated,
    Identity,
    Publication,
    PublishedTable,
    Table,
)
from cdclint.model.message import Event, Step
from cdclint.model.record import replace
from cdclint.model.unknown import Unknown
from cdclint.sql.quoting import quoted, quoted_table

_TOASTABLE = (
    "text", "citext", "json", "jsonb", "xml", "bytea", "hstore", "tsvector", "geometry",
    "geography", "vector", "halfvec",
)  # fmt: skip
_SHORT_TEXT = 500
"""So many characters, of up to four bytes each, stay under the 2 kB at which TOAST begins."""


class Wal:
    def __init__(self, options: SourceOptions, catalog: Catalog, selection: Selection) -> None:
        self._options = options
        self._captured = selection.captured
        self._identities = Identities(options, catalog)
        self._partitions = partitions = Partitions(catalog)
        self._plugin = "pgoutput" if options.connector.managed else options.mode("plugin.name")
        self._routes = None
        if self._plugin != "pgoutput":
            report_unread_publication(options, catalog)
        elif routes := publication_in_force(options, catalog, selection, partitions):
            self._routes = routes
            report_unpublished_side_tables(catalog, routes)
        report_idle_heartbeat(options)

    def log(self, declared: Table) -> TableLog:
        captured = declared.qualified_name in self._captured
        table = self._identities.in_force(declared, captured)
        if blocker := self._blocker(declared):
            return TableLog(table, dict.fromkeys(CHANGES, blocker))
        log = self._by_identity(table)
        if self._plugin != "pgoutput":
            return log
        log = replace(log, unsent=self._generated(table), nulled=self._nulled(table))
        if self._routes:
            log = self._by_publication(log, self._routes.publication, captured)
        if captured or (self._routes and not self._routes.follows_lists):
            refuse_case_twins(self._options, log, captured)
        return garbled(self._options, log)

    def _blocker(self, table: Table) -> Step | None:
        if table.unlogged:
            fix = f"add a migration: ALTER TABLE {quoted_table(table)} SET LOGGED"
            return Step(table.location, "UNLOGGED", "keeps its changes out of the log", fix)
        if self._routes is not None:
            return self._routes.blocker(table)
        if table.partitioned and self._plugin not in ("pgoutput", None):
            fix = "capture the partitions, and send them to one topic with ByLogicalTableRouter"
            return under_partitions(table, fix)
        return None

    def _by_identity(self, table: Table) -> TableLog:
        table = self._as_its_partitions(table)
        old, identity = logged_columns(table), table.replica_identity
        if identity is None or identity.mode is Identity.FULL:
            return TableLog(table)
        large = frozenset([c.name for c in table.columns if _is_toastable(c)]).difference(old or ())
        if old is None:
            return TableLog(table, toastable=large)
        fix = f"add a migration: ALTER TABLE {quoted_table(table)} REPLICA IDENTITY FULL"
        effect = f"logs only {', '.join(old)} of the old row"
        filler = Step(identity.location, "replica identity", effect, fix)
        if not old:
            lack = replace(filler, effect="is missing", rejects_writes=True)
            return TableLog(table, dict.fromkeys((Event.UPDATE, Event.DELETE), lack))
        return TableLog(table, old_columns=frozenset(old), filler=filler, toastable=large)

    def _as_its_partitions(self, table: Table) -> Table:
        """What is logged for a partitioned table is decided by each partition's own identity."""
        for leaf in self._partitions.leaves(table) if table.partitioned else ():
            if leaf.qualified_name in self._captured:
                leaf = self._identities.in_force(leaf, captured=False)
            if logged_columns(leaf) is not None and logged_columns(table) is None:
                return replace(table, replica_identity=leaf.replica_identity)
        return table

    def _generated(self, table: Table) -> dict[str, Step]:
        stored_too = self._routes and self._routes.publication.generated_columns
        effect, unsent = "makes it a column that Postgres does not publish", {}
        for column in table.columns:
            if column.generated and not (stored_too and column.generated is Generated.STORED):
                fix = f"compute {column.name} in the sink, or fill a plain column with a trigger"
                unsent[column.name] = Step(column.location, "GENERATED ALWAYS", effect, fix)
        return unsent

    def _nulled(self, table: Table) -> dict[str, Step]:
        named = [c for c in table.columns if c.type and c.type.name == "name"]
        if not named or self._options.mode("include.unknown.datatypes") != "false":
            return {}
        fix = "set include.unknown.datatypes to true, or make the column text"
        return {
            column.name: Step(column.location, "its type name", "is streamed as null", fix)
            for column in named
        }

    def _by_publication(self, log: TableLog, publication: Publication, captured: bool) -> TableLog:
        name, lost = quoted(publication.name), dict(log.lost)
        for event in CHANGES:
            if event not in publication.operations:
                publish = ", ".join(sorted({*publication.operations, *CHANGES}))
                fix = f"add a migration: ALTER PUBLICATION {name} SET (publish = '{publish}')"
                effect = f"does not publish {event}s"
                lost[event] = Step(publication.location, f"publication {name}", effect, fix)
        log = replace(log, lost=lost)
        listed = publication.tables.get(log.table.qualified_name)
        if listed is None or log.table.schema in publication.schemas:
            return log
        if listed.columns is not None:
            log = self._by_column_list(log, name, listed, captured)
        if listed.row_filter:
            log, table = replace(log, row_filtered=True), log.table.qualified_name
            if captured:
                reason = (
                    f"The publication {name} streams only the rows of {table} that pass its WHERE,"
                    " while the snapshot has them all. Which rows go stale is not checked."
                )
                self._options.note(Unknown(listed.location, reason, table=table))
        return log

    def _by_column_list(
        self, log: TableLog, name: str, listed: PublishedTable, captured: bool
    ) -> TableLog:
        table, published = log.table, set(listed.columns or ())
        generated = {column.name for column in table.columns if column.generated}
        unsent = {column: step for column, step in log.unsent.items() if column not in published}
        for column in table.columns:
            if column.name not in published | generated:
                fix = _republish(name, table, [*(listed.columns or ()), column.name])
                effect = "has a column list without it"
                unsent[column.name] = Step(listed.location, f"publication {name}", effect, fix)
        full = table.replica_identity is not None and table.replica_identity.mode is Identity.FULL
        writes = [event for event in (Event.UPDATE, Event.DELETE) if event not in log.lost]
        if not writes or not (full or (log.old_columns or frozenset()) - published):
            return replace(log, unsent=unsent)
        effect = "is not covered by the publication's column list"
        fix = _republish(name, table, [])
        step = Step(listed.location, "replica identity", effect, fix, rejects_writes=True)
        if captured:
            message = (
                f"The column list of {table.qualified_name} in the publication {name} does not"
                " cover its replica identity.\nPostgres rejects the application's UPDATE and"
                " DELETE statements on it."
            )
            kind, owner = FaultKind.WRITES_REJECTED, table.qualified_name
            self._options.report(kind, listed.location, message, step.fix, table=owner)
        return replace(log, unsent=unsent, lost={**log.lost, **dict.fromkeys(writes, step)})


def _republish(publication: str, table: Table, columns: list[str]) -> str:
    alter, target = f"ALTER PUBLICATION {publication}", quoted_table(table)
    listed = f" ({', '.join(map(quoted, columns))})" if columns else ""
    return (
        f"add a migration that runs, in one transaction: {alter} DROP TABLE {target};"
        f" {alter} ADD TABLE {target}{listed}"
    )


def _is_toastable(column: Column) -> bool:
    kind = column.type
    if kind is None:
        return False
    if kind.name in ("varchar", "bpchar") and not kind.dimensions:
        return kind.arguments[0] > _SHORT_TEXT if kind.arguments else kind.name == "varchar"
    return kind.dimensions > 0 or kind.name in _TOASTABLE
