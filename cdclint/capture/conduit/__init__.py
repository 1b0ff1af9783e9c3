"""Conduit's Postgres and MySQL sources: from a pipeline, the records that a destination gets."""

import re

from cdclint.capture.conduit.formats import delivered
from cdclint.capture.conduit.mysql import ConduitMySql
from cdclint.capture.conduit.postgres import ConduitPostgres
from cdclint.capture.conduit.processors import processed
from cdclint.capture.conduit.source import ConduitSource
from cdclint.capture.options import SourceOptions
from cdclint.model.capture import Capture
from cdclint.model.catalog import Catalog
from cdclint.model.config import Connector
from cdclint.model.errors import InputError
from cdclint.model.version import Version

_SOURCES: dict[str, type[ConduitSource]] = {"postgres": ConduitPostgres, "mysql": ConduitMySql}


def source_dialect(connector: Connector) -> str:
    plugin = connector.class_name.removeprefix("Conduit").removesuffix("Source").lower()
    if plugin not in _SOURCES:
        cause = f"Conduit's {plugin} source is not supported; cdclint reads its postgres and mysql"
        raise InputError.at(connector.location, f"{cause} sources")
    return plugin


def default_database(connector: Connector) -> str | None:
    """No record names the MySQL database, so any name serves where a placeholder hides it."""
    if source_dialect(connector) != "mysql":
        return None
    named = re.fullmatch(r".*[)@]/(\w+)(\?.*)?", connector.text("dsn"))
    return named[1] if named else "source"


def capture(
    catalog: Catalog, connector: Connector, worker: Connector | None, version: Version
) -> Capture:
    options = SourceOptions(connector, version, {})
    source = _SOURCES[source_dialect(connector)](options, catalog, default_database(connector))
    streams = [processed(options, source.stream(table)) for table in catalog.tables.values()]
    streams = [delivered(options, each) for each in streams]
    return Capture(
        connector,
        "",
        tuple(streams),
        tuple(dict.fromkeys(options.faults)),
        tuple(options.unknowns),
    )
