"""Conduit's Postgres and MySQL sources: from a pipeline, the records that a destination gets."""

import re

from cdclint.capture.conduit.formats import delivered
from cdclint.capture.conduit.mysql import ConduitMySql
from cdclint.capture.conduit.postgres import ConduitPostgres
from cdclint.capture.conduit.processors import processed
from cdclint.capture.conduit.source import ConduitSource
from cdclint.capture.options import SourceOptions
from cdclint.connect.transformed import Transformed
from cdclint.model import advice
from cdclint.model.capture import Capture
from cdclint.model.catalog import Catalog
from cdclint.model.config import Connector
from cdclint.model.errors import InputError
from cdclint.model.version import Version

_SOURCES: dict[str, type[ConduitSource]] = {"postgres": ConduitPostgres, "mysql": ConduitMySql}
_IS_DELETE = "operation is 'delete' (op is 'd' in debezium/json)"

FIXES = {
    advice.DECIMAL_MODE: "keep it as text, and convert it where it is read",
    advice.FLAG_DELETES: f"remove it, and test whether {_IS_DELETE}",
    advice.ADD_FIELDS: "remove it, or read one of the fields that `cdclint topics` lists",
    advice.ON_BOTH_CONVERTERS: "set sdk.record.format to debezium/json",
}
PHRASES = {
    advice.OP_IS_DELETE: _IS_DELETE,
    advice.HEARTBEAT: "up a job",
    advice.SLOT_NAME: "logrepl.slotName",
    **dict.fromkeys(
        (advice.OR_DELETED_FLAG, advice.OR_SCHEMAS_AT_SOURCE, advice.OR_THE_PLUGIN), ""
    ),
}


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
    return options.capture("", Transformed(tuple(delivered(options, each) for each in streams)))
