"""What can be asked of a database on behalf of Conduit's sources."""

from collections.abc import Iterator

from cdclint.capture.kinds import source_dialect
from cdclint.inputs.live.health.inquiry import Inquiry
from cdclint.model.config import Option
from cdclint.model.health import SourceProgress
from cdclint.model.record import replace


def slot_readers(inquiry: Inquiry) -> Iterator[SourceProgress]:
    """Each of Conduit's Postgres sources, with its slot under Debezium's option names."""
    sources = inquiry.state.connectors.sources
    for each in {each.name: each for each in sources if each.is_conduit}.values():
        unchecked = "binlog and grants"
        if source_dialect(each) == "postgres":
            slot = each.options.get("logrepl.slotName", Option("conduitslot", each.location, ""))
            options = {"slot.name": slot, "plugin.name": Option("pgoutput", each.location, "")}
            yield SourceProgress(replace(each, options={**each.options, **options}))
            unchecked = "grants"
        inquiry.note(each.location, f"The {unchecked} of {each.name} are not checked.")
