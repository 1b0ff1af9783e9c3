"""Whether logical decoding publishes a table's changes, and under that table's own name."""

from cdclint.capture.options import SourceOptions
from cdclint.capture.postgres.partitions import Partitions
from cdclint.capture.source_connector import Selection
from cdclint.model.catalog import Publication, Table
from cdclint.model.message import Step
from cdclint.model.record import record
from cdclint.sql.quoting import quoted, quoted_table

MODE = "publication.autocreate.mode"
VIA_ROOT = "publish.via.partition.root"


def under_partitions(table: Table, fix: str) -> Step:
    effect = "sends its changes under its partitions' names"
    return Step(table.location, "PARTITION BY", effect, fix)


def listed_in(publication: Publication, lineage: list[Table]) -> list[Table]:
    """Those of a table and its ancestors that the publication names, alone or by schema."""
    return [
        table
        for table in lineage
        if publication.all_tables
        or table.schema in publication.schemas
        or table.qualified_name in publication.tables
    ]


@record
class LogRoutes:
    options: SourceOptions
    selection: Selection
    partitions: Partitions
    publication: Publication
    by_connector: bool = False
    """The connector creates the publication, since no migration does."""
    follows_lists: bool = False
    """The publication holds exactly the tables that the connector's lists capture."""

    def blocker(self, table: Table) -> Step | None:
        listed = self._listed(table)
        if not listed:
            return self._unpublished(table)
        if not self.publication.via_partition_root:
            return under_partitions(table, self._via_root_fix()) if table.partitioned else None
        if listed[-1] is table:
            return None
        root = listed[-1].qualified_name
        effect = f"sends its changes under the name {root}"
        fix = f"capture {root} and read its topic instead"
        if self.by_connector:
            return self.options.step(VIA_ROOT, effect, fix)
        return self._step(effect, fix)

    def _step(self, effect: str, fix: str) -> Step:
        return Step(self.publication.location, f"publication {self.publication.name}", effect, fix)

    def _listed(self, table: Table) -> list[Table]:
        lineage = self.partitions.lineage(table)
        if not self.follows_lists:
            return listed_in(self.publication, lineage)
        # A table that the lists leave out is shown as it would be if they let it through.
        return [table, *(t for t in lineage[1:] if t.qualified_name in self.selection.captured)]

    def _unpublished(self, table: Table) -> Step:
        if self.by_connector:
            effect = "is no_tables, and no migration adds the table to the publication"
            return self.options.step(MODE, effect, f"set {MODE} to filtered")
        name = quoted(self.publication.name)
        fix = f"add a migration: ALTER PUBLICATION {name} ADD TABLE {quoted_table(table)}"
        if table.partitioned and not self.publication.via_partition_root:
            fix += f"; {self._alter_via_root()}"
        return self._step("does not have the table", fix)

    def _via_root_fix(self) -> str:
        if self.by_connector and self.options.knows(VIA_ROOT):
            return (
                f"set {VIA_ROOT} to true before the connector first runs; after that, run"
                f" {self._alter_via_root()}"
            )
        if self.by_connector:
            name = quoted(self.publication.name)
            return (
                f"add a migration: CREATE PUBLICATION {name} FOR TABLE ... WITH"
                " (publish_via_partition_root = true)"
            )
        return f"add a migration: {self._alter_via_root()}"

    def _alter_via_root(self) -> str:
        name = quoted(self.publication.name)
        return f"ALTER PUBLICATION {name} SET (publish_via_partition_root = true)"
