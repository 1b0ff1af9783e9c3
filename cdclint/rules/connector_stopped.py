"""A connector or one of its tasks is not running, or is in the files and not on the worker.

## Symptom

The tables behind the connector stop changing. Its own state often stays `RUNNING`.

## Cause

Kafka Connect never restarts a failed task. A connector may also be stopped, have no tasks, wait
for a worker, or never have been deployed. One that is paused is a warning.

## Example

    {"connector": {"state": "RUNNING"}, "tasks": [{"id": 0, "state": "FAILED"}]}

## Fix

Remove the cause that the finding quotes from the trace, and then run its command.

## Repair

None: the connector resumes from its offset. If the source's log has since dropped that position,
`log-position-lost` says so, and a new snapshot is needed.
"""

import shlex
from collections.abc import Iterator

from cdclint.model.analysis import Analysis
from cdclint.model.config import Connector
from cdclint.model.finding import Finding, Severity
from cdclint.model.health import ConnectorStatus, Health
from cdclint.model.wording import listing
from cdclint.rules.connect_commands import RESTART, curl, steps
from cdclint.rules.rule import Rule

RULE = Rule.of_module(__name__, __doc__, Severity.ERROR)

_RESUMES = "It resumes from its offset, so no new snapshot is needed while that position is kept."


def check(analysis: Analysis) -> Iterator[Finding]:
    health = analysis.health
    for connector in health.absent_connectors:
        message = (
            f"{connector.name} is in the files ({connector.location}) and not on the worker."
            "\nNothing moves through it. No new snapshot is needed beyond its own first one."
        )
        where = health.worker or connector.location
        yield RULE.about_connector(analysis, connector, where, message, _deploy(health, connector))
    for status in health.statuses:
        if not status.running:
            yield _stopped(analysis, status)


def _deploy(health: Health, connector: Connector) -> str:
    post = f"{curl(health, 'POST')} -H 'Content-Type: application/json' -d"
    file = shlex.quote(f"@{connector.location.file}")
    if not connector.location.file.endswith(".json"):
        return "deploy it as you do the others, or take it out of the settings"
    return steps("deploy it, which for a name and a config with no variables is", f"{post} {file}")


def _stopped(analysis: Analysis, status: ConnectorStatus) -> Finding:
    health, connector, name = analysis.health, status.connector, status.connector.name
    idle = [each for each in status.states if each.state != "RUNNING"]
    failed = [each for each in idle if each.state == "FAILED"]
    states = {each.state for each in idle}
    parts = (
        f"{'the connector' if each.task is None else f'task {each.task}'} is {each.state}"
        for each in idle
    )
    causes = list(dict.fromkeys(each.cause for each in failed if each.cause))
    if failed:
        fix = steps("remove the cause, and restart it", curl(health, "POST", name, RESTART))
    elif states & {"PAUSED", "STOPPED"}:
        fix = steps("resume it", curl(health, "PUT", name, "resume"))
    else:
        restart = curl(health, "POST", name, "restart?includeTasks=true")
        fix = steps("see why in the workers' logs, and restart it", restart)
    headline = f"{name} is not running: {listing(parts) or 'it has no tasks'}."
    message = "\n".join([headline, *causes[:3], _RESUMES])
    severity = Severity.WARNING if states == {"PAUSED"} else Severity.ERROR
    return RULE.about_connector(analysis, connector, connector.location, message, fix, severity)
