"""Turns a corpus case, laid out in a folder, into what the real chain deploys."""

import json
import tomllib
from pathlib import Path

from tests.support.chain import Deployment, NotRunnableError

_DIALECTS = {"spark": "iceberg", "trino": "iceberg"}
_WORKLOAD = Path(__file__).with_name("workload.sql")


def has_jdbc_or_iceberg_sink(case):
    texts = (path.read_bytes() for path in case.iterdir() if path.is_file())
    return any(b"JdbcSinkConnector" in text or b"IcebergSinkConnector" in text for text in texts)


def deployment_of(folder):
    settings = tomllib.loads((folder / "cdclint.toml").read_text("utf-8"))
    if {"worker", "dbt", "variables"} & settings.keys():
        raise NotRunnableError("it needs a worker's settings, dbt or variables")
    source = _config(folder, settings.get("connector"))
    sink = _config(folder, settings["sink-connector"]) if "sink-connector" in settings else None
    dialect, _, path = _one(settings.get("sink", "")).rpartition(":")
    own = folder / _WORKLOAD.name
    if "SqlServer" in source["connector.class"]:
        raise NotRunnableError("there is no SQL Server to run")
    if "MySql" in source["connector.class"] and not own.exists():
        raise NotRunnableError("a MySQL source needs a workload.sql of its own")
    workload = (own if own.exists() else _WORKLOAD).read_text("utf-8")
    before, after = workload.split("-- The connector starts here.")
    return Deployment(
        source,
        _scripts(folder / _one(settings.get("migrations"))) + before,
        after,
        _DIALECTS.get(dialect, dialect) or _dialect_of(sink),
        _scripts(folder / path) if path else "",
        sink,
    )


def _one(setting):
    if not isinstance(setting, str):
        raise NotRunnableError("it does not have one source, one connector and one sink")
    return setting


def _config(folder, setting):
    if not _one(setting).endswith(".json"):
        raise NotRunnableError(f"{setting} is not what Connect's REST API takes")
    document = json.loads((folder / setting).read_text("utf-8"))
    config = document.get("config", document)
    return {
        key: value if isinstance(value, str) else json.dumps(value) for key, value in config.items()
    }


def _dialect_of(sink):
    if sink is None:
        return "clickhouse"
    if "Iceberg" in sink["connector.class"]:
        return "iceberg"
    return (
        sink.get("connection.url", "jdbc:postgresql")
        .split(":")[1]
        .replace("postgresql", "postgres")
    )


def _scripts(path):
    paths = sorted(path.iterdir()) if path.is_dir() else [path]
    if any(each.suffix != ".sql" for each in paths):
        raise NotRunnableError(f"{path.name} is not a folder of plain SQL")
    return "\n".join(each.read_text("utf-8") for each in paths)
