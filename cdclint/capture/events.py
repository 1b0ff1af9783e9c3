"""The events that a connector's options suppress, as `skipped.operations` does."""

from cdclint.capture.lists.name_list import NameList
from cdclint.capture.options import SourceOptions
from cdclint.capture.source_connector import CHANGES
from cdclint.model.catalog import Table
from cdclint.model.config import SNAPSHOTS_WITHOUT_ROWS
from cdclint.model.message import Event, Step
from cdclint.model.record import replace

OPERATIONS = {Event.SNAPSHOT: "r", Event.INSERT: "c", Event.UPDATE: "u", Event.DELETE: "d"}

_MODE = "snapshot.mode"
_SKIPPED = "skipped.operations"


class Events:
    def __init__(self, options: SourceOptions) -> None:
        self._options = options
        self._lost = _skipped(options) | _outside_the_mode(options)
        if options.mode("tombstones.on.delete") == "false":
            fix = "set tombstones.on.delete=true on the source connector"
            self._lost[Event.TOMBSTONE] = options.step("tombstones.on.delete", "is false", fix)
        self._snapshotted = NameList.in_use(options, "snapshot.include.collection.list")

    def lost(self, table: Table) -> dict[Event, Step]:
        lost, listed = dict(self._lost), self._snapshotted
        if listed is not None and listed.matches(table.full_name) is False:
            effect, fix = "does not match it", f"add {table.full_name} to it"
            lost.setdefault(Event.SNAPSHOT, self._options.step(listed.key, effect, fix))
        return lost


def _skipped(options: SourceOptions) -> dict[Event, Step]:
    text = options.text(_SKIPPED, "none")
    if text is None or text == "none":
        return {}
    codes = {code.strip() for code in text.rstrip(",").split(",")}
    if not codes <= {*OPERATIONS.values(), "t"}:
        fix = "list some of c, u, d and t, in lower case, or write none alone"
        options.refuse_value(_SKIPPED, text, fix)
        return {}
    return {
        event: options.step(_SKIPPED, f"skips every {event}", f"remove {code} from {_SKIPPED}")
        for event in CHANGES
        if (code := OPERATIONS[event]) in codes
    }


def _outside_the_mode(options: SourceOptions) -> dict[Event, Step]:
    mode = options.mode(_MODE)
    snapshots, streams = mode not in SNAPSHOTS_WITHOUT_ROWS, mode != "initial_only"
    if mode == "configuration_based":
        snapshots = options.text(f"{_MODE}.configuration.based.snapshot.data") not in ("", "false")
        streams = options.text(f"{_MODE}.configuration.based.start.stream") not in ("", "false")
    lost, fix = {}, f"set {_MODE} to initial"
    if not snapshots:
        lost[Event.SNAPSHOT] = options.step(_MODE, f"is {mode}, which reads no existing rows", fix)
    if not streams:
        step = options.step(_MODE, f"is {mode}, so nothing streams", fix)
        lost |= dict.fromkeys(CHANGES, replace(step, chosen=True))
    return lost
