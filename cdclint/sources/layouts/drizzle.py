"""Drizzle, whose journal lists the migrations."""

import json

from cdclint.model.errors import InputError
from cdclint.sources.layouts.plan import Folder, MigrationPlan, PlannedMigration
from cdclint.sources.layouts.sections import at_breakpoints

_JOURNAL = "meta/_journal.json"


def drizzle(folder: Folder) -> MigrationPlan | None:
    """The journal alone sets the order, so the numbers in the names mean nothing."""
    if _JOURNAL not in folder.names:
        return None
    journal = folder.read(_JOURNAL)
    try:
        names = [f"{entry['tag']}.sql" for entry in json.loads(journal.text)["entries"]]
    except (ValueError, KeyError, TypeError, RecursionError):
        cause = "this is not a Drizzle journal: JSON whose entries each have a tag"
        raise InputError.at(journal.path, cause) from None
    steps, others = list(map(PlannedMigration, names)), sorted({*folder.own_sql} - {*names})
    return MigrationPlan("Drizzle", steps, others, forward_part=at_breakpoints)
