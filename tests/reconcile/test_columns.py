"""Columns that are renamed, changed on purpose, or broken; and keys of every kind."""

import pytest

from tests.reconcile.pipelines import errors, kafka, notes, statements_in


def through_view(databases, source, queue, column, select, rows, options=None):
    """One column `c`, with each row's value in the source and in the sink's `copy`."""
    ddl = f"""
        {kafka("t", f"id Int32, c {queue}, other Int32, __deleted String")}
        CREATE TABLE t (n Int32, copy {column}, __deleted String)
        ENGINE = ReplacingMergeTree ORDER BY n;
        CREATE MATERIALIZED VIEW mv TO t AS
        SELECT id AS n, {select} AS copy, __deleted FROM t_in;"""
    table = f"CREATE TABLE t (id int PRIMARY KEY, c {source}, other int);"
    for key, (own, copied) in enumerate(rows, 1):
        table += f"INSERT INTO t VALUES ({key}, {own});"
        ddl += f"INSERT INTO t (n, copy) VALUES ({key}, {copied});"
    return databases("postgres", "clickhouse", table, ddl, options)


@pytest.mark.parametrize(
    ("select", "options", "why"),
    [
        ("upper(c)", {}, "a query computes it with upper"),
        ("concat(c, toString(other))", {}, "a query computes it"),
        ("if(other > 0, c, '')", {}, "a query computes it"),
        ("c", {"column.mask.with.3.chars": r"public\.t\.c"}, "masks its value"),
        ("c", {"column.truncate.to.1.chars": r"public\.t\.c"}, "truncates its value"),
    ],
)
def test_a_masked_or_computed_column_is_one_note(databases, select, options, why):
    pair = through_view(databases, "text", "String", "String", select, [("'ab'", "'?'")], options)
    (finding,) = pair.reconcile().findings
    assert (finding.rule, finding.column) == ("not-checked", "c")
    assert why in finding.message
    assert pair.reconcile(keys_only=True).findings == ()


@pytest.mark.parametrize(
    ("queue", "column", "select", "filler"),
    [
        ("Nullable(String)", "String", "ifNull(c, 'unknown')", "'unknown'"),
        ("String", "String DEFAULT 'none'", "c", "'none'"),
        ("String", "Nullable(String)", "c", "''"),
        ("Nullable(String)", "Nullable(String)", "coalesce(c, '')", "''"),
    ],
)
def test_what_stands_for_null_is_no_difference(databases, queue, column, select, filler):
    rows = [("NULL", filler), ("'a'", filler)]
    pair = through_view(databases, "text", queue, column, select, rows)
    assert errors(pair.reconcile()) == {"values-differ c": (1, [2])}


def test_null_is_not_empty_where_the_sink_can_tell(databases):
    rows = [("NULL", "''"), ("''", "NULL"), ("NULL", "NULL")]
    pair = through_view(databases, "text", "Nullable(String)", "Nullable(String)", "c", rows)
    assert errors(pair.reconcile()) == {"values-differ c": (2, [1, 2])}


def test_floats_that_are_no_numbers_equal_themselves(databases):
    rows = [
        ("'NaN'", "nan"),
        ("'Infinity'", "inf"),
        ("'-Infinity'", "inf"),
        ("'NaN'", 0),
        (0, "nan"),
    ]
    pair = through_view(databases, "float8", "Float64", "Float64", "c", rows)
    assert errors(pair.reconcile()) == {"values-differ c": (3, [3, 4, 5])}


@pytest.mark.parametrize(
    ("source", "held", "row", "options", "cause"),
    [
        ("int", "Int32", (5, 0), {"column.exclude.list": r"public\.t\.c"}, "not-captured"),
        ("numeric(9,2)", "String", (1.5, "'AJY='"), {"decimal.handling.mode": "precise"}, "type"),
        ("numeric(9,4)", "Decimal(9, 2)", (1.2345, 1.23), {}, "type"),
        ("timestamp", "DateTime", ("'2024-01-01'", "'2106-02-07 06:28:15'"), {}, "type"),
    ],
)
def test_a_broken_column_is_sized_and_explained(databases, source, held, row, options, cause):
    report = through_view(databases, source, held, held, "c", [row], options).reconcile()
    assert errors(report) == {"values-differ c": (1, [1])}
    assert f"Likely cause: sink-column-{cause} at " in report.findings[0].message
    assert report.rows[0].columns == {"copy": 1}


def test_infinity_is_whatever_the_sink_makes_of_it(databases):
    rows = [("'infinity'", 9223372036825200), ("'1970-01-01 00:00:00.002'", 1)]
    pair = through_view(databases, "timestamp(3)", "Int64", "Int64", "c", rows)
    assert errors(pair.reconcile()) == {"values-differ c": (1, [2])}


def test_a_time_that_is_divided_as_a_float_may_slip_by_a_microsecond(databases):
    rows = [("'1970-01-01 00:00:01.123'", f"'1970-01-01 00:00:01.{n}'") for n in (122, 123, 124)]
    select, held = "toDateTime64(c / 1000, 3)", "DateTime64(3, 'UTC')"
    pair = through_view(databases, "timestamp(3)", "Int64", held, select, rows)
    assert errors(pair.reconcile()) == {"values-differ c": (1, [3])}


def test_a_wide_table(databases):
    table = f"CREATE TABLE t (id int PRIMARY KEY, {', '.join(f'c{n} int' for n in range(300))});"
    rows = "INSERT INTO t (id, c299) VALUES (1, {})"
    pair = databases("postgres", "postgres", table + rows.format(1), table + rows.format(2))
    assert errors(pair.reconcile()) == {"values-differ c299": (1, [1])}


def test_a_type_with_no_shared_form_is_one_note(databases):
    pair = through_view(databases, "interval", "Int64", "Int64", "c", [("'1 month'", 1)])
    assert "values of interval have no form" in notes(pair.reconcile())[0]


TEXTS = ["a", "A", "a ", "", "o'; DROP TABLE t; --", "back\\slash", "ñ😀", "two\nlines", "100%s"]
HELD = {
    "postgres": "text",
    "mysql": "varchar(40) COLLATE utf8mb4_0900_bin",
    "clickhouse": "String",
}


def text(dialect, value):
    raw = value.encode().hex()
    as_hex = {"postgres": f"convert_from('\\x{raw}', 'utf8')", "mysql": f"_utf8mb4 X'{raw}'"}
    return as_hex.get(dialect, f"unhex('{raw}')")


def keyed(dialect, columns, key, rows):
    """A table whose names need quotes."""
    table = f"CREATE TABLE `order` ({columns}, PRIMARY KEY ({key}));"
    if dialect == "clickhouse":
        table = kafka("order", f"{columns}, __deleted String") + (
            f"CREATE TABLE `order` AS order_in ENGINE = ReplacingMergeTree ORDER BY ({key});"
            "CREATE MATERIALIZED VIEW mv TO `order` AS SELECT * FROM order_in;"
        )
    table += f"INSERT INTO `order` ({key}) VALUES {', '.join(f'({row})' for row in rows)};"
    return table.replace("`", '"') if dialect == "postgres" else table


@pytest.mark.parametrize(
    ("source", "sink"), [("postgres", "mysql"), ("mysql", "clickhouse"), ("mysql", "postgres")]
)
def test_text_keys_are_exact_and_stay_text_in_the_repair(databases, source, sink):
    def table(dialect, values):
        rows = [text(dialect, value) for value in values]
        return keyed(dialect, f"`My Key` {HELD[dialect]}", "`My Key`", rows)

    pair = databases(source, sink, table(source, ["a", "b"]), table(sink, TEXTS))
    report = pair.reconcile(settle=1)
    found = {name: sorted(keys) for name, (_, keys) in errors(report).items()}
    assert found == {"rows-missing": ["b"], "rows-extra": sorted(TEXTS[1:])}
    pair.sink(statements_in(next(f for f in report.findings if f.rule == "rows-extra"), "DELETE"))
    assert errors(pair.reconcile()) == {"rows-missing": (1, ["b"])}


def test_a_key_of_a_uuid_and_times_in_wire_form(databases):
    uid, key = "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11", "u, d, t"
    rows = [f"'{uid}', '1970-01-0{day}', '1970-01-01 00:00:01.5'" for day in (2, 3)]
    source = keyed("postgres", "u uuid, d date, t timestamp", key, rows)
    rows = [f"'{uid}', {days}, 1500000" for days in (1, 3)]
    sink = keyed("clickhouse", "u UUID, d Int32, t Int64", key, rows)
    pair = databases("postgres", "clickhouse", source, sink)
    report = pair.reconcile(settle=1)
    assert errors(report) == {
        "rows-missing": (1, [(uid, "1970-01-03", "1970-01-01 00:00:01.500000")]),
        "rows-extra": (1, [(uid, "1970-01-04", "1970-01-01 00:00:01.500000")]),
    }
    pair.sink(statements_in(next(f for f in report.findings if f.rule == "rows-extra"), "DELETE"))
    assert list(errors(pair.reconcile())) == ["rows-missing"]
