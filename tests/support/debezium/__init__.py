"""Real Debezium, embedded, reading a throwaway server.

    with postgres_server() as server, debezium() as stream:
        run = stream(server, config, migrations, workload)

The SQL of `migrations` runs first, so the rows it inserts reach the snapshot. That of `workload`
runs once the connector streams.
"""

from contextlib import contextmanager

from tests.support.java import class_path, java_process


def debezium_jars(version=None):
    """Debezium's connectors and engine, with Kafka Connect's classes and the JDBC drivers."""
    return class_path("debezium", "embedded", properties=version and {"debezium.version": version})


@contextmanager
def debezium(version=None, log_level="off"):
    """Gives a function of a server, a config and two SQL scripts, which returns a `Run`."""
    with java_process(debezium_jars(version), log_level) as pool:
        from tests.support.debezium import engine

        yield lambda *arguments: pool.submit(engine.run, *arguments).result()
