"""Servers respell what they are given. Read back, it is still what the files say."""

from dataclasses import replace
from pathlib import Path

import pytest

from cdclint.engine.analysis import analyse
from cdclint.engine.drift.source import source_drifts
from cdclint.inputs.live import open_reader
from cdclint.model.config import Connectors
from cdclint.model.settings import Pipeline, SqlInput, Urls
from cdclint.model.state import PipelineState
from cdclint.project.tree import WorkingTree
from tests.live.deployment import NotDeployableError, deploy

HERE = Path(__file__).parent
SCRIPTS = [
    *sorted(HERE.glob("respelt/[pm]*/*.sql")),
    *sorted(HERE.parent.glob("sources/cases/*/types.sql")),
    *sorted(HERE.parent.glob("sources/cases/postgres/[fkps]*.sql")),
]


def essence(table):
    """All that a rule can see of it."""
    columns = [
        (c.name, c.type and replace(c.type, sql=""), c.nullable, c.generated, c.auto_increment)
        for c in table.columns
    ]
    constants = [c.name for c in table.columns if c.default and c.default.constant]
    keys = {(k.name, k.columns, k.partial, k.included, k.prefixed) for k in table.unique_keys}
    identity = table.replica_identity and replace(table.replica_identity, location=None)
    family = table.partitioned, table.partition_of, table.inherits, table.unlogged
    return columns, constants, table.primary_key, table.deferrable_key, keys, identity, family


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda each: f"{each.parent.name}/{each.stem}")
def test_a_source(script, request):
    dialect, files = script.parent.name, WorkingTree(script.parent)
    server = request.getfixturevalue(dialect)
    getattr(server, "reset", list)()
    try:
        database = server.deploy([files.read(script.name)], "shop" if dialect == "mysql" else None)
    except NotDeployableError as error:
        if "syntax" not in str(error):
            raise
        pytest.skip("the script is for a later release, or not for MariaDB")
    pipeline = Pipeline(SqlInput(script.name), (), urls=Urls(server.url(database)))
    with open_reader(pipeline, files) as reader:
        declared, running = reader.declared_state().catalog, reader.state().catalog
    analyses = [analyse(PipelineState(each, Connectors(()))) for each in (declared, running)]
    found = source_drifts(declared, running, lambda: analyses)
    assert not "\n".join(f"{each.subject}: {each.declared} / {each.running}" for each in found)
    assert running.tables
    if not getattr(server.server, "mariadb", False):  # It keeps JSON as LONGTEXT.
        for name, table in declared.tables.items():
            for ours, theirs in zip(essence(table), essence(running.tables[name]), strict=True):
                assert theirs == ours
    assert running.publications.keys() == declared.publications.keys()


def test_clickhouse(shop, house, worker):
    shop.write("warehouse/002_more.sql", (HERE / "respelt/clickhouse/views.sql").read_text())
    url = deploy(shop.root, {"clickhouse": house}.get, worker)["warehouse_url"]
    in_files, running = shop.findings(), shop.findings("live", "--warehouse-url", url)
    assert not "\n".join(each["message"] for each in running if each["rule"] == "sink-drift")
    assert sorted(each["rule"] for each in running) == sorted(each["rule"] for each in in_files)
