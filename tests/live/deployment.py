"""Runs a pipeline's files on throwaway servers, each of which has a user who can only read."""

import re
import uuid
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from cdclint.api import rule_names
from cdclint.inputs.files import FileReader
from cdclint.project.options import Options
from cdclint.project.workspace import open_workspace
from cdclint.sources.layouts import read_history
from cdclint.sources.placeholders import filled
from cdclint.sql.dialects import dialect_named
from cdclint.sql.statements import split
from tests.support.clickhouse import RefusedError, run_in
from tests.support.stand_ins import ClickHouseOverHttp, http_server
from tests.support.systems import require

PASSWORD = "hunter2/sword@fish"
LOGIN = f"cdclint:{quote(PASSWORD, safe='')}"

_MANUAL = (Path(__file__).parents[2] / "docs" / "live.md").read_text("utf-8")
_LINKS = re.compile(r"\b(CREATE (SERVER|SUBSCRIPTION)|dblink|FEDERATED|PROGRAM)\b", re.IGNORECASE)
_LOCAL_ENGINE = re.compile(r"Kafka|Null|Memory|Merge|Buffer|(?!Replicated|Shared)\w*MergeTree")
_REACHES_OUT = re.compile(
    r"\b(DICTIONARY|NAMED)\b|\b(FROM|JOIN|AS)\s+(url|s3|remote|mysql|postgresql)\w*\(", re.I
)
_BROKERS = re.compile(r"(\bKafka\s*\(\s*|kafka_broker_list\s*=\s*)'[^']*'", re.IGNORECASE)


class NotDeployableError(Exception):
    pass


def grants(system):
    """The statements that the manual gives."""
    text = re.search(rf"```sql\n-- {system}\n(.*?)```", _MANUAL, re.DOTALL)[1]
    return [each for each in text.replace("...", PASSWORD).split(";") if each.strip()]


def _statements(scripts, dialect):
    for script in scripts:
        if _LINKS.search(script.text):
            raise NotDeployableError("the SQL links to another server")
        yield from (each.text for each in split(script, dialect_named(dialect)))


class PostgresServer:
    def __init__(self, server):
        self.server = server
        with server.connect() as connection:
            for statement in grants("Postgres"):
                connection.execute(statement)
            rules = Path(connection.execute("SHOW hba_file").fetchone()[0])
            rules.write_text(f"host all cdclint 127.0.0.1/32 md5\n{rules.read_text()}")
            connection.execute("SELECT pg_reload_conf()")

    def url(self, database):
        return f"postgresql://{LOGIN}@127.0.0.1:{self.server.port}/{database}"

    def deploy(self, scripts, schema=None):
        import psycopg

        self.server.create_database(name := f"shop_{uuid.uuid4().hex[:12]}")
        first = [f'CREATE SCHEMA IF NOT EXISTS "{schema}"', f'SET search_path = "{schema}", public']
        try:
            self.run(name, *(first if schema else ()), *_statements(scripts, "postgres"))
        except psycopg.Error as error:
            raise NotDeployableError(str(error)) from None
        return name

    def run(self, database, *statements):
        with self.server.connect(database) as connection:
            for statement in statements:
                connection.execute(statement)


class MysqlServer:
    """A connector's lists name the databases, so each deployment replaces the last."""

    def __init__(self, server):
        self.server = server
        # MariaDB's anonymous user would be matched first.
        self.run(None, "DROP USER IF EXISTS ''@localhost", *grants("MySQL"))

    def url(self, database):
        return f"mysql://{LOGIN}@127.0.0.1:{self.server.port}/{database}"

    def reset(self):
        with self.server.connect() as connection, connection.cursor() as cursor:
            cursor.execute("SHOW DATABASES")
            for (name,) in cursor.fetchall():
                if name not in ("mysql", "sys") and not name.endswith("_schema"):
                    cursor.execute(f"DROP DATABASE `{name}`")

    def deploy(self, scripts, schema=None):
        import pymysql

        name, statements = schema or "warehouse", list(_statements(scripts, "mysql"))
        try:
            self.run(None, f"CREATE DATABASE IF NOT EXISTS `{name}`")
            made = re.compile(r"^CREATE DATABASE (?!IF)", re.IGNORECASE)
            self.run(name, *(made.sub("CREATE DATABASE IF NOT EXISTS ", s) for s in statements))
        except pymysql.Error as error:
            raise NotDeployableError(str(error)) from None
        return name

    def run(self, database, *statements):
        with self.server.connect(database) as connection, connection.cursor() as cursor:
            for statement in statements:
                cursor.execute(statement)


class ClickHouseServer(ExitStack):
    """The real engine behind HTTP. Its Kafka tables name a mock broker, and never consume."""

    def __init__(self):
        require(find_spec("chdb") and find_spec("confluent_kafka"), "chdb and confluent-kafka")
        from chdb.session import Session
        from confluent_kafka import Producer

        super().__init__()
        self.folder = self.enter_context(TemporaryDirectory(prefix="cdclint-chdb-"))
        self._session = Session(f"{self.folder}?message_queue_disable_insertion=1")
        self.callback(self._session.close)
        self.http = ClickHouseOverHttp(self._session, f"cdclint:{PASSWORD}")
        self._place = self.enter_context(http_server(self.http))
        self._producer = Producer({"test.mock.num.brokers": 1, "log_level": 0})
        (broker,) = self._producer.list_topics(timeout=30).brokers.values()
        assert broker.host == "127.0.0.1"
        self._broker = f"{broker.host}:{broker.port}"
        self.callback(self.reset)  # With a Kafka table left, chdb takes a minute to close.

    def url(self, database):
        return f"clickhouse://{LOGIN}@{self._place}/{database}"

    def reset(self):
        """A sink connector's config names the database, so each deployment replaces the last."""
        query = (
            "SELECT format('DROP TABLE IF EXISTS `{}`.`{}` SYNC', database, name)"
            " FROM system.tables WHERE lower(database) NOT IN ('system', 'information_schema')"
            " ORDER BY engine NOT LIKE '%View'"
        )
        self.run("default", *self._session.query(query, "TSVRaw").bytes().decode().splitlines())

    def deploy(self, scripts, schema=None):
        name = schema or "warehouse"
        text = "\n".join(each.text for each in scripts)
        for each in {name, *re.findall(r"TABLE (?:IF NOT EXISTS )?(\w+)\.", text)}:
            self.run("default", f"CREATE DATABASE IF NOT EXISTS `{each}`")
        self.run(name, *_statements(scripts, "clickhouse"))
        return name

    def run(self, database, *statements):
        self._session.query(f"USE `{database}`")
        for statement in statements:
            try:
                run_in(self._session, self._local(statement))
            except RefusedError as error:
                raise NotDeployableError(str(error)) from None

    def _local(self, statement):
        statement = re.sub(r"\sON CLUSTER [^\s;]+", "", statement)
        statement = re.sub(r"\w+://[^']*", f"http://{self._place}", statement)
        statement = re.sub(r"^CREATE DATABASE (?!IF)", "CREATE DATABASE IF NOT EXISTS ", statement)
        statement, brokers = _BROKERS.subn(rf"\1'{self._broker}'", statement)
        engines = re.findall(r"\bENGINE\s*=?\s*(\w+)", statement, re.IGNORECASE)
        local = all(map(_LOCAL_ENGINE.fullmatch, engines)) and (brokers or "Kafka" not in engines)
        if not local or _REACHES_OUT.search(statement):
            raise NotDeployableError("the DDL reaches outside this machine")
        return statement


def deploy(folder, servers, worker):
    """Gives the address of each part. `servers` gives a dialect's server, or None."""
    workspace = open_workspace(folder, Options(), rule_names)
    if len(workspace.settings.pipelines) > 1:
        raise NotDeployableError("it has several pipelines")
    (pipeline,), files = workspace.settings.pipelines, workspace.files
    state, urls = FileReader(pipeline, files).state(), {}

    def scripts(inputs, dialect):
        found = (file for each in inputs for file in read_history(files, each.path, dialect).files)
        return [filled(file, pipeline.variables) for file in found]

    catalog = state.catalog
    used = {each.dialect: servers(each.dialect) for each in (catalog, *state.warehouses)}
    for server in used.values():
        getattr(server, "reset", list)()
    whole = not any(table.incomplete for table in catalog.tables.values())
    is_sql = pipeline.migrations and not read_history(files, pipeline.migrations.path).program
    if (server := used[catalog.dialect]) and whole and is_sql and not catalog.may_have_other_tables:
        schema = pipeline.default_schema
        if catalog.dialect == "mysql":
            schema = schema or next(iter(catalog.tables.values())).schema
        database = server.deploy(scripts([pipeline.migrations], catalog.dialect), schema)
        urls["source_url"] = server.url(database)
    for warehouse in state.warehouses[:1] if len(state.warehouses) == 1 else ():
        if pipeline.sinks and (server := used[warehouse.dialect]):
            named = next((e.text("database", "default") for e in state.connectors.sinks), None)
            named = named if warehouse.dialect == "clickhouse" else None
            database = server.deploy(scripts(pipeline.sinks, None), named)
            urls["warehouse_url"] = server.url(database)
    connectors = (*state.connectors.sources, *state.connectors.sinks)
    named_apart = len({each.name for each in connectors}) == len(connectors)
    if named_apart and not any(each.embedded or each.managed for each in connectors):
        for each in connectors:
            worker.configs[each.name] = {key: option.value for key, option in each.options.items()}
        worker.version = f"{pipeline.debezium_version}.0.Final"
        urls["connect_url"] = worker.url
    return urls
