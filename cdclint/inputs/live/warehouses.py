"""A running warehouse's tables and views, through the readers of its DDL."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence

from cdclint.inputs.live.catalogs import read_catalog
from cdclint.model.config import Connector
from cdclint.model.files import SourceFile
from cdclint.model.version import Version
from cdclint.model.warehouse import Warehouse
from cdclint.sources.layouts import History
from cdclint.systems.session import Session
from cdclint.warehouses.registry import Ddl, read_warehouse
from cdclint.warehouses.relational import warehouse_of

# A view is listed after the tables, as it would be created. It keeps its rows in an `.inner` table.
_CLICKHOUSE = """
    SELECT database, name, create_table_query FROM system.tables
    WHERE lower(database) NOT IN ('system', 'information_schema') AND NOT is_temporary
        AND NOT startsWith(name, '.inner') AND NOT startsWith(name, '.tmp')
        AND create_table_query != ''
    ORDER BY endsWith(engine, 'View'), database, name"""
_QUALIFIER = re.compile(r"(?:`([^`]+)`|\b(\w+))\.[`\w]")
# The server lists the columns of a view that has a target, though they decide nothing.
_VIEW_COLUMNS = re.compile(
    r"\A(CREATE MATERIALIZED VIEW \S+ TO \S+) \(`.*?\)(?= (?:DEFINER|SQL SECURITY|AS [SW(]))"
)
_TARGET = re.compile(r"CREATE MATERIALIZED VIEW \S+ TO ((\w+)\.\w+) ")
_BIGQUERY = """
    SELECT table_schema, table_name, ddl FROM {}.INFORMATION_SCHEMA.TABLES
    ORDER BY table_type != 'BASE TABLE', creation_time"""


def read_running_warehouse(
    session: Session, declared: Warehouse | None, sinks: Sequence[Connector]
) -> Warehouse:
    """The database that the address names, with those of the files and sinks; or else every one."""
    address = session.address
    own = address.options.get("database") if address.scheme == "chdb" else address.database
    tables = declared.tables if declared else ()
    named = (each.qualifiers[-1] for each in tables if each.qualifiers)
    databases = sorted({own, *named}) if own else []
    readers: dict[str, Callable[[], Warehouse]] = {
        "clickhouse": lambda: _clickhouse(session, databases, sinks),
        "snowflake": lambda: _replayed(session, _snowflake(session)),
        "bigquery": lambda: _replayed(session, _bigquery(session)),
    }
    if read := readers.get(session.dialect):
        return read()
    return warehouse_of(session.dialect, [read_catalog(session, databases)])


def _clickhouse(session: Session, databases: list[str], sinks: Sequence[Connector]) -> Warehouse:
    # A sink that names no database may choose one for each topic.
    written = [each.text("database") for each in sinks]
    databases = [*databases, *written] if databases and all(written) else []
    version = Version.parse(session.value("SELECT version()"))
    return _replayed(session, _clickhouse_objects(session, databases), version)


def _clickhouse_objects(session: Session, databases: Collection[str]) -> dict[str, str]:
    rows = list(session.rows(_CLICKHOUSE))
    known = {database for database, _, _ in rows}
    wanted = set(databases) or known
    # A view ties together the databases that it reads and fills, wherever it lies itself.
    ties = {
        frozenset(known & {quoted or plain for quoted, plain in _QUALIFIER.findall(ddl)})
        for _, _, ddl in (rows if known - wanted else ())
        if ddl.startswith("CREATE MATERIALIZED VIEW")
    }
    while tied := [each for each in ties if each & wanted and each - wanted]:
        wanted = wanted.union(*tied)
    found = {
        f"{database}.{name}": _VIEW_COLUMNS.sub(r"\1", ddl)
        for database, name, ddl in rows
        if database in wanted
    }
    # Files may lack a view's target, but a server that lacks it has dropped it.
    targets = (match for ddl in found.values() if (match := _TARGET.match(ddl)))
    gone = {each[1] for each in targets if each[1] not in found and each[2] in wanted}
    drop = "CREATE TABLE {0} (id Int8) ENGINE = Null; DROP TABLE {0}"
    return found | {name: drop.format(name) for name in sorted(gone)}


def _snowflake(session: Session) -> dict[str, str]:
    parts = session.address.database.split("/")
    kind, name = "SCHEMA" if len(parts) > 1 else "DATABASE", ".".join(parts)
    return {name: session.value("SELECT GET_DDL(%s, %s, TRUE)", (kind, name))}


def _bigquery(session: Session) -> dict[str, str]:
    address = session.address
    places = [f"{address.host}.{dataset}" for dataset in address.database.split(",")]
    if not all(re.fullmatch(r"[\w.:-]+", place) for place in places):
        raise address.error("a project's or dataset's name holds a sign that BigQuery refuses")
    rows = (row for place in places for row in session.rows(_BIGQUERY.format(f"`{place}`")))
    return {f"{dataset}.{name}": ddl for dataset, name, ddl in rows if ddl}


def _replayed(
    session: Session, statements: Mapping[str, str], version: Version | None = None
) -> Warehouse:
    scripts = (SourceFile(str(session.address.at(name)), ddl) for name, ddl in statements.items())
    history = History(tuple(scripts))
    return read_warehouse(Ddl(session.dialect, ("",), lambda *_: history, {}, version))
