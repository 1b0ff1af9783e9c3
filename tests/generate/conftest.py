import pytest

from tests.generate.commands import Shop
from tests.support.clickhouse import clickhouse


@pytest.fixture(scope="module")  # A process can have one chdb session at a time.
def embedded():
    with clickhouse() as session:
        yield session


@pytest.fixture
def warehouse(embedded):
    embedded.reset()
    return embedded


@pytest.fixture
def shop(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Shop(tmp_path)
