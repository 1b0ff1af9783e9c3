"""`sp_rename`, which renames tables, columns, keys and modules."""

from collections.abc import Mapping

from cdclint.model.location import Location
from cdclint.sources.sqlserver.objects import name_in
from cdclint.sources.sqlserver.state import SqlServerState
from cdclint.sources.state.values import Value, as_text


def rename(database: SqlServerState, arguments: Mapping[str, Value], at: Location) -> None:
    """The new name is taken as it stands, with any brackets or dots."""
    name, new = name_in(arguments.get("objname")), as_text(arguments.get("newname"))
    kind = as_text(arguments.get("objtype")).upper()
    owner = database.find(name[:-1]) if name[:-1] and kind != "OBJECT" else None
    if kind in ("", "OBJECT") and (table := database.find(name)):
        database.move(table, (table.schema, new), at)
    elif kind == "COLUMN" or (not kind and owner and owner.column(name[-1])):
        table = database.altered(name[:-1], at) if name[:-1] else None
        column = table and database.column(table, name[-1], at)
        if table and column and table.column(new) in (None, column):
            database.rename_column(table, column, new, at)
            table.arrange(table.columns.values())
            database.leave_uncaptured(table, new)
    elif module := database.modules.pop(database.id_of(database.home(name)), None):
        database.modules[database.id_of((database.home(name)[0], new))] = module
    else:
        for table in [owner] if owner else database.key_owners(name[-1]):
            for key in table.named_keys(name[-1]):
                database.name_key(table, key, new)
