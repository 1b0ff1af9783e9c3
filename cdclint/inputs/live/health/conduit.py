"""What can be asked of a database on behalf of Conduit's sources."""

from collections.abc import Sequence
from dataclasses import replace

from cdclint.capture.kinds import source_dialect
from cdclint.model.config import Connector, Option
from cdclint.model.health import SourceProgress
from cdclint.model.unknown import Unknown


def slot_readers(sources: Sequence[Connector], notes: list[Unknown]) -> list[SourceProgress]:
    """Each of Conduit's Postgres sources, with its slot under Debezium's option names."""
    found = []
    for each in {each.name: each for each in sources if each.is_conduit}.values():
        unchecked = "binlog and grants"
        if source_dialect(each) == "postgres":
            slot = each.options.get("logrepl.slotName", Option("conduitslot", each.location, ""))
            options = {"slot.name": slot, "plugin.name": Option("pgoutput", each.location, "")}
            found.append(SourceProgress(replace(each, options={**each.options, **options})))
            unchecked = "grants"
        notes.append(Unknown(each.location, f"The {unchecked} of {each.name} are not checked."))
    return found
