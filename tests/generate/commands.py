"""Runs `cdclint generate`, and lints what it prints."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass

from cdclint.cli.main import main
from tests.reconcile.pipelines import UNWRAP, converters, source_connector

UNWRAPPED = UNWRAP | {"decimal.handling.mode": "string"}


@dataclass(frozen=True)
class Printed:
    status: int
    out: str
    err: str


def cdclint(*arguments):
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        status = main([str(each) for each in arguments])
    return Printed(status, out.getvalue(), err.getvalue())


def findings(*arguments):
    """The errors and warnings of a lint."""
    printed = cdclint(*arguments, "--format", "json")
    assert printed.status in (0, 1), printed.err
    return [each for each in json.loads(printed.out) if each["severity"] != "info"]


class Shop:
    """A folder with one Postgres connector, whose migrations and sink grow by a file at a time."""

    def __init__(self, folder):
        self.folder, self.arguments = folder, []
        self.connect()

    def connect(self, options=None, sink=None):
        source = source_connector("postgres", "postgres") | converters(False)
        self.arguments = ["--migrations", "db", "--debezium-version", "3.6"]
        for flag, config in (("connector", source | (options or {})), ("sink-connector", sink)):
            if config:
                text = json.dumps({"name": flag, "config": config})
                (self.folder / f"{flag}.json").write_text(text)
                self.arguments += [f"--{flag}", f"{flag}.json"]

    def add(self, name, sql):
        (folder := self.folder / name).mkdir(exist_ok=True)
        (folder / f"{len(list(folder.iterdir())) + 1:03}_change.sql").write_text(sql)

    def _inputs(self, dialect):
        has_sink = (self.folder / "sink").exists()
        return [*self.arguments, *["--sink", f"{dialect}:sink"] * has_sink]

    def generate(self, dialect="clickhouse", *more):
        return cdclint("generate", "--for", dialect, *more, *self._inputs(dialect))

    def apply(self, dialect="clickhouse"):
        """Adds what `generate` prints to the sink, after which it must have nothing to do."""
        printed = self.generate(dialect)
        assert printed.status == 0, printed.err
        self.add("sink", printed.out)
        again = self.generate(dialect)
        assert (again.status, again.out) == (0, "")
        assert again.err.endswith("nothing to do: the sink is up to date\n")
        return printed.out

    def findings(self, dialect="clickhouse"):
        return [(each["rule"], each["message"]) for each in findings(*self._inputs(dialect))]
