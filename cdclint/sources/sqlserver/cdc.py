"""The procedures that turn change data capture on and off."""

from collections.abc import Mapping

from cdclint.model.catalog import CaptureInstance
from cdclint.model.location import Location
from cdclint.model.record import replace
from cdclint.model.unknown import Unknown
from cdclint.sources.sqlserver.objects import name_in
from cdclint.sources.sqlserver.state import SqlServerState
from cdclint.sources.state.tables import Name
from cdclint.sources.state.values import Value, as_text, is_known, shown

_MOST_INSTANCES = 2


def enable_database(database: SqlServerState, _: Mapping[str, Value], at: Location) -> None:
    database.cdc = replace(database.cdc, disabled_at=None)


def disable_database(database: SqlServerState, _: Mapping[str, Value], at: Location) -> None:
    for table in database.tables_named(None):
        table.capture_instances = []
    if database.unknown is None:
        database.cdc = replace(database.cdc, disabled_at=at)


def enable_table(database: SqlServerState, arguments: Mapping[str, Value], at: Location) -> None:
    name = _source(arguments)
    if not all(part and is_known(part) for part in name):
        _forget(database)
    elif table := database.altered(name, at):
        instance = shown(as_text(arguments.get("capture_instance"))) or "_".join(name)
        taken = [each.name.lower() for each in table.capture_instances]
        if instance.lower() in taken or len(taken) == _MOST_INSTANCES:
            reason = (
                f"SQL Server refuses this call if it is reached: {table.qualified_name} already has"
                f" {' and '.join(each.name for each in table.capture_instances)}. A table takes two"
                " capture instances at most, each with its own name, so none is added here."
            )
            fix = "give a new @capture_instance, and first disable the older of two"
            return database.note(Unknown(at, reason, fix, table.qualified_name))
        listed = as_text(arguments.get("captured_column_list"))
        kept = {name_in(each)[-1].lower() for each in listed.split(",")}
        columns = table.columns.values() if listed and is_known(listed) else ()
        unlisted = frozenset(each.name for each in columns if each.name.lower() not in kept)
        role = shown(as_text(arguments.get("role_name")))
        table.capture_instances.append(CaptureInstance(instance, at, role, unlisted))
        database.cdc = replace(database.cdc, enables_tables=True, disabled_at=None)
    return None


def disable_table(database: SqlServerState, arguments: Mapping[str, Value], at: Location) -> None:
    instance = as_text(arguments.get("capture_instance")).lower()
    if not all(map(is_known, _source(arguments))):
        _forget(database)
    elif table := database.find(_source(arguments)):
        every = instance == "all" or not is_known(instance)
        kept = [each for each in table.capture_instances if each.name.lower() != instance]
        # An instance that no migration made may have a second beside it.
        if database.unknown is None and (instance == "all" or kept != table.capture_instances):
            table.cdc_disabled_at = at
        table.capture_instances = [] if every else kept


def _forget(database: SqlServerState) -> None:
    """A call for a table that is chosen at run time may have changed any table's instances."""
    database.cdc = replace(database.cdc, open=True)
    for table in database.tables_named(None):
        table.capture_instances, table.cdc_disabled_at = [], None


def _source(arguments: Mapping[str, Value]) -> Name:
    return as_text(arguments.get("source_schema")), as_text(arguments.get("source_name"))
