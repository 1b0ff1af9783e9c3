"""A small pipeline in a folder, and the ways to run cdclint on it."""

import json
import subprocess
import sys
from typing import NamedTuple

from cdclint.cli.main import main

PASSWORD = "hunter2-swordfish"
FLAGS = ("--migrations", "db", "--connector", "connector.json", "--sink", "warehouse")
ERROR = "sink-column-not-captured"

SETTINGS = """\
migrations = "db"
connector = "connector.json"
sink = "warehouse"
debezium-version = "3.6"
clickhouse-version = "26.11"
"""
MIGRATION = """\
CREATE TABLE orders (
    id bigint PRIMARY KEY,
    quantity integer NOT NULL,
    note integer NOT NULL
);
"""
OPTIONS = {
    "connector.class": "io.debezium.connector.postgresql.PostgresConnector",
    "database.password": PASSWORD,
    "plugin.name": "pgoutput",
    "topic.prefix": "shop",
    "value.converter": "org.apache.kafka.connect.json.JsonConverter",
    "value.converter.schemas.enable": "false",
    "transforms": "unwrap",
    "transforms.unwrap.type": "io.debezium.transforms.ExtractNewRecordState",
    "transforms.unwrap.delete.tombstone.handling.mode": "drop",
    "table.include.list": r"public\.orders",
}


def queue(table, *columns):
    """A Kafka-engine table with one column a line, from line 2."""
    lines = ",\n".join(f"    {column} Int64" for column in columns)
    engine = f"Kafka('kafka:9092', 'shop.public.{table}', 'warehouse', 'JSONEachRow')"
    return f"CREATE TABLE kafka_{table} (\n{lines}\n) ENGINE = {engine};\n"


WAREHOUSE = (
    queue("orders", "id", "quantity")
    + """\
CREATE TABLE orders (id Int64, units Int64) ENGINE = MergeTree ORDER BY id;
CREATE MATERIALIZED VIEW orders_mv TO orders AS SELECT id, quantity AS units FROM kafka_orders;
"""
)


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    def assert_refused(self, *words):
        assert (self.status, self.out) == (2, "")
        assert self.err.startswith("cdclint: ")
        assert PASSWORD not in self.err
        for word in words:
            assert word in self.err


class Shop:
    def __init__(self, root, capsys):
        self.root = root
        self._capsys = capsys

    def lay_out(self):
        self.write("cdclint.toml", SETTINGS)
        self.write("db/001_orders.sql", MIGRATION)
        self.write("warehouse/001_orders.sql", WAREHOUSE)
        self.connector({})

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def append(self, path, text):
        self.write(path, self.read(path) + text)

    def connector(self, options, path="connector.json", name="shop"):
        self.write(path, json.dumps({"name": name, "config": OPTIONS | options}, indent=2) + "\n")

    def config(self):
        return json.loads(self.read("connector.json"))["config"]

    def run(self, *arguments):
        self._capsys.readouterr()
        status = main(arguments)
        return Outcome(status, *self._capsys.readouterr())

    def findings(self, *arguments):
        return json.loads(self.run(*arguments, "--format", "json").out)

    def rules(self, *arguments):
        """Of the errors and warnings."""
        return [each["rule"] for each in self.findings(*arguments) if each["severity"] != "info"]

    def start(self, *arguments, python=(), **options):
        """As a process of its own."""
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        command = [sys.executable, *python, "-m", "cdclint", *arguments]
        return subprocess.Popen(command, **pipes | options)

    def git(self, *arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        command = ["git", *identity, "-c", "commit.gpgsign=false", *arguments]
        done = subprocess.run(command, cwd=self.root, check=True, capture_output=True, text=True)
        return done.stdout.strip()

    def commit(self):
        if not (self.root / ".git").exists():
            self.git("init", "-q", "-b", "main")
        self.git("add", "-A")
        self.git("commit", "-qm", "change")
        return self.git("rev-parse", "HEAD")

    def add_undecided_column(self, folder="."):
        """Commit the pipeline, then make the change that `schema-before-connector` is about."""
        listed = {"column.include.list": r"public\.orders\.(id|quantity|note)"}
        self.connector(listed, f"{folder}/connector.json")
        commit = self.commit()
        self.write(f"{folder}/db/002_coupon.sql", "ALTER TABLE orders ADD coupon integer;\n")
        return commit
