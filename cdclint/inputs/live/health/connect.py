"""The status of Kafka Connect's connectors and tasks, and the offsets of its sources."""

import re
import time
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from cdclint.inputs.live.health.passwords import Passwords
from cdclint.model.config import Connector
from cdclint.model.errors import InputError
from cdclint.model.health import ConnectorStatus, Offset, RunState, SourceProgress
from cdclint.model.unknown import Unknown

if TYPE_CHECKING:
    from cdclint.systems.kafka_connect import ConnectApi

_SETTLING_WAITS = (1, 2)
_TRANSIENT = {"UNASSIGNED", "RESTARTING"}
_SETTLED = {"FAILED", "PAUSED", "STOPPED"}


def read_statuses(
    api: "ConnectApi", connectors: Sequence[Connector], passwords: Passwords, notes: list[Unknown]
) -> tuple[ConnectorStatus, ...]:
    """A connector that is starting or moving between workers is given a moment to settle."""

    def status(connector: Connector, reply: object) -> ConnectorStatus:
        return ConnectorStatus(connector, _states(_object(reply), passwords))

    running = (each for each in connectors if each.location.running)
    found = [status(each, api.connectors[each.name].get("status")) for each in running]
    for wait in _SETTLING_WAITS:
        if any(map(_is_unsettled, found)):
            time.sleep(wait)
            for index, each in enumerate(found):
                if _is_unsettled(each):
                    reply = api.get("connectors", each.connector.name, "status", optional=True)
                    found[index] = status(each.connector, reply) if reply else each
    for each in found:
        if not each.states:
            reason = f"The worker gives no status for {each.connector.name}, so it may not run."
            notes.append(Unknown(each.connector.location, reason))
    return tuple(each for each in found if each.states)


def read_progress(
    api: "ConnectApi",
    sources: Sequence[Connector],
    database: str,
    statuses: Sequence[ConnectorStatus],
    notes: list[Unknown],
) -> list[SourceProgress]:
    running = {each.connector.id for each in statuses if each.running}
    return [
        SourceProgress(each, _offset(api, each, database, notes), each.id in running)
        if each.location.running
        else SourceProgress(each)
        for each in sources
    ]


def _states(status: Mapping[str, Any], passwords: Passwords) -> tuple[RunState, ...]:
    own, tasks = _object(status.get("connector")), _objects(status.get("tasks"))
    parts = [(None, own), *((task.get("id", index), task) for index, task in enumerate(tasks))]
    return tuple(
        RunState(task, str(part.get("state")), passwords.root_cause(str(part.get("trace") or "")))
        for task, part in (parts if "state" in own else ())
    )


def _is_unsettled(status: ConnectorStatus) -> bool:
    states = {each.state for each in status.states}
    return not states & _SETTLED and (len(status.states) == 1 or bool(states & _TRANSIENT))


def _offset(
    api: "ConnectApi", connector: Connector, database: str, notes: list[Unknown]
) -> Offset | None:
    cause, fix = "the worker does not serve it", "upgrade the workers to Kafka 3.5 or later"
    try:
        reply = _object(api.get("connectors", connector.name, "offsets", optional=True))
    except InputError as error:
        reply, cause, fix = {}, str(error), "let this user GET /connectors/NAME/offsets"
    if "offsets" not in reply:
        reason = f"The offset of {connector.name} is not checked against the source's log: {cause}."
        notes.append(Unknown(connector.location, reason, fix))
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
