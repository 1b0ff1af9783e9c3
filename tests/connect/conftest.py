import importlib.util
import shutil
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest

from tests.support.debezium import installed_jars
from tests.support.systems import require


@pytest.fixture(scope="module")
def in_java():
    """Calls a function of `tests.connect.java` in a process that has Kafka Connect's jars."""
    jars = installed_jars()
    require(shutil.which("java"), "Java")
    require(importlib.util.find_spec("jpype"), "JPype")
    from tests.connect import java
    from tests.support.debezium import jvm

    with ProcessPoolExecutor(1, get_context("spawn"), jvm.start, (jars, "OFF")) as pool:
        yield lambda name, *arguments: pool.submit(getattr(java, name), *arguments).result()
