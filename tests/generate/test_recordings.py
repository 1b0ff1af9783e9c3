"""The DDL for each recorded Debezium scenario, on real ClickHouse and under the lint."""

from tests.generate.commands import cdclint, findings
from tests.support.debezium.scenarios import RECORDINGS

# What is wrong before the topic, whatever the sink is.
_OF_THE_SOURCE = ("connector-invalid", "snapshot-only", "replica-identity", "captured-")
_WITH_NO_DDL = {
    "mysql-schema-include": "No table's changes reach",
    "pg-column-include-empty": "its messages hold none of its columns",
    "pg-database-include": "No table's changes reach",
    "pg-publication-filtered-nothing": "No table's changes reach",
    "pg-unwrap-route-by-field": "decides its whole topic",
}


def test_clickhouse_accepts_the_ddl_and_the_lint_has_no_sink_error(warehouse, tmp_path):
    scenarios, sink, silent = sorted(RECORDINGS.iterdir()), tmp_path / "sink.sql", {}
    for scenario in scenarios:
        inputs = ["--migrations", scenario / "migrations", "--debezium-version", "3.6"]
        inputs += ["--connector", scenario / "connector.json"]
        printed = cdclint("generate", "--for", "clickhouse", *inputs)
        if not printed.out:
            assert printed.status == 1
            silent[scenario.name] = printed.err
            continue
        warehouse.reset()
        warehouse.migrate(printed.out)
        sink.write_text(printed.out, "utf-8")
        for each in findings(*inputs, "--sink", sink):
            assert each["severity"] != "error" or each["rule"].startswith(_OF_THE_SOURCE), each
            assert each["message"].split("\n")[0] in printed.err, scenario.name
    assert len(silent) <= 0.05 * len(scenarios)
    for name, why in _WITH_NO_DDL.items():
        assert why in silent[name]
