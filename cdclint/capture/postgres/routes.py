"""Whether logical decoding publishes a table's changes, and under that table's own name."""

from cdclint.capture.options import SourceOptions
from cdclint.capture.postgres.partitions import Partitions
from cdclint.capture.postgres.publication import MODE, VIA_ROOT, ActivePublication, listing
from cdclint.capture.source_connector import Selection
from cdclint.model.catalog import Table
from cdclint.model.message import Step
from cdclint.sql.quoting import quoted, quoted_table


def unlogged(table: Table) -> Step:
    fix = f"add a migration: ALTER TABLE {quoted_table(table)} SET LOGGED"
    return Step(table.location, "UNLOGGED", "keeps its changes out of the log", fix)


def under_partitions(table: Table, fix: str) -> Step:
    effect = "sends its changes under its partitions' names"
    return Step(table.location, "PARTITION BY", effect, fix)


class LogRoutes:
    def __init__(
        self,
        options: SourceOptions,
        active: ActivePublication,
        selection: Selection,
        partitions: Partitions,
    ) -> None:
        self._options = options
        self._active = active
        self._publication = active.publication
        self._selection = selection
        self._partitions = partitions

    def blocker(self, table: Table) -> Step | None:
        listed = self._listed(table)
        if not listed:
            return self._unpublished(table)
        if not self._publication.via_partition_root:
            return under_partitions(table, self._via_root_fix()) if table.partitioned else None
        if listed[-1] is table:
            return None
        root = listed[-1].qualified_name
        effect = f"sends its changes under the name {root}"
        fix = f"capture {root} and read its topic instead"
        if self._active.by_connector:
            return self._options.step(VIA_ROOT, effect, fix)
        return self.step(effect, fix)

    def step(self, effect: str, fix: str) -> Step:
        publication = self._publication
        return Step(publication.location, f"publication {publication.name}", effect, fix)

    def _listed(self, table: Table) -> list[Table]:
        lineage = self._partitions.lineage(table)
        if not self._active.follows_lists:
            return listing(self._publication, lineage)
        # A table that the lists leave out is shown as it would be if they let it through.
        return [table, *(t for t in lineage[1:] if t.qualified_name in self._selection.captured)]

    def _unpublished(self, table: Table) -> Step:
        if self._active.by_connector:
            effect = "is no_tables, and no migration adds the table to the publication"
            return self._options.step(MODE, effect, f"set {MODE} to filtered")
        name = quoted(self._publication.name)
        fix = f"add a migration: ALTER PUBLICATION {name} ADD TABLE {quoted_table(table)}"
        if table.partitioned and not self._publication.via_partition_root:
            fix += f"; {self._alter_via_root()}"
        return self.step("does not have the table", fix)

    def _via_root_fix(self) -> str:
        if self._active.by_connector and self._options.knows(VIA_ROOT):
            return (
                f"set {VIA_ROOT} to true before the connector first runs; after that, run"
                f" {self._alter_via_root()}"
            )
        if self._active.by_connector:
            name = quoted(self._publication.name)
            return (
                f"add a migration: CREATE PUBLICATION {name} FOR TABLE ... WITH"
                " (publish_via_partition_root = true)"
            )
        return f"add a migration: {self._alter_via_root()}"

    def _alter_via_root(self) -> str:
        name = quoted(self._publication.name)
        return f"ALTER PUBLICATION {name} SET (publish_via_partition_root = true)"
