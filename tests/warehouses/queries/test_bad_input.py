import random
import re
from contextlib import suppress

import pytest

from cdclint.model.errors import InputError
from tests.support.warehouses import arrivals, reads, warehouse
from tests.warehouses.ddl.test_replay import HISTORIES, JOBS, SOURCE
from tests.warehouses.queries.test_lineage import CASES, TABLES

DEEP = 5000
TOO_MUCH = {
    "subqueries": "select a from (" * DEEP + "select a from s" + ")" * DEEP,
    "parentheses": f"select {'(' * DEEP}a{')' * DEEP} from s",
    "calls": f"select {'f(' * DEEP}a{')' * DEEP} from s",
    "cases": f"select {'case when a then ' * DEEP}a{' end' * DEEP} from s",
    "negations": f"select {'not ' * DEEP * 4}a from s",
    "signs": f"select {'- ' * DEEP * 4}a from s",
    "sums": f"select a{' + a' * DEEP} x from s",
    "casts": f"select a{'::int' * DEEP} x from s",
    "lambdas": f"select f({'x -> ' * DEEP * 4}a) from s",
    "types": f"select cast(a as {'array<' * DEEP}int{'>' * DEEP}) from s",
    "casts that sqlglot can parse": f"select a{'::int' * 900} x from s",
    "negations that sqlglot can parse": f"select {'not ' * 1900}a from s",
    "joins": "select a from s" + " join s" * DEEP,
    "bad syntax": "select from where from s",
}


@pytest.mark.parametrize("dialect", ["clickhouse", "snowflake"])
@pytest.mark.parametrize("query", TOO_MUCH.values(), ids=TOO_MUCH)
def test_a_view_that_cannot_be_read_says_so_and_stays_below_its_table(dialect, query):
    built = warehouse(dialect, f"{TABLES[dialect]}\ncreate view v as {query}")
    (unknown,) = built.unknowns
    assert str(unknown.location) == "1.sql:2"
    assert len(unknown.reason) < 200
    assert [name.lower() for name in built.queries[0].sources] == ["s"]


@pytest.mark.parametrize("opening", ["'", '"', "/*", "$$"])
def test_what_is_never_closed_is_an_error_at_its_line(opening):
    with pytest.raises(InputError, match=r"1\.sql:2: .* never closed"):
        warehouse("snowflake", f"create table t (a int);\ncreate view v as select {opening}a")


def test_a_long_flat_query_is_read():
    key = " || '-' || ".join(["coalesce(cast(a as string), '')"] * 200)
    test = " or ".join(f"b = '{number}'" for number in range(1000))
    built = warehouse(
        "bigquery", f"{TABLES['bigquery']} create view v as select {key} k from s where {test}"
    )
    assert arrivals(reads(built), "v") == {"a>k", "b?"}


def test_a_long_chain_of_views_is_followed():
    chain = (
        f"create view v{n} as select a + 1 a from v{n - 1} where a = 1;" for n in range(1, 1500)
    )
    built = warehouse("bigquery", "create table v0 (a int64);" + "".join(chain))
    assert arrivals(reads(built), "v1499") == {"a>a", "a?"}


def test_tables_made_from_a_long_chain_stop_reading_it_again():
    chain = "".join(f"create view v{n + 1} as select a from v{n};" for n in range(200))
    tables = "".join(f"create table t{n} as select * from v200;" for n in range(60))
    built = warehouse("bigquery", f"create table v0 (a int64); {chain} {tables}")
    made = {table.name: table for table in built.tables}
    assert [column.name for column in made["t0"].columns] == ["a"]
    assert "not known" in made["t59"].incomplete.reason


def test_views_that_part_and_join_do_not_multiply():
    step = "create view v{0} as select f(a) a from v{1} union all select g(a) from v{1};"
    sql = "create table v0 (a int64);" + "".join(step.format(n, n - 1) for n in range(1, 60))
    (read,) = reads(warehouse("bigquery", sql))
    assert read.destinations[-1].table == "v59"
    assert len(read.destinations) < 60 * 20


def test_views_in_a_circle_end():
    built = warehouse(
        "bigquery",
        "create table s (a int64); create view v as select a from s union all select a from w;"
        "create view w as select a from v",
    )
    assert arrivals(reads(built), "w") == {"a>a"}


def test_no_string_is_quoted_in_a_note(caplog):
    built = warehouse(
        "snowflake", "create view v as select 'hunter2' from where; alter table t 'hunter2'"
    )
    assert len(built.unknowns) == 2
    assert "hunter2" not in repr(built) + caplog.text


SAMPLES = [
    *((dialect, sql) for dialect, sql, _ in HISTORIES.values()),
    *(("snowflake", SOURCE + sql) for sql, _ in JOBS.values()),
    *((d, f"{TABLES[d]} create view v as {query}") for d in CASES for query in CASES[d]),
]


def mangled(chance):
    dialect, sql = chance.choice(SAMPLES)
    words, others = (re.findall(r"'[^']*'|\w+|\S", s) for s in (sql, chance.choice(SAMPLES)[1]))
    for _ in range(chance.randint(1, 3)):
        at, start = (
            len(words) - chance.randrange(min(len(words), 40) + 1),
            chance.randrange(len(others)),
        )
        words[at : at + chance.randint(0, 2)] = others[start : start + chance.randint(0, 3)]
    return dialect, " ".join(words)


@pytest.mark.parametrize("seed", range(4))
def test_mangled_sql_gives_a_consistent_warehouse_or_an_input_error(seed):
    chance = random.Random(seed)
    for _ in range(250):
        dialect, sql = mangled(chance)
        with suppress(InputError):
            built = warehouse(dialect, sql)
            names = {table.name for table in built.tables}
            ends = {to.table for n in names for read in reads(built, n) for to in read.destinations}
            assert ends | {s for query in built.queries for s in query.sources} <= names, sql
