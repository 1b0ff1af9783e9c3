import dagster as dg
import pytest

from tests.dagster_integration.shop import Shop


@pytest.fixture
def shop(tmp_path, monkeypatch):
    monkeypatch.delenv("DAGSTER_CLOUD_IS_BRANCH_DEPLOYMENT", raising=False)
    return Shop(tmp_path / "shop").create()


@pytest.fixture
def instance():
    return dg.DagsterInstance.ephemeral(settings={"telemetry": {"enabled": False}})
