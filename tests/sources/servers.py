"""An empty database on a real server, which runs statements and lists its catalog."""

from contextlib import contextmanager

from tests.sources.replaying import DATABASE, line, listed

_PG_NAME = "(SELECT nspname || '.' || relname FROM pg_class r JOIN pg_namespace n ON n.oid = relnamespace WHERE r.oid = {})"  # noqa: E501
_PG_COLUMNS_OF = """ARRAY(SELECT attname::text FROM unnest({}) WITH ORDINALITY k(number, place)
    JOIN pg_attribute ON attrelid = {} AND attnum = number ORDER BY place)"""
_PG_TABLES = f"""
SELECT {_PG_NAME.format("c.oid")}, oid, relkind = 'p', relpersistence = 'u', relreplident,
    ARRAY(SELECT {_PG_NAME.format("inhparent")} FROM pg_inherits WHERE inhrelid = c.oid
          ORDER BY inhseqno)
FROM pg_class c WHERE relkind IN ('r', 'p') AND relpersistence <> 't' AND oid >= 16384"""
_PG_COLUMNS = """
SELECT attname, format_type(atttypid, atttypmod), attnotnull, atthasdef, attgenerated,
    ARRAY(SELECT enumlabel::text FROM pg_enum WHERE enumtypid IN (t.oid, typelem, typbasetype)
          ORDER BY enumsortorder)
FROM pg_attribute JOIN pg_type t ON t.oid = atttypid
WHERE attrelid = %s AND attnum > 0 AND NOT attisdropped ORDER BY attnum"""
_PG_KEYS = f"""
SELECT relname, {_PG_COLUMNS_OF.format("indkey[:indnkeyatts - 1]", "indrelid")},
    indisprimary, indimmediate, indpred IS NOT NULL, indisreplident
FROM pg_index JOIN pg_class c ON c.oid = indexrelid
WHERE indrelid = %s AND indisunique AND indexprs IS NULL ORDER BY NOT indisprimary, relname"""
_PG_PUBLICATIONS = """
SELECT pubname, oid, pubdelete, pubinsert, pubtruncate, pubupdate, puballtables, pubviaroot,
    ARRAY(SELECT pnnspid::regnamespace::text FROM pg_publication_namespace WHERE pnpubid = p.oid)
FROM pg_publication p ORDER BY 1"""
_PG_MEMBERS = f"""
SELECT {_PG_NAME.format("prrelid")}, {_PG_COLUMNS_OF.format("prattrs", "prrelid")},
    prqual IS NOT NULL
FROM pg_publication_rel WHERE prpubid = %s ORDER BY 1"""
_IDENTITIES = {"f": "full", "n": "nothing", "i": "index"}

_MYSQL_TABLES = """
SELECT table_schema, table_name FROM information_schema.tables
WHERE table_schema LIKE 'shop%' AND table_type = 'BASE TABLE'"""
_MYSQL_COLUMNS = """
SELECT column_name, column_type, is_nullable, column_default, extra FROM information_schema.columns
WHERE table_schema = %s AND table_name = %s ORDER BY ordinal_position"""
_MYSQL_KEYS = """
SELECT index_name, GROUP_CONCAT(column_name ORDER BY seq_in_index SEPARATOR ', ')
FROM information_schema.statistics WHERE table_schema = %s AND table_name = %s AND NOT non_unique
GROUP BY index_name HAVING COUNT(column_name) = COUNT(*)"""


class _Scratch:
    def __init__(self, connection):
        self._connection = connection
        self.Error = connection.Error

    def run(self, sql, *parameters):
        with self._connection.cursor() as cursor:
            cursor.execute(sql, parameters or None)
            rows = cursor.fetchall() if cursor.description else []
            while cursor.nextset():
                pass
            return rows


class _Postgres(_Scratch):
    def lines(self):
        self.run("RESET search_path")
        lines = [each for table in sorted(self.run(_PG_TABLES)) for each in self._table(*table)]
        for name, oid, *published, everything, via_root, schemas in self.run(_PG_PUBLICATIONS):
            names = zip(("delete", "insert", "truncate", "update"), published, strict=True)
            options = everything and "all tables", via_root and "via root"
            operations = listed(operation for operation, on in names if on)
            lines.append(
                line("publication", name, operations, *options, schemas and listed(sorted(schemas)))
            )
            for table, columns, filtered in self.run(_PG_MEMBERS, oid):
                lines.append(
                    "  " + line(table, columns and listed(sorted(columns)), filtered and "filtered")
                )
        return lines

    def _table(self, name, oid, partitioned, unlogged, identity, parents):
        kinds = partitioned and "partitioned", unlogged and "unlogged"
        yield line(name, *kinds, parents and f"under {listed(parents)}")
        for column, type_, not_null, default, generated, labels in self.run(_PG_COLUMNS, oid):
            source = {"s": "stored", "v": "virtual"}.get(generated, default and "default")
            yield "  " + line(
                column, type_, labels and listed(labels), not_null and "not null", source
            )
        identifying = None
        for key, columns, primary, immediate, partial, identifies in self.run(_PG_KEYS, oid):
            identifying = listed(columns) if identifies else identifying
            if primary:
                yield "  " + line("primary key", listed(columns), not immediate and "deferrable")
            else:
                yield "  " + line("unique", key, listed(columns), partial and "partial")
        if identity in _IDENTITIES:
            yield "  " + line("identity", _IDENTITIES[identity], identifying)


class _Mysql(_Scratch):
    def lines(self):
        return [each for table in sorted(self.run(_MYSQL_TABLES)) for each in self._table(*table)]

    def _table(self, *table):
        yield ".".join(table)
        for column, type_, nullable, default, extra in self.run(_MYSQL_COLUMNS, *table):
            generated = " GENERATED" in extra and extra.split()[0].lower()
            source = generated or (default is not None and "default")
            yield "  " + line(column, type_, nullable == "NO" and "not null", source)
        keys = dict(self.run(_MYSQL_KEYS, *table))
        if "PRIMARY" in keys:
            yield f"  primary key ({keys.pop('PRIMARY')})"
        yield from (f"  unique {name} ({columns})" for name, columns in sorted(keys.items()))


@contextmanager
def scratch_database(server, dialect):
    kind = _Mysql if dialect == "mysql" else _Postgres
    with server.connect() as connection:
        for name in (DATABASE, f"{DATABASE}_archive"):
            kind(connection).run(f"DROP DATABASE IF EXISTS {name}")
    server.create_database(DATABASE)
    with server.connect(DATABASE) as connection:
        yield kind(connection)
