"""A view's outputs reach its target by name, so ClickHouse must name them as cdclint does."""

import pytest

from tests.support.clickhouse import clickhouse
from tests.support.warehouses import warehouse
from tests.warehouses.queries.test_lineage import CASES, TABLES

QUERIES = [
    *(query for query in CASES["clickhouse"] if "_topic" not in query and "final" not in query),
    "select s.a, (b), after.id, s.after.n, `x.y`, a::String, -a from s",
    "select after.* from s",
    "select * replace (a + 1 as a) from s",
    "select * from (select a as z, b from s)",
    "select s.a, r.a, c from s join r on s.a = r.a",
    "select s.a, s.b, r.c from s join r on s.a = r.a join r q on q.a = r.a",
    "select * from s join r using (a)",
    "select * from s join r on s.a = r.a",
    "select * except (a) from s join r on s.a = r.a",
    "select s.* from s join r on s.a = r.a join r q on q.a = r.a",
    "select r.*, b from s join r on s.a = r.a",
    "select a, b from s union all select a as z, c from r",
    "with w as (select a, b from s) select w.* from w",
    "select l from s array join l",
]


@pytest.fixture(scope="module")
def server():
    with clickhouse() as embedded:
        embedded.reset()
        embedded.migrate(TABLES["clickhouse"])
        yield embedded


@pytest.mark.parametrize("query", QUERIES)
def test_outputs_are_named_as_clickhouse_names_them(server, query):
    built = warehouse("clickhouse", f"{TABLES['clickhouse']} create view v as {query}")
    real = [row["name"] for row in server.rows(f"DESCRIBE ({query})")]
    for output, name in zip(built.queries[0].outputs, real, strict=True):
        assert output.name == name if output.aliased else not name.isidentifier()
