"""Pipelines small enough to be written inside a test."""

import json

from cdclint.engine.analysis import predict
from cdclint.inputs.files import FileReader
from cdclint.model.settings import Pipeline, SqlInput
from cdclint.model.version import Version
from cdclint.project.stored import StoredFiles

POSTGRES = {
    "connector.class": "io.debezium.connector.postgresql.PostgresConnector",
    "plugin.name": "pgoutput",
    "topic.prefix": "app",
}
MYSQL = {"connector.class": "io.debezium.connector.mysql.MySqlConnector", "topic.prefix": "app"}
SQL_SERVER = {
    "connector.class": "io.debezium.connector.sqlserver.SqlServerConnector",
    "database.names": "Shop",
    "topic.prefix": "app",
}
SHOP = """
CREATE TABLE orders (id int PRIMARY KEY, total numeric(8,2), note text, ssn bigint);
CREATE TABLE bg_jobs (id int PRIMARY KEY, name text);
"""


def source_of(options, sql=SHOP, version="3.6", base=POSTGRES):
    """An option whose value is None is left out."""
    config = {key: value for key, value in (base | options).items() if value is not None}
    files = StoredFiles({"schema.sql": sql, "connector.json": json.dumps(config, indent=1)})
    stated = version and Version.parse(version)
    pipeline = Pipeline(SqlInput("schema.sql"), ("connector.json",), debezium_version=stated)
    return FileReader(pipeline, files).source_state()


def captured(*arguments, **keywords):
    (capture,) = predict(source_of(*arguments, **keywords))
    return capture


def stream_of(capture, table="orders"):
    (stream,) = (each for each in capture.streams if each.table.name == table)
    return stream


def row_of(capture, event, image="after", table="orders"):
    return stream_of(capture, table).records[event].value.schema.field(image).schema


def only_fault(capture, kind):
    (fault,) = capture.faults
    assert fault.kind is kind
    return fault
