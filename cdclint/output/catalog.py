"""What `cdclint schema` prints."""

from collections.abc import Iterator

from cdclint.model.catalog import Catalog, Table
from cdclint.output.printable import as_json, one_line


def catalog_json(catalog: Catalog) -> str:
    return as_json({"tables": {name: _entry(t) for name, t in sorted(catalog.tables.items())}})


def _entry(table: Table) -> dict[str, object]:
    return {
        "columns": [
            {"name": each.name, "type": each.type and each.type.sql, "nullable": each.nullable}
            for each in table.columns
        ],
        "primary_key": table.primary_key,
        "replica_identity": table.replica_identity and table.replica_identity.mode,
        "complete": table.incomplete is None,
    }


def catalog_text(catalog: Catalog) -> str:
    lines = [line for _, table in sorted(catalog.tables.items()) for line in _lines(table)]
    return "\n".join(map(one_line, [*lines, f"{len(catalog.tables)} table(s)"])) + "\n"


def _lines(table: Table) -> Iterator[str]:
    yield f"{table.qualified_name}  {table.location}"
    width = max((len(column.name) for column in table.columns), default=0)
    for column in table.columns:
        sql = column.type.sql if column.type else "(unknown type)"
        yield f"  {column.name:{width}}  {sql}{'' if column.nullable else ' not null'}"
    if table.primary_key:
        yield f"  primary key ({', '.join(table.primary_key)})"
    if table.replica_identity:
        yield f"  replica identity {table.replica_identity.mode}"
    if table.incomplete:
        yield f"  incomplete: {table.incomplete.reason}"
    yield ""
