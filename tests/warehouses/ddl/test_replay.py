import pytest

from cdclint.model.warehouse import DefaultKind, PartitionField
from tests.support.warehouses import arrivals, reads, warehouse

# The dialect, a history, and the tables that it leaves.
HISTORIES = {
    "dashes and backticks in a project's name": (
        "bigquery",
        "create table my-proj-1.ds.a (x int64); create table `p.ds.b` (y string);"
        "create table `p`.ds.`c d` (z bool)",
        {"my-proj-1.ds.a": "x", "p.ds.b": "y", "p.ds.c d": "z"},
    ),
    "commas inside a struct": (
        "bigquery",
        "create table t (a struct<b int64, c array<struct<d int64, e bool>>>, f int64,"
        " primary key (f) not enforced, constraint k foreign key (f) references u(f) not enforced)",
        {"t": "a f"},
    ),
    "several actions": (
        "bigquery",
        "create table d.t (a int64, b int64); alter table d.t add column if not exists c string,"
        " add column if not exists a string, drop column if exists b, rename column a to z",
        {"d.t": "z c"},
    ),
    "rename stays in its dataset": (
        "bigquery",
        "create table d.a (x int64); alter table d.a rename to b",
        {"d.b": "x"},
    ),
    "rebuilt through a copy": (
        "bigquery",
        "create table d.t (a int64, b int64);"
        "create table d.n partition by date(a) as select * except (b), 1 as c from d.t;"
        "drop table d.t; alter table d.n rename to t",
        {"d.t": "a c"},
    ),
    "replaced by a query on itself": (
        "bigquery",
        "create table d.t (a int64, b int64); create or replace table d.t as select b from d.t",
        {"d.t": "b"},
    ),
    "like, copy and clone": (
        "bigquery",
        "create table a (x int64); create table b like a; create table c copy a;"
        "create snapshot table d clone a for system_time as of current_timestamp();"
        "alter table a add column y int64",
        {"a": "x y", "b": "x", "c": "x", "d": "x"},
    ),
    "if not exists keeps the first": (
        "bigquery",
        "create table t (a int64); create table if not exists t (b int64)",
        {"t": "a"},
    ),
    "namesakes in two datasets": (
        "bigquery",
        "create table a.t (x int64); create table b.t (y int64); create table c.u (z int64);"
        "alter table b.t add column w int64; drop schema c cascade",
        {"a.t": "x", "b.t": "y w"},
    ),
    "a script with blocks": (
        "bigquery",
        "declare n int64; begin create table t (a int64); create temp table s (b int64);"
        "if n > 1 then alter table t add column c int64; end if; end;",
        {"t": "a c"},
    ),
    "unquoted names are upper case": (
        "snowflake",
        'create transient table raw.cdc."t" (a int, "b" int)',
        {"RAW.CDC.t": "A b"},
    ),
    "the current database and schema": (
        "snowflake",
        "use role x; use database d; create table a (x int); use schema s; create table b (x int);"
        "create schema n; create table c (x int); create table e..f (x int)",
        {"D.PUBLIC.A": "X", "D.S.B": "X", "D.N.C": "X", "E.PUBLIC.F": "X"},
    ),
    "options before the columns": (
        "snowflake",
        "create or replace table t cluster by linear(a) (a int, b int)",
        {"T": "A B"},
    ),
    "lists with one verb": (
        "snowflake",
        "create table t (a int, b int, c int); alter table t add column d int, e int;"
        "alter table t add (f int, g int); alter table t drop column a, b; alter table t drop (c)",
        {"T": "D E F G"},
    ),
    "columns named like keywords": (
        "snowflake",
        "create table t (key int, comment text comment 'x', tag text, cluster int, first int);"
        "alter table t add branch text, refresh int; alter table t drop tag, cluster",
        {"T": "KEY COMMENT FIRST BRANCH REFRESH"},
    ),
    "swap and undrop": (
        "snowflake",
        "create table a (x int); create table b (y int); alter table a swap with b;"
        "drop table b; undrop table b",
        {"A": "Y", "B": "X"},
    ),
    "create or alter": (
        "snowflake",
        "create table t (a int); create or alter table identifier('t') (a int, b int)",
        {"T": "A B"},
    ),
    "what changes no column": (
        "snowflake",
        "create warehouse w; create table t (a int); grant select on t to role r;"
        "alter table t cluster by (a); alter table t add search optimization on equality(a), x(a);"
        "alter table t add row access policy p on (a); alter table t drop constraint c;"
        "alter table t modify column a set masking policy p; alter table t set tag a = 'b';"
        "insert into t select b from u; begin; commit; alter table if exists gone add b int",
        {"T": "A"},
    ),
    "positions and partition fields": (
        "spark",
        "create table c.t (a int, b int) using iceberg partitioned by (bucket(4, a));"
        "alter table c.t add columns (y int after a, z int first);"
        "alter table c.t add partition field b; alter table c.t write ordered by a, b;"
        "alter table c.t drop columns (b); alter table c.t create branch x",
        {"c.t": "z a y"},
    ),
    "Hive's CHANGE": (
        "spark",
        "create table t (a int, b int); alter table t change column a c bigint;"
        "alter table t change b type bigint",
        {"t": "c b"},
    ),
    "replace columns": (
        "spark",
        "create table t (a int) using iceberg; alter table t replace columns (b int, c int)",
        {"t": "b c"},
    ),
    "Trino folds every name": (
        "trino",
        'use ice.lake; create table "T" (Id bigint, "B" varchar) with (format = \'PARQUET\');'
        "create table u (like t including properties, c int); alter table t execute optimize",
        {"ice.lake.t": "id b", "ice.lake.u": "id b c"},
    ),
    "Spark's DDL for Iceberg": (
        "iceberg",
        'create table t (userId bigint) using iceberg -- "quoted"',
        {"t": "userId"},
    ),
    "Trino's DDL for Iceberg": (
        "iceberg",
        "create table t (userId varchar) -- a `string`",
        {"t": "userid"},
    ),
}


@pytest.mark.parametrize(("dialect", "sql", "expected"), HISTORIES.values(), ids=HISTORIES)
def test_history(dialect, sql, expected):
    built = warehouse(dialect, sql)
    assert {t.name: " ".join(c.name for c in t.columns) for t in built.tables} == expected
    assert built.unknowns == ()
    assert not any(table.incomplete for table in built.tables)


def columns(dialect, sql):
    return {column.name: column for column in warehouse(dialect, sql).tables[0].columns}


@pytest.mark.parametrize(
    ("dialect", "written", "name", "arguments"),
    [
        ("bigquery", "NUMERIC(10, 2) OPTIONS(description='x')", "numeric", (10, 2)),
        ("bigquery", "integer", "int64", ()),
        ("bigquery", "TIMESTAMP", "timestamp", ()),
        ("bigquery", "DATETIME", "datetime", ()),
        ("bigquery", "STRING COLLATE 'und:ci'", "string", ()),
        ("snowflake", "number(12, 4)", "number", (12, 4)),
        ("snowflake", "timestamp_ntz(6)", "timestamp_ntz", (6,)),
        ("snowflake", "timestamp with local time zone", "timestamp_ltz", ()),
        ("snowflake", "varchar(9) with masking policy p", "varchar", (9,)),
        ("spark", "timestamp_ntz", "timestamp_ntz", ()),
        ("spark", "long comment 'x'", "bigint", ()),
        ("trino", "timestamp(6) with time zone", "timestamp", (6,)),
        ("trino", "uuid", "uuid", ()),
    ],
)
def test_types(dialect, written, name, arguments):
    (column,) = columns(dialect, f"create table t (a {written})").values()
    assert (column.type.name, column.type.arguments) == (name, arguments)


def test_a_column_keeps_the_line_that_last_gave_its_name_or_type():
    found = columns(
        "spark",
        "create table t (\na int,\nb struct<\nc: int>,\nd int, e int);\n"
        "alter table t rename column d to f;\nalter table t alter column e type bigint",
    )
    assert {name: c.location.line for name, c in found.items()} == {"a": 2, "b": 3, "f": 6, "e": 7}
    assert found["b"].type.members[0].location.line == 4


def test_members_of_a_struct_are_altered():
    found = columns(
        "spark",
        "create table t (s struct<a: int, b: struct<c: int>, x: int>);"
        "alter table t add column s.b.d string; alter table t rename column s.a to e;"
        "alter table t drop column s.x",
    )
    assert found["s"].type.sql == "STRUCT<e INT, b STRUCT<c INT, d STRING>>"


def test_nullability_and_filling():
    found = columns(
        "snowflake",
        "create table t (a int not null, b int not null, c int default 1, d int as (a + 1),"
        " e int autoincrement, f int default 2, g int);"
        "alter table t alter column b drop not null, column f drop default, g set not null;"
        "alter table t modify a set data type number(20)",
    )
    assert [name for name, column in found.items() if not column.type.nullable] == ["A", "G"]
    assert [name for name, c in found.items() if c.default_kind is DefaultKind.DEFAULTED] == [
        "C",
        "E",
    ]
    assert found["D"].default_kind is DefaultKind.COMPUTED
    assert found["A"].type.arguments[0] == 20


@pytest.mark.parametrize(
    ("dialect", "sql", "expected"),
    [
        (
            "snowflake",
            "create table t (a int primary key) comment = 'x' change_tracking = true;"
            "alter table t set enable_schema_evolution = TRUE; alter table t unset comment,"
            " change_tracking; create pipe t as copy into t from (select $1:b from @s)",
            {
                "unique_keys": (("A",),),
                "properties": {"enable_schema_evolution": "TRUE"},
                "pipe": "T",
            },
        ),
        (
            "bigquery",
            "create table t (a date) partition by date_trunc(a, month) options (description = 'x')",
            {"partition_by": (PartitionField("a", "month"),), "properties": {"description": "x"}},
        ),
        (
            "spark",
            "create table t (a int, b int) using iceberg tblproperties ('x.y' = '1', 'z' = '2');"
            "alter table t set identifier fields a, b; alter table t unset tblproperties ('z')",
            {"properties": {"x.y": "1"}, "unique_keys": (("a", "b"),)},
        ),
        (
            "trino",
            "create table t (a int) with (x = 1); alter table t set properties x = 2, y = 'z'",
            {"properties": {"x": "2", "y": "z"}},
        ),
    ],
)
def test_properties(dialect, sql, expected):
    (table,) = warehouse(dialect, sql).tables
    assert {name: getattr(table, name) for name in expected} == expected


def test_variables_are_filled_or_stand_for_any_qualifier():
    built = warehouse(
        "snowflake",
        "create table ${DB}.{{ schema }}.t (a int); create table ${other}.${S:-x}.u (b int);"
        "create view v as select a, b from ${env}.cdc.t, ${other}.x.u",
        DB="raw",
        schema="cdc",
    )
    assert built.queries[0].sources == ("RAW.CDC.T", "${other}.X.U")
    assert built.unknowns == ()


def test_a_variable_in_a_path_is_no_read():
    built = warehouse(
        "snowflake",
        "create table t (raw variant); create view v as select raw:${key} a, raw:b b from t",
    )
    assert [read.path for read in reads(built)] == [("b",)]
    assert "a variable stands for a name" in built.unknowns[0].reason


def test_a_table_that_is_only_altered_is_known_in_part():
    (table,) = warehouse("bigquery", "alter table d.t add column a int64").tables
    assert [column.name for column in table.columns] == ["a"]
    assert "created in no file" in table.incomplete.reason


@pytest.mark.parametrize(
    ("sql", "cause", "spoils_table"),
    [
        ("alter table t frobnicate a", "expected an action", True),
        ("crate table u (a int)", "expected a statement", False),
        ("execute immediate 'alter table t add ' || :c", "at run time", False),
        ("create procedure p() returns int language python as 'x'", "not written in SQL", False),
    ],
)
def test_what_cannot_be_read_is_said(sql, cause, spoils_table):
    built = warehouse("snowflake", f"create table t (a int);\n{sql}")
    (unknown,) = built.unknowns
    assert cause in unknown.reason
    assert unknown.location.line == 2
    assert bool(built.tables[0].incomplete) == spoils_table


SOURCE = "create table s (raw variant); create table t (id int, n text);"
INSERT = "insert into t (id) select raw:id from s"
MERGE = "merge into t using s on t.id = s.raw:id when matched then update set n = raw:n"
JOBS = {
    "a task": (f"create task j schedule = '1 minute' as {INSERT}", {"id>ID"}),
    "a merge on its own": (MERGE, {"id?", "n>N"}),
    "a merge of whole rows": (
        "merge into t using (select raw:n n from s) on false when not matched then insert row",
        {"n>N"},
    ),
    "an update in a task": (
        "create task j as update t set t.n = raw:n from s where id = raw:id",
        {"id?", "n>N"},
    ),
    "a one-off insert": (INSERT, set()),
    "a task with a block": (
        f"create task j as declare a int; b int; begin {INSERT}; {MERGE}; end;"
        "insert into t select raw:once, 1 from s",
        {"id>ID", "id?", "n>N"},
    ),
    "a procedure": (
        "create procedure p() returns text language sql execute as caller as"
        f" $$ begin if (1 = 1) then {INSERT}; end if; return 'ok'; end $$",
        {"id>ID"},
    ),
    "a task that was replaced": (
        f"create task j as {MERGE}; create or replace task j as {INSERT}",
        {"id>ID"},
    ),
    "a task that was dropped": (f"create task j as {MERGE}; drop task j", set()),
    "through a stream": (
        "create stream c on table s append_only = true; create task j as insert into t"
        " select raw:id, raw:n from c where metadata$action = 'INSERT'",
        {"id>ID", "n>N"},
    ),
    "through a temporary table": (
        "create procedure p() returns int as $$ begin create temp table w as select raw:n n from s;"
        " insert into t (n) select n from w; drop table w; end $$",
        {"n>N"},
    ),
    "a dynamic table": (
        "create or replace dynamic table t (id) target_lag = '1 minute' as select raw:id from s",
        {"id>ID"},
    ),
    "a table that is rebuilt": ("create or replace table t as select raw:n n from s", {"n>N"}),
}


@pytest.mark.parametrize(("sql", "expected"), JOBS.values(), ids=JOBS)
def test_what_fills_a_table_again_and_again_reads(sql, expected):
    built = warehouse("snowflake", SOURCE + sql)
    assert arrivals(reads(built), "t") == expected
    assert built.unknowns == ()


def test_a_task_that_only_tidies_a_table_does_not_fill_it():
    built = warehouse(
        "snowflake", SOURCE + "create task j as insert overwrite into s select distinct * from s"
    )
    assert built.queries == ()


def test_views_are_read_against_the_tables_that_the_history_leaves():
    built = warehouse(
        "bigquery",
        "create view d.v as select * from d.w; create view d.w as select * from d.t;"
        "create view d.gone as select a from d.t; create table d.t (a int64)",
        "alter table d.t add column b int64; drop view d.gone",
    )
    assert arrivals(reads(built, "d.t"), "d.v") == {"a>a", "b>b"}
    assert [query.name for query in built.queries] == ["d.v", "d.w"]
