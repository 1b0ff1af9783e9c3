import itertools
from contextlib import ExitStack

import pytest

from tests.reconcile.pipelines import Databases
from tests.support.chain import real_chain
from tests.support.stand_ins import ClickHouseOverHttp, http_server

_NUMBERS = itertools.count(1)


@pytest.fixture(scope="package")
def chain():
    with real_chain() as systems:
        yield systems


@pytest.fixture(scope="package")
def clickhouse_place(chain):
    """Gives the `host:port` of the chain's ClickHouse, which starts when it is first asked for."""
    with ExitStack() as stack:
        places = []

        def place():
            if not places:
                answer = ClickHouseOverHttp(chain.clickhouse._session)
                answer._lock = chain.clickhouse._lock
                places.append(stack.enter_context(http_server(answer)))
            return places[0]

        yield place


@pytest.fixture(scope="package")
def idle_broker():
    """Gives the address of a broker in this process, for Kafka tables that get no records."""
    from confluent_kafka import Producer

    producer = Producer({"test.mock.num.brokers": 1, "log_level": 0})
    broker = next(iter(producer.list_topics(timeout=30).brokers.values()))
    yield f"{broker.host}:{broker.port}"
    del producer


@pytest.fixture
def databases(chain, clickhouse_place, idle_broker, tmp_path):
    """Makes a source and a warehouse with no pipeline between them, so a test writes to both."""
    with ExitStack() as stack:

        def make(source, warehouse, source_ddl, sink_ddl, options=None, sink_options=None):
            made = Databases(chain, f"rows{next(_NUMBERS)}", source, warehouse, tmp_path)
            stack.callback(made.drop)
            made.source(source_ddl)
            made.sink(sink_ddl.replace("kafka:9092", idle_broker))
            made.describe(clickhouse_place, options or {}, sink_options or {})
            return made

        yield make
