"""What `pg_catalog` and `information_schema` would hold now.

An object's name, as `regclass` prints it, stands for its OID.
"""

import re
from collections.abc import Callable, Iterable, Iterator

from cdclint.model.catalog import ColumnType, Identity, TypeKind
from cdclint.sources.postgres.state import PostgresState
from cdclint.sources.state.catalog_builder import Wanted
from cdclint.sources.state.information_schema import MAY_EXIST, existence, standard_rows
from cdclint.sources.state.tables import Key, KeyKind, Name, TableBuilder, resolved
from cdclint.sources.state.values import UNKNOWN, Row, Value
from cdclint.sql.quoting import quoted

_CONSTRAINT_TYPES = {
    KeyKind.PRIMARY: "p",
    KeyKind.UNIQUE: "u",
    KeyKind.FOREIGN: "f",
    KeyKind.CHECK: "c",
    KeyKind.NOT_NULL: "n",
    KeyKind.INDEX: "x",
}


def system_rows(database: PostgresState, view: Name, wanted: Wanted) -> Iterable[Row] | None:
    if view == ("information_schema", "schemata"):
        return _schemas(database, wanted)
    if view[:-1] == ("information_schema",):
        return standard_rows(database, view[-1], wanted, _describe)
    if view[-1] in _OF_TABLES:
        return _of_tables(database, view[-1], wanted)
    return _OTHERS[view[-1]](database, wanted) if view[-1] in _OTHERS else None


def oid(schema: str, name: str) -> str:
    return quoted(name) if schema == "public" else f"{quoted(schema)}.{quoted(name)}"


def _oid(table: TableBuilder) -> str:
    return oid(table.schema, table.name)


def _bare(identifier: str | None) -> str | None:
    return identifier and identifier.rpartition(".")[2].strip('"')


def plain_type(type_: ColumnType) -> str:
    return re.sub(r"\(.*?\)", "", type_.sql)


def _describe(type_: ColumnType) -> Row:
    if type_.domain:
        return {"udt_name": type_.name, "domain_name": type_.domain}
    defined = type_.kind is not TypeKind.BUILT_IN
    name = _bare(type_.sql.removesuffix("[]")) if defined else type_.name
    if type_.dimensions:
        return {"data_type": "ARRAY", "udt_name": f"_{name}"}
    return {"data_type": "USER-DEFINED" if defined else plain_type(type_), "udt_name": name}


def _of_tables(database: PostgresState, view: str, wanted: Wanted) -> Iterator[Row]:
    rows, owner = _OF_TABLES[view]
    for table in database.tables_named(_bare(wanted(owner))):
        own: Row = {owner: _oid(table), "schemaname": table.schema, "tablename": table.name}
        yield from ({**own, **row} for row in rows(table))
        if table.incomplete and rows is not _parents:
            yield {**own, **MAY_EXIST}


def _numbers(table: TableBuilder, key: Key) -> list[Value]:
    return [list(table.columns.values()).index(column) + 1 for column in key.columns]


def _attributes(table: TableBuilder) -> Iterator[Row]:
    for number, column in enumerate(table.columns.values(), 1):
        type_ = resolved(column.type)
        yield {
            "attname": column.name,
            "attnum": number,
            "attnotnull": not column.nullable,
            "attisdropped": False,
            "atttypid": plain_type(type_) if type_ else UNKNOWN,
            "atttypmod": type_.sql if type_ else UNKNOWN,  # Only format_type() can read it.
        }


def _constraints(table: TableBuilder) -> Iterator[Row]:
    for key in table.keys:
        if key.constraint:
            yield {
                "conname": key.name,
                "contype": _CONSTRAINT_TYPES[key.kind],
                "connamespace": table.schema,
                "conkey": _numbers(table, key) or UNKNOWN,
                "confrelid": _oid(key.references) if key.references else "-",
            }


def _indexes(table: TableBuilder) -> Iterator[Row]:
    for key in table.keys:
        if key.indexed:
            yield {
                "indexname": key.name,
                "indexrelid": oid(table.schema, key.name),
                "indisprimary": key.kind is KeyKind.PRIMARY,
                "indisunique": key.identifies,
                "indisvalid": True,
                "indkey": _numbers(table, key),
            }


def _parents(table: TableBuilder) -> Iterator[Row]:
    return ({"inhparent": _oid(parent)} for parent in table.parents)


def _relations(database: PostgresState, wanted: Wanted) -> Iterator[Row]:
    name = wanted("relname") or _bare(wanted("oid"))

    def row(schema: str, relation: str, kind: str) -> Row:
        names: Row = {"oid": oid(schema, relation), "relname": relation, "relnamespace": schema}
        return {**names, "relkind": kind}

    for table in database.tables_named(name):
        yield {
            **row(table.schema, table.name, "p" if table.partitioned else "r"),
            "relispartition": any(parent.partitioned for parent in table.parents),
            "relreplident": (table.identity or Identity.DEFAULT)[0],
            "relpersistence": "u" if table.unlogged else "p",
            **existence(table),
        }
    for table in database.key_owners(name) if name else database.tables_named(None):
        yield from (row(table.schema, key.name, "i") for key in table.keys if key.indexed)
    for (schema, relation), view in database.views.items():
        if name in (None, relation):
            yield row(schema, relation, view.kind)


def _tables(database: PostgresState, wanted: Wanted) -> Iterator[Row]:
    for table in database.tables_named(wanted("tablename")):
        yield {"schemaname": table.schema, "tablename": table.name, **existence(table)}


def _schemas(database: PostgresState, _: Wanted) -> Iterator[Row]:
    names = sorted(database.schemas | {schema for schema, _ in database.tables})
    return ({"oid": name, "nspname": name, "schema_name": name} for name in names)


def _types(database: PostgresState, _: Wanted) -> Iterator[Row]:
    for (schema, name), builder in database.types.items():
        kind = builder.kind[0] if builder.kind else "d"
        yield {"oid": oid(schema, name), "typname": name, "typnamespace": schema, "typtype": kind}


def _labels(database: PostgresState, _: Wanted) -> Iterator[Row]:
    for place, builder in database.types.items():
        yield from ({"enumtypid": oid(*place), "enumlabel": label} for label in builder.members)


def _publications(database: PostgresState, _: Wanted) -> Iterator[Row]:
    for name, builder in database.publication_builders.items():
        yield {"oid": name, "pubname": name, "puballtables": builder.settings.all_tables}


def _published(database: PostgresState, wanted: Wanted) -> Iterator[Row]:
    for name, builder in database.publication_builders.items():
        for table in database.tables_named(wanted("tablename") or _bare(wanted("prrelid"))):
            settings = builder.settings
            if settings.all_tables or table in builder.members or table.schema in settings.schemas:
                names: Row = {"pubname": name, "schemaname": table.schema, "tablename": table.name}
                yield {**names, "prpubid": name, "prrelid": _oid(table)}


_OF_TABLES = {
    "pg_attribute": (_attributes, "attrelid"),
    "pg_constraint": (_constraints, "conrelid"),
    "pg_index": (_indexes, "indrelid"),
    "pg_indexes": (_indexes, "tablename"),
    "pg_inherits": (_parents, "inhrelid"),
}
_OTHERS: dict[str, Callable[[PostgresState, Wanted], Iterator[Row]]] = {
    "pg_class": _relations,
    "pg_tables": _tables,
    "pg_namespace": _schemas,
    "pg_type": _types,
    "pg_enum": _labels,
    "pg_publication": _publications,
    "pg_publication_tables": _published,
    "pg_publication_rel": _published,
}
