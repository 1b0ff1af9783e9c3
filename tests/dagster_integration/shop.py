"""A pipeline on disk that tests can break and mend, and a log of the asset bodies that ran."""

import json
from dataclasses import dataclass
from pathlib import Path

import dagster as dg

from cdclint_dagster import CdcLintResource, with_cdc_contracts

RULE = "sink-column-not-captured"
QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}

_COLUMNS = {"orders": "total", "customers": "age"}
_CONNECTOR = {
    "connector.class": "io.debezium.connector.postgresql.PostgresConnector",
    "plugin.name": "pgoutput",
    "topic.prefix": "shop",
    "value.converter": "org.apache.kafka.connect.json.JsonConverter",
    "value.converter.schemas.enable": "false",
    "transforms": "unwrap",
    "transforms.unwrap.type": "io.debezium.transforms.ExtractNewRecordState",
    "transforms.unwrap.delete.tombstone.handling.mode": "rewrite",
}
_SETTINGS = """\
migrations = "migrations"
connector = "connector.json"
sink = "clickhouse:sink"
debezium-version = "3.6"
"""
_SINK = """\
CREATE TABLE kafka_{table} (id Int64, {column} Int64, __deleted String)
ENGINE = Kafka('kafka:9092', 'shop.public.{table}', 'warehouse', 'JSONEachRow');
CREATE TABLE {table} (id Int64, {column} Int64, is_deleted UInt8)
ENGINE = ReplacingMergeTree ORDER BY id;
CREATE MATERIALIZED VIEW {table}_mv TO {table} AS
SELECT id, {column}, __deleted = 'true' AS is_deleted FROM kafka_{table};
"""


@dataclass(frozen=True)
class Shop:
    root: Path

    def create(self):
        """The contract of `orders` starts broken, and that of `customers` whole."""
        self.write("cdclint.toml", _SETTINGS)
        for number, (table, column) in enumerate(_COLUMNS.items(), 1):
            ddl = f"CREATE TABLE {table} (id bigint PRIMARY KEY, {column} bigint NOT NULL);\n"
            self.write(f"migrations/{number}_{table}.sql", ddl)
            self.write(f"sink/{table}.sql", _SINK.format(table=table, column=column))
        self.write("ran.log", "")
        self.capture("id")
        return self

    def write(self, path, text):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)

    def capture(self, *order_columns, **options):
        entries = [rf"public\.orders\.{name}" for name in order_columns]
        listed = ",".join([*entries, r"public\.customers\..*"])
        config = {**_CONNECTOR, "column.include.list": listed, **options}
        self.write("connector.json", json.dumps(config, indent=2))

    def mend(self, **options):
        self.capture("id", "total", **options)

    def warn(self):
        """Leave `orders` with a warning alone: its sink expects a field that nothing supplies."""
        self.mend()
        ddl = (self.root / "sink/orders.sql").read_text()
        self.write("sink/orders.sql", ddl.replace("total", "totl"))

    def resource(self, **options):
        return CdcLintResource(project_dir=str(self.root), **options)

    def gated(self, *assets, cdc=None, **definitions):
        defs = dg.Definitions(assets=list(assets), **definitions)
        return with_cdc_contracts(defs, cdc or self.resource())

    def asset(self, name, **options):
        @dg.asset(name=name, **options)
        def body():
            self.note(name)

        return body

    def assets(self, **options):
        """One asset on each sink table, and a child of each."""
        return [
            self.asset("revenue", deps=["orders"], **options),
            self.asset("forecast", deps=["revenue"], **options),
            self.asset("ages", deps=["customers"], **options),
            self.asset("cohorts", deps=["ages"], **options),
        ]

    def note(self, name):
        with (self.root / "ran.log").open("a") as log:
            print(name, file=log)

    def ran(self):
        return sorted((self.root / "ran.log").read_text().split())


def materialize(defs, instance, *keys, run_config=None, **options):
    """Run the given assets, or all, in the job that the UI uses."""
    return execute(
        defs.resolve_implicit_global_asset_job_def(),
        instance,
        run_config,
        asset_selection=[dg.AssetKey.from_user_string(key) for key in keys] or None,
        **options,
    )


def execute(job, instance, run_config=None, **options):
    config = {**QUIET, **(run_config or {})}
    return job.execute_in_process(config, instance=instance, raise_on_error=False, **options)


def check_of(instance, key):
    """The latest evaluation, as the UI shows it."""
    check = dg.AssetCheckKey(dg.AssetKey.from_user_string(key), "cdc_contract")
    return instance.get_latest_asset_check_evaluation_record(check).evaluation


def outcomes(result):
    evaluations = result.get_asset_check_evaluations()
    return sorted((each.asset_key.to_user_string(), each.passed) for each in evaluations)


def checked_keys(defs):
    keys = defs.resolve_asset_graph().asset_check_keys
    return {key.asset_key.to_user_string() for key in keys if key.name == "cdc_contract"} - {
        "cdc/pipeline"
    }


def failures(result):
    events = result.get_step_failure_events()
    return {each.step_key: each.step_failure_data.error.message for each in events}


def unwrapped(text):
    return " ".join(text.split())
