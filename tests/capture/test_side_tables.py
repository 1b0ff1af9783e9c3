"""Heartbeat and signalling tables, and what two connectors cannot share."""

import pytest

from cdclint.capture.conflicts import conflicts
from tests.capture.inline import MYSQL, POSTGRES, SHOP, captured, source_of

PULSE = "CREATE TABLE pulse (id int PRIMARY KEY); CREATE TABLE signals (id text PRIMARY KEY);"
LISTED = "CREATE PUBLICATION dbz_publication FOR TABLE orders, bg_jobs;"
FILTERED = {"publication.autocreate.mode": "filtered", "table.include.list": "public.orders"}


def heartbeat(query):
    return {"heartbeat.interval.ms": "1000", "heartbeat.action.query": query}


@pytest.mark.parametrize(
    ("options", "sql", "fix"),
    [
        (heartbeat("update PULSE set id = 1"), PULSE + LISTED, "ADD TABLE public.pulse"),
        (heartbeat("update pulse set id = 1"), PULSE, None),
        (heartbeat("update elsewhere set id = 1"), LISTED, None),
        (heartbeat("select pg_logical_emit_message(false, 'a', 'b')"), PULSE + LISTED, None),
        (heartbeat('INSERT INTO public . "pulse" VALUES (1)') | FILTERED, PULSE, "pulse to table."),
        (
            heartbeat("create table b (a int); insert into b values (1)") | FILTERED,
            "",
            "b to table.",
        ),
        (heartbeat("update orders set id = id") | FILTERED, "", None),
        ({"heartbeat.action.query": "update pulse set id = 1"}, PULSE, "heartbeat.interval.ms"),
        ({"signal.data.collection": "public.signals"}, PULSE + LISTED, "ADD TABLE public.signals"),
        ({"signal.data.collection": "public.signals"} | FILTERED, PULSE, None),
    ],
)
def test_a_table_that_debezium_must_see(options, sql, fix):
    faults = captured(options, SHOP + sql).faults
    assert [fix in each.fix for each in faults] == [True] * bool(fix)


@pytest.mark.parametrize(
    ("base", "first", "second", "shared"),
    [
        (POSTGRES, {}, {"database.port": "5432", "database.dbname": "b"}, ["slot.name"]),
        (POSTGRES, {}, {"database.hostname": "other"}, []),
        (POSTGRES, {"database.hostname": None}, {"database.hostname": None}, []),
        (POSTGRES | FILTERED, {}, {"slot.name": "b"}, ["publication.name"]),
        (POSTGRES | FILTERED, {}, {"slot.name": "b", "database.dbname": "b"}, []),
        (MYSQL, {"database.server.id": "1"}, {"database.server.id": "1"}, ["database.server.id"]),
        (MYSQL, {"database.server.id": "1"}, {"database.server.id": "2"}, []),
    ],
)
def test_what_two_connectors_cannot_share(base, first, second, shared):
    base = base | {"database.hostname": "db", "database.dbname": "a", "database.include.list": "a"}
    states = [source_of(each, base=base) for each in (first, second)]
    sources = [each.connectors.sources[0] for each in states]
    found = conflicts(sources, states[0].catalog.dialect)
    assert [each.fix.rpartition(" ")[2] for each in found] == shared
