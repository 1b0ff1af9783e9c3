"""The status of Kafka Connect's connectors and tasks, and the offsets of its sources."""

import re
import time
from collections.abc import Mapping, Sequence
from typing import Any

from cdclint.inputs.live.health.inquiry import Inquiry
from cdclint.model.config import Connector
from cdclint.model.errors import InputError
from cdclint.model.health import ConnectorStatus, Offset, RunState

_SETTLING_WAITS = (1, 2)
_TRANSIENT = {"UNASSIGNED", "RESTARTING"}
_SETTLED = {"FAILED", "PAUSED", "STOPPED"}


def read_statuses(inquiry: Inquiry, connectors: Sequence[Connector]) -> tuple[ConnectorStatus, ...]:
    """A connector that is starting or moving between workers is given a moment to settle."""
    api, running = inquiry.systems.connect, (each for each in connectors if each.location.running)
    found = [_status(inquiry, each, api.status(each.name)) for each in running]
    for wait in _SETTLING_WAITS:
        unsettled = [index for index, each in enumerate(found) if _is_unsettled(each)]
        if unsettled:
            time.sleep(wait)
        for index in unsettled:
            connector = found[index].connector
            if reply := api.get("connectors", connector.name, "status", optional=True):
                found[index] = _status(inquiry, connector, reply)
    for each in found:
        if not each.states:
            reason = f"The worker gives no status for {each.connector.name}, so it may not run."
            inquiry.note(each.connector.location, reason)
    return tuple(each for each in found if each.states)


def _status(inquiry: Inquiry, connector: Connector, reply: object) -> ConnectorStatus:
    own, tasks = _object(_object(reply).get("connector")), _objects(_object(reply).get("tasks"))
    parts = [(None, own), *((task.get("id", index), task) for index, task in enumerate(tasks))]
    states = (
        RunState(task, str(part.get("state")), inquiry.root_cause(str(part.get("trace") or "")))
        for task, part in parts
    )
    return ConnectorStatus(connector, tuple(states) if "state" in own else ())


def _is_unsettled(status: ConnectorStatus) -> bool:
    states = {each.state for each in status.states}
    return not states & _SETTLED and (len(status.states) == 1 or bool(states & _TRANSIENT))


def read_offset(inquiry: Inquiry, connector: Connector) -> Offset | None:
    if not connector.location.running:
        return None
    api, database = inquiry.systems.connect, inquiry.systems.source.address.database
    cause, fix = "the worker does not serve it", "upgrade the workers to Kafka 3.5 or later"
    try:
        reply = _object(api.get("connectors", connector.name, "offsets", optional=True))
    except InputError as error:
        reply, cause, fix = {}, str(error), "let this user GET /connectors/NAME/offsets"
    if "offsets" not in reply:
        reason = f"The offset of {connector.name} is not checked against the source's log: {cause}."
        inquiry.note(connector.location, reason, fix)
        return None
    # Offsets that were stored under an earlier prefix stay, and the connector ignores them.
    prefix = connector.topic_prefix
    for each in _objects(reply["offsets"]):
        partition = _object(each.get("partition"))
        # SQL Server's connector has an offset for each of its databases.
        in_database = str(partition.get("database", database)).lower() == database.lower()
        if in_database and ("${" in prefix or partition.get("server", prefix) == prefix):
            return _position(_object(each.get("offset")))
    return Offset()


def _position(offset: Mapping[str, Any]) -> Offset:
    in_snapshot = str(offset.get("snapshot")).lower() in ("true", "initial")
    if in_snapshot and not (offset.get("snapshot_completed") or offset.get("last_snapshot_record")):
        return Offset()  # A snapshot that was cut short begins again.
    lsns = (str(offset.get(key)) for key in ("lsn", "lsn_proc", "lsn_commit"))
    lsn = max((int(each) for each in lsns if each.isdecimal()), default=0)
    if re.fullmatch("[0-9a-f]{8}:[0-9a-f]{8}:[0-9a-f]{4}", commit := str(offset.get("commit_lsn"))):
        lsn = int(commit.replace(":", ""), 16)
    return Offset(lsn, str(offset.get("file") or ""), str(offset.get("gtids") or ""))


def _object(value: object) -> Mapping[str, Any]:
    return value if isinstance(value, dict) else {}


def _objects(value: object) -> list[Mapping[str, Any]]:
    return list(map(_object, value)) if isinstance(value, list) else []
