"""The DDL of `cdclint generate`, behind real Debezium and Kafka, holds what the source holds."""

import json

from tests.generate.commands import cdclint
from tests.reconcile.column_types import COLUMNS, literal, typed
from tests.reconcile.pipelines import (
    converters,
    errors,
    run_on,
    sink_connector,
    source_connector,
)
from tests.reconcile.test_real_chain import _OPENING, _SESSION, deployed

_WIDE = "-1 | 0.0000000001 | -1234567890123456789012345678901234567890.0123456789 | 1.28"
_COLUMNS = [
    *{tuple(each.source.values()): each for each in reversed(COLUMNS)}.values(),
    typed("wide", _WIDE, "numeric(50,10)", "decimal(50,10)", "-"),
    typed("cents", "1.27 | -1.28 | 2.55", "numeric(4,2) NOT NULL", "decimal(4,2) NOT NULL", "-"),
    typed("owner", "'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'", "uuid NOT NULL", "", "-"),
    typed("seen", "'2024-03-10 02:30:00'", "timestamptz NOT NULL", "timestamp NOT NULL", "-"),
    typed("op", "'d' | 'c'", "text", "text", "-"),
    typed("forever", "'9999-12-31' | '1000-01-01'", "date", "date", "-"),
    typed("huge", "18446744073709551615 | 1", "", "bigint unsigned", "-"),
    typed("price", "-12.34 | 5", "money", "", "-"),
]
_NOT_COMPARED = [
    typed("span", "'1 day 2 hours'", "interval", "", "-"),
    typed("zoned_clock", "'10:20:30+02'", "timetz", "", "-"),
    typed("bits", "b'10100001'", "bit(8)", "bit(8)", "-"),
]
_NOT_FOR_JDBC = [
    typed("endless", "'NaN' | 'Infinity' | '-Infinity' | 1.5", "float8", "", "-"),
    typed("prices", "'{1.25,-3,NULL}'", "numeric(6,2)[]", "", "-"),
    typed("days", "'{2024-03-05}'", "date[]", "", "-"),
    typed("moments", "'{2024-03-05 10:20:30+02}'", "timestamptz[]", "", "-"),
    typed("place", "point(1, 2)", "point", "", "-"),
]
_ENVELOPE = {"transforms": "", "decimal.handling.mode": "precise"}
_FLATTEN = {
    "transforms": "flat",
    "transforms.flat.type": "org.apache.kafka.connect.transforms.Flatten$Value",
}
_SHAPES = {
    "rows": {"time.precision.mode": "isostring"},
    "envelopes": _ENVELOPE,
    "flattened": _ENVELOPE | _FLATTEN | {"time.precision.mode": "connect"},
    "wrapped": converters(True) | {"decimal.handling.mode": "precise"},
    "jdbc": {"bigint.unsigned.handling.mode": "precise"},
}
_ROWS = 9
_CHANGES = {
    "postgres": """
        ALTER TABLE things ADD shipped timestamp(3), DROP code, ALTER small TYPE bigint,
            ALTER cents TYPE numeric(9,4);
        ALTER TABLE things RENAME words TO prose;""",
    "mysql": """
        ALTER TABLE things ADD shipped datetime(3), DROP code, MODIFY small bigint,
            MODIFY cents decimal(9,4) NOT NULL, RENAME COLUMN words TO prose;""",
}
_AFTER_THE_CHANGES = """
    UPDATE things SET shipped = '2024-03-05 10:20:30.123', small = 5000000000, cents = -1.2345,
        prose = 'new' WHERE id = 4;
    DELETE FROM things WHERE id = 5;"""


def values_of(column, source):
    return [
        literal(column, value, source)
        for value in column.values
        if value != "NULL" or "NOT NULL" not in column.source[source]
    ]


def written(folder, source, shape, migrations):
    warehouse = "postgres" if shape == "jdbc" else "clickhouse"
    config = source_connector(source, warehouse) | _SHAPES[shape]
    (folder / "schema.sql").write_text(_OPENING[source] + migrations)
    arguments = ["--migrations", folder / "schema.sql", "--debezium-version", "3.7"]
    for flag, options in (("connector", config), ("sink-connector", sink_connector())):
        (folder / f"{flag}.json").write_text(json.dumps({"name": flag, "config": options}))
        arguments += [f"--{flag}", folder / f"{flag}.json"]
    printed = cdclint("generate", "--for", warehouse, *arguments)
    assert printed.status == 0, printed.err
    return warehouse, printed.out


def carry(chain, place, folder, source, shape, migrates):
    """Gives the reports before and after a migration, and what `generate` then has left to do."""
    columns = _COLUMNS + _NOT_COMPARED + ([] if shape == "jdbc" else _NOT_FOR_JDBC)
    columns = [each for each in columns if each.source[source]]
    quote = "`{}`" if source == "mysql" else '"{}"'
    listed = ", ".join(f"{quote.format(each.name)} {each.source[source]}" for each in columns)
    table = f"CREATE TABLE things (region varchar(9), id int, {listed}, PRIMARY KEY (region, id));"

    def row(turn):
        return [each[turn % len(each)] for each in (values_of(c, source) for c in columns)]

    inserts = [f"INSERT INTO things VALUES ('eu', {n}, {', '.join(row(n))});" for n in range(_ROWS)]
    changed = ", ".join(map("{} = {}".format, (quote.format(c.name) for c in columns), row(_ROWS)))
    workload = f"""{"".join(inserts[4:])}
        UPDATE things SET {changed} WHERE id IN (0, 6);
        DELETE FROM things WHERE id IN (1, 2, 7);
        {inserts[2]}
        UPDATE things SET id = 30 WHERE id = 3;"""
    warehouse, ddl = written(folder, source, shape, table)
    parts = (source, warehouse), table + "".join(inserts[:4]), ddl, _SHAPES[shape]
    with deployed(chain, place, folder, *parts) as (running, files):
        running.write(_SESSION[source] + workload)
        assert not (stop := running.warehouse.settle()), stop
        reports = [files.reconcile()]
        generate = "generate", "--for", warehouse, "--config", folder / "cdclint.toml"
        if not migrates:
            return reports, cdclint(*generate)
        running.write(_SESSION[source] + _CHANGES[source])
        # Only the migrations tell a renamed column from a dropped one and a new one.
        (folder / "schema.sql").write_text(_OPENING[source] + table + _CHANGES[source])
        generate += "--migrations", folder / "schema.sql", "--source-url", ""
        run_on(running.warehouse.database, cdclint(*generate).out)
        running.write(_SESSION[source] + _AFTER_THE_CHANGES)
        assert not (stop := running.warehouse.settle()), stop
        return [*reports, files.reconcile()], cdclint(*generate)


def pytest_generate_tests(metafunc):
    cases = [(source, shape) for source in _SESSION for shape in _SHAPES]
    usual = [("postgres", "envelopes"), ("mysql", "jdbc")]
    metafunc.parametrize(
        ("source", "shape"), cases if metafunc.config.option.every_shape else usual
    )


def test_every_type_reconciles_clean_before_and_after_a_migration(
    chain, clickhouse_place, tmp_path, source, shape, pytestconfig
):
    clickhouse_place()
    # A Kafka table that is created again waits some 45 s for its place in the group.
    migrates = shape == "jdbc" or pytestconfig.option.every_shape
    reports, again = carry(chain, clickhouse_place, tmp_path, source, shape, migrates)
    for report, rows in zip(reports, (_ROWS - 2, _ROWS - 3), strict=False):
        assert errors(report) == {}
        assert report.rows[0].source_rows == report.rows[0].sink_rows == rows
        compared = {"region", "id", *report.rows[0].columns, "words", "code"}
        assert {each.name for each in _COLUMNS if each.source[source]} <= compared
    assert (again.status, again.out) == (0, "")
