import pytest

from tests.support.warehouses import arrivals, reads, warehouse

TABLES = {
    "clickhouse": "create table s (raw String, a Int64, b String, op String, `x.y` Int8,"
    " after Tuple(id Int64, n String), l Array(Int64)) engine = Null;"
    "create table r (a Int64, c String) engine = Null;",
    "bigquery": "create table s (raw json, a int64, b string, op string,"
    " after struct<id int64, n string>, l array<struct<k int64>>);"
    "create table r (a int64, c int64);",
    "snowflake": "create table s (raw variant, a int, b text); create table r (a int, c int);",
    "spark": "create table s (raw string, a int, after struct<id: int, n: string>, l array<int>);",
    "trino": "create table s (raw varchar, a int, after row(id int, n varchar));",
}
# A view's query, and what reaches the view.
CASES = {
    "clickhouse": {
        "select a as z, b from s where op = 'c'": "a>z b>b op?",
        "select after.id as i, tupleElement(after, 'n') as m, after.1 as j from s": (
            "after.id>i after.n>m after.id>j"
        ),
        "select after as t, `x.y` as p from s": "after.id>t.id after.n>t.n x.y>p",
        "select JSONExtractInt(raw, 'payload', 'after', 'id') as i from s": "payload.after.id>i",
        "select JSON_VALUE(raw, '$.after.\"a b\"') as i from s": "after.a_b>i",
        "select JSONExtractString(JSONExtractRaw(raw, 'after'), 'n') as i from s": "after.n>i",
        "with JSONExtractRaw(raw, 'after') as w select JSONExtractInt(w, 'id') as i from s": (
            "after.id>i"
        ),
        "select JSONExtract(raw, 'after', 'Tuple(p Int8, q Int8)') as t, t.p as i from s": (
            "after.p>t.p after.q>t.q after.p>i"
        ),
        "select JSONExtractInt(raw, if(op = 'd', 'before', 'after'), 'id') as i from s": (
            "before.id>i after.id>i op?i"
        ),
        "select JSONExtractInt(raw, 'items', 1, 'id') as i from s": "items>i",
        "select JSONHas(raw, 'after') as i from s": "after?i",
        "select z + 1 as y, a as z from s": "a>y a>z",
        "select toString(a) as a from s": "a>a",
        "select * except (raw, after, l, `x.y`, op) from s": "a>a b>b",
        "select e from s array join l as e": "l>e l?",
        "select arrayMap(a -> a + 1, l) as m from s": "l>m",
        "select s.b, c from s final join r using (a)": "b>b a?",
        "select k.a, r.a from s k join r on 1": "a>a",
        "select k.a from r join s k on 1": "a>k.a",
        "select argMax(b, a) as m from s group by op": "b>m a?m op?",
        "select _topic as t, _headers.name as h from s": "",
    },
    "bigquery": {
        "with c as (select * from s), d as (select A, b from c) select a from d": "a>a",
        "select x.after.id, after.N from s x": "after.id>id after.n>N",
        "select after.* except (n) from s": "after.id>id",
        "select * replace (b as a) from (select a, b from s)": "b>a b>b",
        "select json_value(raw, '$.after.id') i, raw.before.id j, raw['k'] k from s": (
            "after.id>i before.id>j k>k"
        ),
        "select json_value(raw, r'$.after.id') i from s": "after.id>i",
        "select a from r union all select a from s": "a>a",
        "select a from (select distinct a, b from s)": "a>a a? b?",
        "select n from (select a, count(b) n from s group by 1)": "b>n a?",
        "select 1 x from (select a from r intersect distinct select a from s)": "a?",
        "select a from r except distinct select a from s": "a?",
        "select (select max(a) from s where s.b = r.c) m from r": "a>m b?m",
        "select e.k from s, unnest(l) e": "l>k l?",
        "select t.a from (select array_agg(x order by b limit 1)[offset(0)] t from s x)": "a>a",
        "select w.p from (select struct(a as p, b as q) w from s)": "a>p",
        "select date_trunc(a, day) d, extract(year from b) y from s": "a>d b>y",
        "select a from s qualify row_number() over (partition by b order by op) = 1": "a>a b? op?",
        "select a from s where _partitiontime > 0": "a>a",
        "select added from s": "added>added",
    },
    "snowflake": {
        "select raw:after.id::int i, raw:\"after\":\"N\"::text j, raw['k']['l'] k from s": (
            "after.id>I after.N>J k.l>K"
        ),
        "select get_path(raw, 'a.b') i, get(raw, 'c') j, parse_json(raw):d k from s": (
            "a.b>I c>J d>K"
        ),
        "select raw:after r, r:id i from s": "after>R after.id>I",
        "select f.value:sku k from s, lateral flatten(input => raw:items) f": "items>K items?",
        "select raw:items[0].sku k from s": "items>K",
        "select iff(raw:op = 'd', raw:before, raw:after):id i from s": (
            "before.id>I after.id>I op?I"
        ),
        "select * exclude (raw, b) rename a as z from s": "A>Z",
        "select dateadd(day, 1, a) d from s": "A>D",
    },
    "spark": {
        "select get_json_object(raw, '$.a.b') i, after.id from s": "a.b>i after.id>id",
        "select e from s lateral view explode(l) x as e": "l>e l?",
    },
    "trino": {
        "select json_extract_scalar(raw, '$.a.B') i, s.after.n from s": "a.B>i after.n>n",
    },
}


def view(dialect, *queries):
    """A chain of views, of which the last is `v` and the others are `v1`, `v2` and so on."""
    names = [*(f"v{number}" for number in range(1, len(queries))), "v"]
    sql = "".join(f"\ncreate view {n} as {q};" for n, q in zip(names, queries, strict=True))
    built = warehouse(dialect, TABLES[dialect] + sql)
    assert built.unknowns == ()
    return reads(built)


@pytest.mark.parametrize(
    ("dialect", "query", "expected"),
    [(dialect, *case) for dialect, cases in CASES.items() for case in cases.items()],
)
def test_what_reaches_a_view(dialect, query, expected):
    found = {each.replace(" ", "_") for each in arrivals(view(dialect, query), "v")}
    assert found == set(expected.split())


def at_the_end(found, path):
    matching = (read for read in found if ".".join(read.path) == path)
    return [to for read in matching for to in read.destinations if to.table.lower() == "v"]


def test_a_dug_out_path_is_the_read_of_the_view_that_names_it():
    found = view(
        "clickhouse",
        "select JSONExtractRaw(raw, 'after') as w from s",
        "select\nJSONExtractInt(w, 'id') as order_id from v1",
    )
    dug = [(r.path, r.table, r.column, r.location.line, r.type.sql) for r in found if r.extracted]
    assert dug == [
        (("after",), "v1", "w", 2, "String"),
        (("after", "id"), "v", "order_id", 4, "Int64"),
    ]


def test_conversions_gather_in_order_with_the_casts_on_the_way():
    built = warehouse(
        "clickhouse",
        "create table s (a Int64) engine = Null; create table m (a Int32) engine = Null;"
        "create table v (a DateTime) engine = Memory;"
        "create materialized view one to m as select intDiv(a, 1000) as a from s;"
        "create materialized view two to v as select fromUnixTimestamp(a) as a from m",
    )
    (end,) = at_the_end(reads(built), "a")
    steps = [(each.function, each.arguments) for each in end.conversions]
    assert steps == [("intdiv", ("1000",)), ("cast", ()), ("fromunixtimestamp", ())]
    assert (end.conversions[1].type.sql, end.type.sql) == ("Int32", "DateTime")


@pytest.mark.parametrize(
    ("queries", "expected"),
    [
        (["select a from s where op != 'd'"], "op not d"),
        (["select a from s where op in ('c', 'u') or op = 'r'"], "op c r u"),
        (["select a from s where op = 'c' or b = 'x'"], ""),
        (["select if(op = 'd', a, 0) a from s"], "op d"),
        (["select case op when 'd' then 0 else a end a from s"], "op not d"),
        (["select a, op kind from s", "select a from v1 where kind <> 'd'"], "op not d"),
        (["select a, op = 'd' gone from s", "select a from v1 where not gone"], "op not d"),
        (["select a, if(op = 'd', -1, 1) k from s", "select a from v1 where k = 1"], "op not d"),
        (["select * from s where op <> 'd'", "select a from v1 where op <> 'c'"], "op not c d"),
        (["select a from s where json_value(raw, '$.payload.op') = 'd'"], "payload.op d"),
        (["select s.a from s join s other on s.a = other.a where other.op = 'd'"], ""),
    ],
)
def test_tests_on_columns_become_conditions_on_the_message(queries, expected):
    (end,) = (to for to in at_the_end(view("bigquery", *queries), "a") if not to.tested)
    spelt = [[".".join(c.path), *["not"] * c.negated, *sorted(c.values)] for c in end.when]
    assert " ".join(word for words in spelt for word in words) == expected


def test_the_later_arguments_of_coalesce_are_fallbacks():
    found = view("snowflake", "select coalesce(raw:after:id, raw:before:id) i from s")
    assert [at_the_end(found, f"{image}.id")[0].fallback for image in ("after", "before")] == [
        False,
        True,
    ]


def test_a_computed_column_is_no_read_but_passes_values_on():
    built = warehouse(
        "snowflake",
        "create table s (raw variant, z int as (y + 1), y int as (raw:id::int));"
        "create view v as select z from s",
    )
    assert [read.path for read in reads(built)] == [("id",)]
    assert arrivals(reads(built), "v") == {"id>Z"}


def test_a_stored_table_is_its_own_destination_and_a_queue_is_not():
    for engine, expected in (("Memory", {"a>a"}), ("Null", set())):
        built = warehouse("clickhouse", f"create table s (a Int8) engine = {engine}")
        assert arrivals(reads(built), "s") == expected


def test_columns_of_an_undeclared_table_are_inferred_back_through_stars():
    built = warehouse(
        "bigquery", "create view w as select * from s;\ncreate view v as select a from w"
    )
    (read,) = reads(built, "s")
    assert (read.path, read.location.line) == (("a",), 2)
    assert arrivals([read], "v") == {"a>a"}
