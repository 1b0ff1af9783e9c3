"""Tells from `connector.class` which database a source connector reads."""

import re
from importlib import import_module

from cdclint.capture.options import SourceOptions
from cdclint.capture.releases import spellings
from cdclint.capture.source_connector import SourceConnector
from cdclint.connect.patterns import split_list
from cdclint.model.config import Connector
from cdclint.model.errors import InputError

# By a word that any spelling of the connector's class contains.
_DIALECTS = {
    "postgres": "postgres",
    "mysql": "mysql",
    "mariadb": "mysql",
    "sqlserver": "sqlserver",
    "oracleconnector": "oracle",
}
_CLASSES = {"postgres": "Postgres", "mysql": "MySql", "sqlserver": "SqlServer", "oracle": "Oracle"}


class _ByDialect(dict[str, type[SourceConnector]]):
    """Imports a connector's package when it is first asked for."""

    def __missing__(self, dialect: str) -> type[SourceConnector]:
        self[dialect] = getattr(import_module(f"cdclint.capture.{dialect}"), _CLASSES[dialect])
        return self[dialect]


SOURCE_CONNECTORS = _ByDialect()

_UNSUPPORTED = (
    "Db2", "MongoDB", "Cassandra", "Vitess", "Spanner", "Informix",
    "CockroachDB", "Ingres", "IBM i", "AS400", "YugabyteDB",
)  # fmt: skip
_LITERAL = re.compile(r"\^?([\w#-]+)\$?")
_LITERAL_PREFIX = re.compile(r"\^?([\w#-]+)(?:\\\.|\[\.\]|\.(?![*+?])|\.\*$)")


def source_dialect(connector: Connector) -> str:
    """The dialect of the database that `connector` reads. Raises InputError if it has none."""
    name = connector.class_name.lower()
    supported = (
        "cdclint reads Debezium's Postgres, MySQL, MariaDB, SQL Server and Oracle connectors"
    )
    for product in _UNSUPPORTED:
        if product.lower().replace(" ", "") in name:
            raise InputError.at(connector.location, f"{product} is not supported; {supported}")
    for word, dialect in _DIALECTS.items():
        if word in name:
            return dialect
    option = connector.options.get("connector.class")
    if option is None or option.unresolved is not None:
        return _dialect_by_options(connector)
    raise InputError.at(connector.location, f"{connector.class_name} is not supported; {supported}")


def refuse_misspelt_class(options: SourceOptions, connector_type: type[SourceConnector]) -> None:
    written = options.connector.class_name
    # Confluent's own builds lie under `v2`.
    if re.fullmatch(r"io\.debezium\.connector\.(?!v2\.)[\w.]+", written):
        for word, right in connector_type.classes.items():
            if word in written.lower() and written not in connector_type.classes.values():
                problem = f"Debezium has no class {written}."
                options.refuse("connector.class", problem, f"set connector.class to {right}")


def _dialect_by_options(connector: Connector) -> str:
    telling = {"database.server.id": "mysql", "database.names": "sqlserver"}
    return next((telling[key] for key in telling if key in connector.options), "postgres")


def default_database(connector: Connector) -> str | None:
    """The one MySQL database or Oracle user that the include lists name."""
    kind = SOURCE_CONNECTORS[source_dialect(connector)]
    if kind.level != "database" and not kind.schemas_are_users:
        return None
    for level, form in ((kind.level, _LITERAL.fullmatch), ("table", _LITERAL_PREFIX.match)):
        for key in spellings(f"{level}.include.list"):
            matches = (form(entry) for entry in split_list(connector.text(key)))
            names = {match[1] if match else None for match in matches}
            if len(names) == 1 and (name := names.pop()):
                return name
    return None
