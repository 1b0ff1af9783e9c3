"""A running Postgres database's catalog, from `pg_catalog`, which every role may read."""

from collections.abc import Iterator
from functools import cache

from cdclint.inputs.live.fragments import cursor_over, default_of
from cdclint.model.catalog import (
    AutoIncrement,
    Catalog,
    Column,
    ColumnType,
    Generated,
    Identity,
    Publication,
    PublishedTable,
    ReplicaIdentity,
    Table,
    TypeKind,
    UniqueKey,
)
from cdclint.model.location import Location
from cdclint.sources.postgres import open_database
from cdclint.sources.postgres.state import TypeBuilder, TypeUse
from cdclint.sources.state.tables import resolved
from cdclint.sql.dialects import POSTGRES
from cdclint.systems.session import Row, Session, by_first_column

_USERS_OWN = "n.nspname <> 'information_schema' AND n.nspname !~ '^pg_'"
_RELATIONS = f"""
    SELECT c.*, n.nspname, n.nspname || '.' || c.relname AS name
    FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
    WHERE c.relkind IN ('r', 'p') AND {_USERS_OWN} AND c.oid NOT IN (
        SELECT objid FROM pg_catalog.pg_depend
        WHERE classid = 'pg_catalog.pg_class'::regclass AND deptype = 'e')"""
_TABLES = f"""
    SELECT t.oid, t.nspname, t.relname, t.relreplident::text, t.relkind = 'p', t.relispartition,
        t.relpersistence = 'u',
        ARRAY(SELECT inhparent FROM pg_catalog.pg_inherits WHERE inhrelid = t.oid ORDER BY inhseqno)
    FROM ({_RELATIONS}) t ORDER BY t.oid"""
# Given no table, pg_get_expr takes no lock, so a running migration does not hold this up.
_COLUMNS = f"""
    SELECT a.attrelid, a.attnum, a.attname, a.atttypid,
        pg_catalog.format_type(a.atttypid, a.atttypmod), a.attndims, a.attnotnull,
        a.attgenerated::text, a.attidentity::text,
        CASE WHEN a.attgenerated = '' THEN pg_catalog.pg_get_expr(d.adbin, 0) END
    FROM pg_catalog.pg_attribute a JOIN ({_RELATIONS}) t ON t.oid = a.attrelid
    LEFT JOIN pg_catalog.pg_attrdef d ON d.adrelid = a.attrelid AND d.adnum = a.attnum
    WHERE a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attrelid, a.attnum"""
_TYPES = f"""
    SELECT t.oid, t.typarray, n.nspname, t.typname, t.typtype::text, t.typbasetype,
        pg_catalog.format_type(t.typbasetype, t.typtypmod), t.typndims,
        ARRAY(SELECT enumlabel::text FROM pg_catalog.pg_enum
            WHERE enumtypid = t.oid ORDER BY enumsortorder)
    FROM pg_catalog.pg_type t JOIN pg_catalog.pg_namespace n ON n.oid = t.typnamespace
    WHERE t.typtype IN ('c', 'd', 'e', 'r') AND {_USERS_OWN}"""
_UNIQUE_INDEXES = """
    SELECT i.indrelid, c.relname, i.indkey::int2[], i.indnkeyatts, i.indisprimary, i.indimmediate,
        i.indpred IS NOT NULL, i.indisreplident
    FROM pg_catalog.pg_index i JOIN pg_catalog.pg_class c ON c.oid = i.indexrelid
    WHERE i.indisunique AND i.indexprs IS NULL AND (i.indisvalid OR c.relkind = 'I')
    ORDER BY i.indexrelid"""
# As JSON, since releases differ in their columns.
_PUBLICATIONS = "SELECT p.oid, pg_catalog.to_jsonb(p) FROM pg_catalog.pg_publication p ORDER BY 1"
_PUBLISHED_TABLES = "SELECT prpubid, prrelid, {} FROM pg_catalog.pg_publication_rel ORDER BY oid"
_PUBLISHED_SCHEMAS = """
    SELECT p.pnpubid, n.nspname FROM pg_catalog.pg_publication_namespace p
    JOIN pg_catalog.pg_namespace n ON n.oid = p.pnnspid ORDER BY p.oid"""

_FILTERS_SINCE = 150000
_OPERATIONS = ("insert", "update", "delete", "truncate")
_IDENTITIES = dict(zip("dfni", Identity, strict=True))
_GENERATED = {"s": Generated.STORED, "v": Generated.VIRTUAL}
_NUMBERED = {"a": AutoIncrement.ALWAYS, "d": AutoIncrement.BY_DEFAULT}
_KINDS = {"c": TypeKind.COMPOSITE, "e": TypeKind.ENUM, "r": TypeKind.RANGE}


def read_catalog(session: Session) -> Catalog:
    return _Reader(session).catalog()


class _Reader:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._type = cache(_Types(session).of)
        self._columns, self._indexes = self._grouped(_COLUMNS), self._grouped(_UNIQUE_INDEXES)
        # A table that was made between two queries has no columns here, and is left out.
        self._tables = {row[0]: row[1:] for row in session.rows(_TABLES) if row[0] in self._columns}
        self._names = {oid: f"{row[0]}.{row[1]}" for oid, row in self._tables.items()}

    def catalog(self) -> Catalog:
        tables = {name: self._table(oid) for oid, name in self._names.items()}
        return Catalog(POSTGRES.name, tables, {each.name: each for each in self._publications()})

    def _grouped(self, sql: str) -> dict[int, list[Row]]:
        return by_first_column(self._session.rows(sql))

    def _named(self, table: int, numbers: list[int]) -> tuple[str, ...]:
        names = {row[0]: row[1] for row in self._columns[table]}
        return tuple(names[number] for number in numbers if number in names)

    def _table(self, oid: int) -> Table:
        schema, name, mode, partitioned, is_partition, unlogged, parents = self._tables[oid]
        at = self._session.address.at(self._names[oid])
        parents = tuple(self._names[each] for each in parents if each in self._names)
        identity, unique_keys = ReplicaIdentity(_IDENTITIES[mode], at), []
        primary_key, deferrable = tuple[str, ...](), False
        for index, numbers, count, primary, immediate, partial, identifies in self._indexes[oid]:
            key, included = self._named(oid, numbers[:count]), self._named(oid, numbers[count:])
            if identifies:
                identity = ReplicaIdentity(Identity.INDEX, at, key)
            if primary:
                primary_key, deferrable = key, not immediate
            else:
                unique_keys.append(UniqueKey(index, key, at, partial, included))
        return Table(
            schema,
            name,
            tuple(self._column(row, at) for row in self._columns[oid]),
            at,
            primary_key,
            deferrable_key=deferrable,
            unique_keys=tuple(unique_keys),
            replica_identity=identity,
            partitioned=partitioned,
            partition_of=parents[0] if is_partition and parents else None,
            inherits=() if is_partition else parents,
            unlogged=unlogged,
        )

    def _column(self, row: Row, at: Location) -> Column:
        _, name, type_oid, sql, dimensions, required, generated, identity, default = row
        return Column(
            name,
            self._type(type_oid, sql, dimensions),
            not required,
            at,
            default and default_of(default, POSTGRES),
            _GENERATED.get(generated),
            auto_increment=_NUMBERED.get(identity),
        )

    def _publications(self) -> Iterator[Publication]:
        filters = int(self._session.value("SHOW server_version_num")) >= _FILTERS_SINCE
        details = "prattrs::int2[], prqual IS NOT NULL" if filters else "NULL, false"
        members = self._grouped(_PUBLISHED_TABLES.format(details))
        schemas = self._grouped(_PUBLISHED_SCHEMAS) if filters else {}
        for oid, row in list(self._session.rows(_PUBLICATIONS)):
            at = self._session.address.at(row["pubname"])
            tables = {
                self._names[table]: PublishedTable(at, kept and self._named(table, kept), filtered)
                for table, kept, filtered in members[oid]
                if table in self._names
            }
            yield Publication(
                row["pubname"],
                at,
                row["puballtables"],
                tuple(name for (name,) in schemas.get(oid, ())),
                tables,
                frozenset(each for each in _OPERATIONS if row[f"pub{each}"]),
                row.get("pubviaroot", False),
                row.get("pubgencols") == "s",
            )


class _Types:
    def __init__(self, session: Session) -> None:
        rows = list(session.rows(_TYPES))
        self._empty = open_database(None)
        self._defined = {row[0]: row[2:] for row in rows}
        self._elements = {row[1]: row[0] for row in rows}

    def of(self, oid: int, sql: str, dimensions: int) -> ColumnType | None:
        """`sql` is how the server prints the type, and `dimensions` what was declared."""
        element = self._elements.get(oid, oid)
        if element not in self._defined:
            brackets = "[]" * (dimensions - 1)
            return resolved(self._empty.read_type(cursor_over(sql + brackets, POSTGRES)))
        schema, name, kind, base_oid, base_sql, base_dimensions, labels = self._defined[element]
        base = self.of(base_oid, base_sql, base_dimensions) if base_oid else None
        builder = TypeBuilder(schema, name, _KINDS.get(kind), base, labels)
        return TypeUse(builder, 0 if element == oid else max(dimensions, 1)).resolve()
