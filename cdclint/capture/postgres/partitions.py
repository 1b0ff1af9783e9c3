"""The trees of partitioned tables."""

from collections import defaultdict

from cdclint.model.catalog import Catalog, Table


class Partitions:
    def __init__(self, catalog: Catalog) -> None:
        self._tables = catalog.tables
        self._children: dict[str, list[Table]] = defaultdict(list)
        for table in catalog.tables.values():
            if table.partition_of is not None:
                self._children[table.partition_of].append(table)

    def lineage(self, table: Table) -> list[Table]:
        """The table, its parent, and so on up to the root."""
        line = {table.qualified_name: table}
        while (parent := table.partition_of or "") in self._tables and parent not in line:
            table = self._tables[parent]
            line[table.qualified_name] = table
        return list(line.values())

    def leaves(self, table: Table) -> list[Table]:
        """The partitions that hold the rows of `table`."""
        seen, leaves = {table.qualified_name}, []
        pending = list(self._children.get(table.qualified_name, ()))
        while pending:
            child = pending.pop()
            if not child.partitioned:
                leaves.append(child)
            elif child.qualified_name not in seen:
                seen.add(child.qualified_name)
                pending += self._children.get(child.qualified_name, ())
        return leaves
