"""The calls to Kafka Connect's REST API that several fixes give, as shell commands."""

import shlex
from urllib.parse import quote

from cdclint.model.config import SNAPSHOTS_WITHOUT_ROWS
from cdclint.model.health import Health, SourceProgress

RESTART = "restart?includeTasks=true&onlyFailed=true"


def curl(health: Health, method: str, *path: str) -> str:
    """`path` is a connector's name and an action, or nothing for the list of connectors."""
    rest = "/".join(("/connectors", *(quote(name, safe="") for name in path[:1]), *path[1:]))
    if health.worker is None:
        return f'curl -X {method} "$CONNECT_URL"{shlex.quote(rest)}'
    return f"curl -X {method} {shlex.quote(health.worker.file.rstrip('/') + rest)}"


def steps(purpose: str, *commands: str) -> str:
    """A fix, with each command on a line of its own."""
    return "\n  ".join((f"{purpose}:", *filter(None, commands)))


def new_snapshot(health: Health, progress: SourceProgress, sql: str = "") -> str:
    """`sql` runs on the source while the connector is stopped."""
    name, purpose = progress.connector.name, "a new snapshot is needed"
    if progress.snapshot_mode in SNAPSHOTS_WITHOUT_ROWS:
        purpose += ", so set snapshot.mode to initial first"
    if progress.connector.embedded:
        program = "Conduit" if progress.connector.is_conduit else "Debezium Server"
        return steps(purpose, f"stop {program}", sql, "delete its offsets, and start it")
    return steps(
        f"{purpose} (these calls need Kafka 3.6 or later)",
        curl(health, "PUT", name, "stop"),
        sql,
        curl(health, "DELETE", name, "offsets"),
        curl(health, "PUT", name, "resume"),
    )
