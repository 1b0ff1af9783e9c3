"""Writes the whole pipeline that a seed stands for, in the form of a corpus case.

A pipeline is written as its author would mean it, and then gets at most one fault. Nothing here
says what the outcome is: a fault may prove harmless, and only the real chain tells.
"""

import json
from random import Random

from tests.end_to_end.generator.clickhouse import ClickHouseSink
from tests.end_to_end.generator.iceberg import IcebergSink
from tests.end_to_end.generator.jdbc import JdbcSink
from tests.end_to_end.generator.source import Source

_SINKS = (ClickHouseSink, JdbcSink, IcebergSink)
_HEALTHY_SHARE = 0.25


def write_pipeline(seed, folder):
    """Gives a line that describes it."""
    random = Random(seed)
    source = Source(random)
    sink = _SINKS[seed % len(_SINKS)](source, random)
    fault = "no fault"
    if random.random() > _HEALTHY_SHARE:
        planter = random.choice((source, sink))
        edit = random.choice(planter.faults())
        edit()
        fault = edit.__name__.replace("_", " ")
    about = f"{source.dialect} to {sink.about}: {fault}"
    settings = {"migrations": "migrations", "connector": "connector.json"}
    files = {"connector.json": _connector("shop-source", source.config)}
    files |= {f"migrations/{n:04}.sql": sql for n, sql in enumerate(source.migrations, 1)}
    if ddl := sink.ddl():
        settings["sink"], files["sink/0001.sql"] = f"{sink.dialect}:sink", ddl
    if sink.config:
        settings["sink-connector"] = "sink-connector.json"
        files["sink-connector.json"] = _connector("shop-sink", sink.config)
    lines = [f"# {about}", *(f'{name} = "{value}"' for name, value in settings.items())]
    files |= {"cdclint.toml": "\n".join(lines), "workload.sql": source.workload()}
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text + "\n", "utf-8")
    return about


def _connector(name, config):
    return json.dumps({"name": name, "config": config}, indent=2)
