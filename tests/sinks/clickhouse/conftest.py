import pytest

from tests.support.clickhouse import clickhouse


@pytest.fixture(scope="module")
def embedded():
    with clickhouse() as warehouse:
        yield warehouse


@pytest.fixture
def warehouse(embedded):
    embedded.reset()
    return embedded
