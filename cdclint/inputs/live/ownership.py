"""Which of a worker's connectors read the source database that was given."""

from collections.abc import Sequence

from cdclint.capture.kinds import default_database, source_dialect
from cdclint.model.config import Connector
from cdclint.model.settings import SqlInput
from cdclint.sinks.registry import DIALECT_ALIASES
from cdclint.sql.dialects import dialect_named
from cdclint.systems.session import Session

_Connectors = tuple[Connector, ...]

_PORTS = {"postgres": 5432, "mysql": 3306, "sqlserver": 1433}
_CURRENT = {"postgres": "SELECT pg_catalog.current_database()", "sqlserver": "SELECT DB_NAME()"}
_SLOTS = {
    "postgres": "SELECT slot_name FROM pg_replication_slots WHERE database = current_database()"
}


def by_database(
    connectors: _Connectors, source: Session | None, migrations: SqlInput | None
) -> tuple[_Connectors, _Connectors]:
    """Those that read it, and the others. A config's host is only compared, never dialled."""
    if not connectors:
        return (), ()
    if source is not None:
        ours = _on_server(_in_database(connectors, source), source)
    else:
        stated = migrations and migrations.dialect
        dialect = DIALECT_ALIASES.get(stated, stated) if stated else source_dialect(connectors[0])
        ours = [each for each in connectors if source_dialect(each) == dialect]
        # Nothing says which of several databases the migrations are for.
        if migrations and len({(_server(e), *_databases(e)) for e in ours}) > 1:
            ours = []
    return tuple(ours), tuple(each for each in connectors if each not in ours)


def _in_database(connectors: _Connectors, source: Session) -> list[Connector]:
    alike = [each for each in connectors if source_dialect(each) == source.dialect]
    if dialect_named(source.dialect).schemas_are_databases:
        visible = {str(name).lower() for (name,) in source.rows("SHOW DATABASES")}
        return [each for each in alike if (default_database(each) or "").lower() in ("", *visible)]
    fold = str.lower if dialect_named(source.dialect).ignores_case else str
    names = {"", fold(source.value(_CURRENT[source.dialect])), fold(source.address.database)}
    return [each for each in alike if not names.isdisjoint(map(fold, _databases(each)))]


def _databases(connector: Connector) -> list[str]:
    """One empty name where it states none, or a placeholder hides them."""
    for key in ("database.names", "database.dbname"):
        if (names := connector.items(key)) and not connector.options[key].unresolved:
            return names
    return [""]


def _on_server(connectors: list[Connector], source: Session) -> list[Connector]:
    """A worker often knows a server by another name, so hosts count only where they differ."""
    address = source.address
    port = str(address.port or _PORTS[source.dialect])
    if _one_server(connectors):
        return connectors
    query = _SLOTS.get(source.dialect)
    slots = [name for (name,) in source.rows(query)] if query else []
    for found in (
        [each for each in connectors if _server(each) == (address.host, port)],
        [each for each in connectors if each.text("slot.name", "debezium") in slots],
        [each for each in connectors if _server(each)[0] == address.host],
    ):
        if _one_server(found):
            return [each for each in connectors if _server(each) == _server(found[0])]
    return []


def _one_server(connectors: Sequence[Connector]) -> bool:
    return len(set(map(_server, connectors))) == 1


def _server(connector: Connector) -> tuple[str, str]:
    port = connector.text("database.port") or str(_PORTS.get(source_dialect(connector) or ""))
    return connector.text("database.hostname").lower(), port
