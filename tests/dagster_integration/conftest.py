import shutil
from pathlib import Path

import dagster as dg
import pytest

from tests.dagster_integration.dbt_project import new_warehouse, write_project
from tests.dagster_integration.shop import Shop


@pytest.fixture
def shop(tmp_path, monkeypatch):
    monkeypatch.delenv("DAGSTER_CLOUD_IS_BRANCH_DEPLOYMENT", raising=False)
    return Shop(tmp_path / "shop").create()


@pytest.fixture
def instance():
    with dg.DagsterInstance.ephemeral(settings={"telemetry": {"enabled": False}}) as instance:
        yield instance


@pytest.fixture(scope="session")
def dbt_project(tmp_path_factory):
    return write_project(tmp_path_factory.mktemp("dbt"))


@pytest.fixture
def built(dbt_project, monkeypatch):
    return new_warehouse(dbt_project, monkeypatch)


@pytest.fixture
def example(tmp_path):
    return shutil.copytree(Path(__file__).parents[2] / "example_project", tmp_path / "example")
