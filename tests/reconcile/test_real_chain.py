"""Rows that Debezium, Kafka and a real sink carried: no difference is invented, and none missed."""

import random
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from tests.reconcile.column_types import COLUMNS, literal
from tests.reconcile.pipelines import (
    Described,
    errors,
    kafka,
    notes,
    run_on,
    sink_connector,
    source_connector,
    statements_in,
    url_of,
)
from tests.support.chain import Deployment
from tests.support.systems import wait_for

_OPENING = {
    "postgres": "CREATE TYPE mood AS ENUM ('sad', 'ok'); SET timezone = 'Asia/Tokyo';",
    "mysql": "CREATE DATABASE shop; USE shop;",
}
_SESSION = {"postgres": "SET timezone = 'Asia/Tokyo';", "mysql": "USE shop;"}
_ROWS = 60


@contextmanager
def deployed(chain, place, folder, dialects, migrations, ddl, options=None):
    source, warehouse = dialects
    config = source_connector(source, warehouse) | (options or {})
    config |= {"database.include.list": "shop"} if source == "mysql" else {}
    ddl = ddl.replace("shop.public.", "shop.shop.") if source == "mysql" else ddl
    sink = None if warehouse == "clickhouse" else sink_connector()
    deployment = Deployment(config, _OPENING[source] + migrations, "", warehouse, ddl, sink)
    with chain.deploy(deployment) as running:
        urls = [url_of(each, place) for each in (running.database, running.warehouse.database)]
        prefix = {} if sink else {"topic.prefix": f"{running.name}.shop"}
        assert running.warehouse.settle() is None
        yield running, Described(folder, urls, config | prefix, sink)


def typed_tables(source, warehouse):
    columns = [each for each in COLUMNS if each.source[source] and each.sink[warehouse]]
    quote = {"postgres": '"{}"', "mysql": "`{}`", "clickhouse": "`{}`"}
    key = "region varchar(9), id int, {}, PRIMARY KEY (region, id)"
    listed = ", ".join(f"{quote[source].format(c.name)} {c.source[source]}" for c in columns)
    migrations = f"CREATE TABLE things ({key.format(listed)});"
    typed = [(quote[warehouse].format(c.name), *c.sink[warehouse].split("; ")) for c in columns]
    listed = ", ".join(f"{name} {held}" for name, held, *_ in typed)
    if warehouse != "clickhouse":
        return columns, migrations, f"CREATE TABLE things ({key.format(listed)});"
    outputs = ", ".join(f"{(*how, '{}')[0].format(name)} AS {name}" for name, _, *how in typed)
    view = f"SELECT region, id, {outputs}, __deleted FROM things_in"
    targets = {"day": "Nullable(Date32)", "coarse": "DateTime('Asia/Tokyo')"}
    targets |= dict.fromkeys(("wall", "instant"), "Nullable(DateTime64(6, 'Europe/Paris'))")
    kept = ", ".join(f"{name} {targets.get(name.strip('`'), held)}" for name, held, *_ in typed)
    ddl = f"""
        {kafka("things", f"region String, id Int32, {listed}, __deleted String")}
        CREATE TABLE things (region String, id Int32, {kept}, __deleted String)
        ENGINE = ReplacingMergeTree ORDER BY (region, id);
        CREATE MATERIALIZED VIEW things_mv TO things AS {view};"""
    return columns, migrations, ddl


def plant_differences(chain, place, folder, source, warehouse):
    """Gives the report on what the chain carried, the one after some changes, and those changes."""
    chance = random.Random(f"{source} {warehouse}")
    columns, migrations, ddl = typed_tables(source, warehouse)
    rows = {
        (chance.choice(["eu", "Ü's"]), number): {
            c: chance.randrange(len(c.values)) for c in columns
        }
        for number in range(_ROWS + 3)
    }
    keys = list(rows)

    def where(key):
        return f"WHERE id = {key[1]};"

    def insert(chosen):
        for key in chosen:
            values = (literal(c, c.values[index], source) for c, index in rows[key].items())
            region = key[0].replace("'", "''")
            yield f"INSERT INTO things VALUES ('{region}', {key[1]}, {', '.join(values)});"

    def change(key, column):
        index = rows[key][column] + chance.randrange(1, len(column.values))
        rows[key][column] = index = index % len(column.values)
        name = f"`{column.name}`" if source == "mysql" else f'"{column.name}"'
        value = literal(column, column.values[index], source)
        return f"UPDATE things SET {name} = {value} {where(key)}"

    migrations += "".join(insert(keys[: _ROWS // 2]))
    with deployed(chain, place, folder, (source, warehouse), migrations, ddl) as (running, files):
        streamed = [*insert(keys[_ROWS // 2 : _ROWS]), f"DELETE FROM things {where(keys[0])}"]
        streamed += (change(chance.choice(keys[1:_ROWS]), chance.choice(columns)) for _ in range(9))
        running.write(_SESSION[source] + "".join(streamed))
        assert running.warehouse.settle() is None
        carried = files.reconcile()
        chain.worker.delete(running.name)
        planted = {"rows-missing": keys[_ROWS:], "rows-extra": keys[1:3]}
        script = [*insert(keys[_ROWS:]), *(f"DELETE FROM things {where(k)}" for k in keys[1:3])]
        for column in columns:
            chosen = chance.sample(keys[3:_ROWS], chance.randint(5, 10))
            script += (change(key, column) for key in chosen)
            planted[f"values-differ {column.name}"] = chosen
        running.database.query(_SESSION[source] + "".join(script))
        return carried, files.reconcile(), planted


@pytest.fixture(scope="module")
def plantings(request, chain, clickhouse_place, tmp_path_factory):
    """Starts the runs of all selected tests, because a run mostly waits."""
    items = (item for item in request.session.items if "plantings" in item.fixturenames)
    clickhouse_place()
    # JDBC sinks share their types, which take the dialect of the last one to start.
    with ThreadPoolExecutor(2) as together, ThreadPoolExecutor(1) as in_turn:
        yield {
            pair: (together if pair[1] == "clickhouse" else in_turn).submit(
                plant_differences, chain, clickhouse_place, tmp_path_factory.mktemp("run"), *pair
            )
            for pair in ((i.callspec.params["source"], i.callspec.params["sink"]) for i in items)
        }


@pytest.mark.parametrize("source", ["postgres", "mysql"])
@pytest.mark.parametrize("sink", ["clickhouse", "postgres", "mysql"])
def test_exactly_the_planted_differences_are_found_in_every_type(plantings, source, sink):
    carried, changed, planted = plantings[source, sink].result()
    assert (errors(carried), notes(carried)) == ({}, [])
    assert carried.rows[0].source_rows == carried.rows[0].sink_rows == _ROWS - 1
    found = {name: (count, sorted(keys)) for name, (count, keys) in errors(changed).items()}
    assert found == {name: (len(keys), sorted(keys)) for name, keys in planted.items()}


_ORDERS = """
    CREATE TABLE orders (id int PRIMARY KEY, paid boolean, note varchar(40));
    CREATE TABLE signals (id varchar(42) PRIMARY KEY, kind varchar(32), body varchar(2048));"""
_COPIES = {
    "clickhouse": f"""
        {kafka("orders", "id Int32, paid Bool, note String, __deleted String, __lsn UInt64")}
        CREATE TABLE orders (id Int32, paid Bool, note String, gone UInt8, version UInt64)
        ENGINE = ReplacingMergeTree(version, gone) ORDER BY id;
        CREATE MATERIALIZED VIEW orders_mv TO orders AS
        SELECT id, paid, note, __deleted = 'true' AS gone, __lsn AS version FROM orders_in;""",
    "postgres": "CREATE TABLE orders (id int PRIMARY KEY, paid smallint, note text);",
}


@contextmanager
def steady_writes(database, prefix):
    """A row that is updated all the time, one that only flips, and others that come and go."""
    stop, chance = threading.Event(), random.Random(0)

    def write():
        with database.connect() as connection, connection.cursor() as cursor:
            for turn in iter(lambda: chance.randrange(10**6), None):
                if stop.wait(0.4):
                    return
                key = 200 + turn % 4
                cursor.execute(f"UPDATE {prefix}orders SET note = '{turn}' WHERE id IN (1, 2)")
                cursor.execute(f"UPDATE {prefix}orders SET paid = NOT paid WHERE id = 3")
                if not cursor.execute(f"DELETE FROM {prefix}orders WHERE id = {key}") or (
                    not cursor.rowcount
                ):
                    cursor.execute(f"INSERT INTO {prefix}orders VALUES ({key}, true, '{turn}')")

    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(write)
        try:
            yield
        finally:
            stop.set()
        writing.result()


@pytest.mark.parametrize("dialects", [("postgres", "clickhouse"), ("mysql", "postgres")], ids=str)
def test_under_steady_writes_only_damage_is_found_and_the_repair_mends_it(
    chain, clickhouse_place, tmp_path, dialects
):
    source, warehouse = dialects
    schema = "shop" if source == "mysql" else "public"
    options = {"signal.data.collection": f"{schema}.signals"}
    options |= {"transforms.unwrap.add.fields": "lsn"} if warehouse == "clickhouse" else {}
    rows = ", ".join(f"({number}, true, 'order {number}')" for number in range(1, 21))
    migrations = f"{_ORDERS} INSERT INTO orders VALUES {rows};"
    parts = chain, clickhouse_place, tmp_path, dialects, migrations, _COPIES[warehouse], options
    with deployed(*parts) as (running, files):
        sink = running.warehouse.database
        with steady_writes(running.database, f"{schema}."):
            assert [errors(files.reconcile(settle=5)) for _ in range(2)] == [{}, {}]
            flagged = "false, '', 1, 9000000000000" if warehouse == "clickhouse" else ""
            stale = "false, 'stale', 0, 9000000000000" if flagged else "0, 'stale'"
            run_on(sink, "DELETE FROM orders WHERE id IN (10, 11, 12)")
            run_on(sink, f"INSERT INTO orders VALUES (12, {stale}), (99, {stale})")
            if flagged:
                run_on(sink, f"INSERT INTO orders VALUES (11, {flagged})")
            damaged = files.reconcile(settle=5)
        assert errors(damaged) == {
            "rows-missing": (2, [10, 11]),
            "rows-extra": (1, [99]),
            "values-differ paid": (1, [12]),
            "values-differ note": (1, [12]),
        }
        for finding in damaged.findings:
            run_on(sink, statements_in(finding, "DELETE"))
            running.write(statements_in(finding, "INSERT"))
        wait_for(lambda: not files.reconcile().findings, "the repaired rows", seconds=90)


def test_the_signal_reaches_a_table_and_keys_that_need_quotes(chain, clickhouse_place, tmp_path):
    table = '"Order$Items"'
    ddl = f'CREATE TABLE {table} ("Key" text PRIMARY KEY, n int);'
    rows = rf"""INSERT INTO {table} VALUES ('it''s "a\b"?', 1);
        INSERT INTO {table} SELECT md5(n::text), n FROM generate_series(1, 70) n;"""
    options = {"signal.data.collection": "public.signals"}
    dialects, signals = ("postgres", "postgres"), _ORDERS.split(";")[1]
    parts = chain, clickhouse_place, tmp_path, dialects, f"{ddl}{rows}{signals}", ddl, options
    with deployed(*parts) as (running, files):
        for damage, scope in (("WHERE n = 1", "those keys"), ("", "the whole table")):
            running.warehouse.database.query(f"DELETE FROM {table} {damage}")
            (finding,) = files.reconcile().findings
            assert scope in finding.fix
            running.write(statements_in(finding, "INSERT"))
            wait_for(lambda: not files.reconcile().findings, "the repaired rows", seconds=60)
