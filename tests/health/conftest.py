import uuid

import pytest

from tests.health.pipeline import Pipeline
from tests.support.stand_ins import connect_stand_in


@pytest.fixture
def name():
    """For a test's own database, user, slot and topics."""
    return f"t{uuid.uuid4().hex[:8]}"


@pytest.fixture
def worker():
    with connect_stand_in() as stand_in:
        yield stand_in


@pytest.fixture
def pipeline(tmp_path):
    return Pipeline(tmp_path)
