"""One run's database on a server: runs its scripts, and tells when a connector has read them."""

import re
import subprocess
import time

_MYSQL_OWN = {"mysql", "sys", "information_schema", "performance_schema"}


class _Database:
    """Scripts go through the server's own client, which splits them into statements."""

    def query(self, script):
        done = self._run(script, self.strict)
        if done.returncode:
            raise RuntimeError(done.stderr.strip())
        return done.stdout.strip()

    def attempt(self, script):
        """Runs every statement, and gives what the server said to those that it rejected."""
        return re.findall(r"ERROR[^:]*: +(.*)", self._run(script, self.lenient).stderr)

    def _run(self, script, flag):
        command = [*self.client(), flag]
        return subprocess.run(command, input=script, encoding="utf-8", capture_output=True)

    def fetch(self, query):
        with self.connect() as connection, connection.cursor() as cursor:
            cursor.execute(query)
            names = [column[0] for column in cursor.description]
            return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]

    def rows(self):
        """Each table's, by its bare name."""
        tables = self.fetch(
            "SELECT table_schema AS s, table_name AS t FROM information_schema.tables"
            f" WHERE table_type = 'BASE TABLE' AND {self.in_schemas()}"
        )
        select = 'SELECT * FROM "{s}"."{t}"'.replace('"', self.quote)
        return {table["t"]: self.fetch(select.format(**table)) for table in tables}

    def keys(self):
        """Each table's primary key."""
        columns = self.fetch(
            "SELECT table_name AS t, column_name AS c FROM information_schema.table_constraints"
            " JOIN information_schema.key_column_usage"
            " USING (table_schema, table_name, constraint_name)"
            f" WHERE constraint_type = 'PRIMARY KEY' AND {self.in_schemas()}"
        )
        return {
            one["t"]: [each["c"] for each in columns if each["t"] == one["t"]] for one in columns
        }

    @property
    def login(self):
        return {
            "database.hostname": self.server.host,
            "database.port": str(self.server.port),
            "database.user": self.server.user,
            "database.password": "",
        }


class PostgresDatabase(_Database):
    strict, lenient, quote = "-vON_ERROR_STOP=1", "-vON_ERROR_STOP=0", '"'

    def __init__(self, server, name):
        self.server, self.name = server, name
        self.drop()
        self._administer(f'CREATE DATABASE "{name}" TEMPLATE template0')
        self.settings = self.login | {"database.dbname": name, "database.sslmode": "disable"}
        self.jdbc_url = f"jdbc:postgresql://{server.host}:{server.port}/{name}?sslmode=disable"

    def _administer(self, statement):
        with self.server.connect("template1") as connection:
            return connection.execute(statement).rowcount

    def drop(self):
        """Its slots go with it."""
        slots = f"FROM pg_replication_slots WHERE active AND database = '{self.name}'"
        while self._administer(f"SELECT pg_terminate_backend(active_pid) {slots}"):
            time.sleep(0.1)
        self._administer(f'DROP DATABASE IF EXISTS "{self.name}" WITH (FORCE)')

    def version(self):
        return "PostgreSQL " + self.query("SHOW server_version").split()[0]

    def client(self):
        return ["psql", "-XqAt", self.server.dsn(self.name)]

    def connect(self):
        return self.server.connect(self.name)

    def in_schemas(self):
        return "table_schema NOT IN ('pg_catalog', 'information_schema')"

    def mark(self):
        """A place in the log after all that is committed. A connector sends a record for it."""
        return self.fetch("SELECT pg_logical_emit_message(true, 'mark', '') - '0/0' AS at")[0]["at"]

    def passed(self, offset, mark):
        return "snapshot" not in offset and int(offset["lsn"]) >= mark


class MysqlDatabase(_Database):
    """Unless it is to have its `own`, a script creates and USEs databases, which go with this."""

    strict, lenient, quote = "--force=0", "--force", "`"

    def __init__(self, server, name, own=False):
        self.server, self.name = server, name if own else None
        self.drop()
        if own:
            server.create_database(name)
        # Otherwise a sink that looks for its table finds that of another run.
        own_tables = "nullDatabaseMeansCurrent=true"
        self.jdbc_url = f"jdbc:mysql://{server.host}:{server.port}/{name}?useSSL=false&{own_tables}"
        self.settings = self.login | {
            "database.server.id": "2",
            "schema.history.internal": "io.debezium.relational.history.MemorySchemaHistory",
            "heartbeat.interval.ms": "1",  # Heartbeats carry the offsets that `passed` reads.
        }

    def _names(self):
        if self.name:
            return [self.name]
        names = {row["Database"] for row in self.fetch("SHOW DATABASES")} - _MYSQL_OWN
        return [name for name in names if not name.endswith("_copy")]

    def drop(self):
        with self.server.connect() as connection, connection.cursor() as cursor:
            for name in self._names():
                cursor.execute(f"DROP DATABASE IF EXISTS `{name}`")

    def version(self):
        return "MySQL " + self.query("SELECT VERSION()")

    def client(self):
        server = self.server
        login = [f"-h{server.host}", f"-P{server.port}", f"-u{server.user}"]
        login += [f"-D{self.name}"] if self.name else []
        return ["mysql", "--no-defaults", "-NB", "--default-character-set=utf8mb4", *login]

    def connect(self):
        return self.server.connect()

    def in_schemas(self):
        return "table_schema IN ('{}')".format("', '".join(self._names()))

    def mark(self):
        return self.query("FLUSH BINARY LOGS; SHOW BINARY LOG STATUS").split()[0]

    def passed(self, offset, mark):
        return "snapshot" not in offset and str(offset.get("file")) >= mark
