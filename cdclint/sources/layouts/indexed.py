"""Layouts in which one file lists the migrations."""

import json
import re

from cdclint.model.errors import InputError
from cdclint.sources.layouts.plan import Folder, MigrationPlan, PlannedMigration

_JOURNAL = "meta/_journal.json"
_SQITCH_PLAN = "sqitch.plan"
_SQITCH_ENTRY = re.compile(r"^[ \t]*\+?(@?[^\s%#:@\[-][^\s:@\[]*)", re.MULTILINE)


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
    return MigrationPlan(
        "Drizzle", [PlannedMigration(name) for name in names], sorted({*folder.own_sql} - {*names})
    )


def sqitch(folder: Folder) -> MigrationPlan | None:
    if _SQITCH_PLAN not in folder.names:
        return None
    steps: list[PlannedMigration] = []
    present, tag = set(folder.names), ""
    # The earlier script of a reworked change is named after the tag that follows it.
    for entry in reversed(_SQITCH_ENTRY.findall(folder.read(_SQITCH_PLAN).text)):
        if entry.startswith("@"):
            tag = entry
        else:
            reworked = f"deploy/{entry}{tag}.sql"
            steps.append(
                PlannedMigration(reworked if reworked in present else f"deploy/{entry}.sql")
            )
    return MigrationPlan("Sqitch", steps[::-1])
