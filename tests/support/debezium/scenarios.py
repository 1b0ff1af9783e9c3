"""The folders under `tests/recordings`, and the recording that is kept of each run."""

import json
from pathlib import Path

RECORDINGS = Path(__file__).parents[2] / "recordings"
FORMAT = 1


def read_config(scenario):
    return json.loads((scenario / "connector.json").read_text("utf-8"))["config"]


def is_mysql(scenario):
    return "MySql" in read_config(scenario)["connector.class"]


def play(scenario, stream, server):
    migrations = (path.read_text("utf-8") for path in sorted(scenario.glob("migrations/*.sql")))
    workload = (path.read_text("utf-8") for path in scenario.glob("workload.sql"))
    return stream(server, read_config(scenario), "\n".join(migrations), "".join(workload))


def recording(run):
    """Types and kinds of record, without the values, which differ from run to run."""
    head = {"format": FORMAT, "debezium": run.debezium, "server": run.server}
    if run.refused is not None:
        return head | {"refused": run.refused}
    last = {each.topic: each for each in run.messages if not _is_null(each.value)}
    topics = {name: _shapes(last[name]) for name in sorted(last)}
    records = []
    for message in run.messages:
        if (record := _record(message, topics)) not in records:
            records.append(record)
    notes = {
        "snapshot_only": [name for name in topics if last[name].event == "snapshot"],
        "records": sorted(records, key=lambda each: (each["topic"], each["table"] or "")),
        "sql_errors": run.sql_errors,
    }
    return head | {"topics": topics} | {name: note for name, note in notes.items() if note}


def as_text(recorded):
    """One topic or record a line, which keeps the files small and their diffs readable."""

    def line(content):
        return json.dumps(content, ensure_ascii=False)

    def block(content):
        if isinstance(content, dict) and content:
            members = (f"  {line(name)}: {line(each)}" for name, each in content.items())
            return "{\n" + ",\n".join(members) + "\n }"
        if isinstance(content, list):
            return "[\n" + ",\n".join(f"  {line(each)}" for each in content) + "\n ]"
        return line(content)

    parts = (f" {line(name)}: {block(content)}" for name, content in recorded.items())
    return "{\n" + ",\n".join(parts) + "\n}\n"


def _is_null(side):
    return "value" in side.marked.get("null", ())


def _shapes(message):
    return {"key": message.key.shape, "value": message.value.shape}


def _record(message, topics):
    """A side's shape is given only where it is not that of the topic's last record."""
    record = {"topic": message.topic, "table": message.table, "event": message.event}
    for side, shape in _shapes(message).items():
        if shape is not None and shape != topics.get(message.topic, {}).get(side):
            record[side] = shape
    for side in (message.key, message.value):
        for mark, paths in side.marked.items():
            record[mark] = record.get(mark, []) + paths
    return record
