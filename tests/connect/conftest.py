import pytest

from tests.support.debezium import debezium_jars
from tests.support.java import java_process


@pytest.fixture(scope="module")
def in_java():
    """Calls a function of `tests.connect.java` in a process that has Kafka Connect's jars."""
    with java_process(debezium_jars()) as pool:
        from tests.connect import java

        yield lambda name, *arguments: pool.submit(getattr(java, name), *arguments).result()
