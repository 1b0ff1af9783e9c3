"""A generated pipeline's database and Debezium connector, and the faults that they can have."""

from tests.end_to_end.generator.columns import KINDS, Column, Table, retypes

DELETED_ROWS = (3, 8)
DECIMAL_MODES = ("precise", "string", "double")
TIME_MODES = ("adaptive_time_microseconds", "connect", "isostring", "microseconds", "nanoseconds")
JSON = "org.apache.kafka.connect.json.JsonConverter"
DELETE_MODE = "transforms.unwrap.delete.tombstone.handling.mode"
_CLASSES = {"postgres": "postgresql.PostgresConnector", "mysql": "mysql.MySqlConnector"}


def converters(schemas):
    enable = {"value.converter.schemas.enable": str(schemas).lower()}
    return {"key.converter": JSON, "value.converter": JSON} | enable


def add_transform(config, name, kind, options):
    config["transforms"] = ",".join(filter(None, (config.get("transforms"), name)))
    config |= {f"transforms.{name}.{key}": v for key, v in ({"type": kind} | options).items()}


def add_unwrap(config, deletes, options=None):
    kind = "io.debezium.transforms.ExtractNewRecordState"
    add_transform(config, "unwrap", kind, options or {})
    config[DELETE_MODE] = deletes


class Source:
    """A sink sets the modes and the transforms that it needs. Faults come after that."""

    def __init__(self, random):
        self._random = random
        self.dialect = "mysql" if random.random() < 0.2 else "postgres"
        self.schema = "store" if self.dialect == "mysql" else "public"
        names = random.sample(("orders", "invoices", "parcels"), random.choice((1, 1, 2)))
        self.tables = [self._table(name) for name in names]
        self.table = self.tables[0]
        """The one that a fault strikes."""
        self._use = "USE store;\n" if self.dialect == "mysql" else ""
        self.migrations = ["CREATE DATABASE store;\n" + self._use] if self._use else [""]
        self.migrations[0] += "\n".join(map(self._create, self.tables))
        self.config = {"connector.class": "io.debezium.connector." + _CLASSES[self.dialect]}
        self.config["topic.prefix"] = "shop"
        if self.dialect == "postgres":
            self.config["plugin.name"] = "pgoutput"
            if random.random() < 0.3:
                self._migrate("ALTER TABLE {table} REPLICA IDENTITY FULL")
        else:
            self.config["database.include.list"] = "store"
        self._topic = f"shop.{self.schema}.{{}}"
        self._vary()

    def _table(self, name):
        random = self._random
        key = [
            Column("id", random.choice(self._known(("int", "bigint", "bigint", "uuid", "text"))))
        ]
        if random.random() < 0.25:
            key.insert(0, Column("tenant_id", "int"))
        others = [
            Column(random.choice(KINDS[kind].names.split()), kind, random.random() < 0.5)
            for kind in random.sample(self._known(KINDS), random.randint(3, 6))
        ]
        return Table(name, key, [Column("amount", "int"), *others])

    def _known(self, kinds):
        return [kind for kind in kinds if self._type(kind)]

    def _type(self, kind):
        return getattr(KINDS[kind], self.dialect)

    def _create(self, table):
        lines = [
            f"    {each.name} {self._type(each.kind)}{'' if each.nullable else ' NOT NULL'},\n"
            for each in table.columns
        ]
        return (
            f"CREATE TABLE {table.name} (\n{''.join(lines)}    PRIMARY KEY ({table.key_names})\n);"
        )

    def _migrate(self, statement):
        self.migrations.append(self._use + statement.format(table=self.table.name) + ";")

    def _vary(self):
        random, config = self._random, self.config
        if random.random() < 0.5:
            config["table.include.list"] = ",".join(map(self._pattern, self.tables))
        if random.random() < 0.2:
            config["column.include.list"] = self._column_list()
        if random.random() < 0.2:
            config["topic.creation.default.partitions"] = "3"
            config["topic.creation.default.replication.factor"] = "1"
        if random.random() < 0.2:
            route = {"regex": r"shop\.\w+\.(.*)", "replacement": "cdc_$1"}
            add_transform(config, "route", "org.apache.kafka.connect.transforms.RegexRouter", route)
            self._topic = "cdc_{}"

    def _pattern(self, table):
        return rf"{self.schema}\.{table.name}"

    def _column_list(self, without=None):
        pairs = ((table, column) for table in self.tables for column in table.columns)
        return ",".join(rf"{self._pattern(t)}\.{c.name}" for t, c in pairs if c is not without)

    def topic(self, table):
        return self._topic.format(table.name)

    def choose_modes(self, decimals, times):
        self.decimals, self.times = self._random.choice(decimals), self._random.choice(times)
        if self.decimals != DECIMAL_MODES[0]:
            self.config["decimal.handling.mode"] = self.decimals
        if self.times != TIME_MODES[0]:
            self.config["time.precision.mode"] = self.times

    def workload(self):
        """Rows in the snapshot and after it, updates of every column, NULLs, and deletes."""
        before, after = [], []
        for number, table in enumerate(self.tables):
            row = range(100 * number, 100 * number + 50)  # No two tables share a key.
            before += [self._insert(table, n) for n in row[1:4]]
            after += [self._insert(table, n) for n in row[4:10]]
            after += [self._update(table, row[n], row[n + 20]) for n in (2, 4, 5, 6, 7)]
            after += [self._update(table, row[4], row[41])]
            after += [
                f"DELETE FROM {table.name} WHERE {_where(table, row[n])};" for n in DELETED_ROWS
            ]
        return "\n".join([*before, "\n-- The connector starts here.\n" + self._use, *after])

    def _insert(self, table, n):
        values = _key(table, n) | _others(table, n)
        return (
            f"INSERT INTO {table.name} ({', '.join(values)}) VALUES ({', '.join(values.values())});"
        )

    def _update(self, table, n, to):
        changes = ", ".join(f"{name} = {value}" for name, value in _others(table, to).items())
        return f"UPDATE {table.name} SET {changes} WHERE {_where(table, n)};"

    def faults(self):
        found = [
            self.inserts_skipped,
            self.updates_skipped,
            self.deletes_skipped,
            self.column_left_off_the_list,
            self.column_excluded,
            self.table_excluded,
            self.topics_renamed,
            self.column_renamed,
            self.column_dropped,
            *[self.column_retyped] * 5,
            *[self.time_mode_changed, self.decimal_mode_changed] * 2,
            self.schemas_switched,
            self.keyed_by_a_changing_column,
            self.tombstones_off,
            self.default_on_a_nullable_column,
        ]
        if DELETE_MODE in self.config:
            found += [self.unwrap_removed, self.unwrap_treats_deletes_otherwise] * 2
        if self.dialect == "postgres":
            found += [self.no_replica_identity, self.key_outside_the_identity, self.unpublished]
        return found

    def inserts_skipped(self):
        self.config["skipped.operations"] = "c"

    def updates_skipped(self):
        self.config["skipped.operations"] = "u"

    def deletes_skipped(self):
        self.config["skipped.operations"] = "d"

    def column_left_off_the_list(self):
        self.config["column.include.list"] = self._column_list(
            self._random.choice(self.table.others)
        )

    def column_excluded(self):
        self.config.pop("column.include.list", None)
        self.config["column.exclude.list"] = rf".*\.{self._random.choice(self.table.columns).name}"

    def table_excluded(self):
        self.config.pop("table.include.list", None)
        self.config["table.exclude.list"] = self._pattern(self.table)

    def topics_renamed(self):
        self.config["topic.prefix"] = "shop2"

    def column_renamed(self):
        column = self._random.choice(self.table.others)
        self._migrate(f"ALTER TABLE {{table}} RENAME COLUMN {column.name} TO new_{column.name}")
        column.name = f"new_{column.name}"

    def column_dropped(self):
        self._migrate(f"ALTER TABLE {{table}} DROP COLUMN {self.table.others.pop().name}")

    def column_retyped(self):
        column, column.kind = self._random.choice(retypes(self.table.columns, self.dialect))
        name, kind = column.name, self._type(column.kind)
        if self.dialect == "mysql":
            self._migrate(
                f"ALTER TABLE {{table}} MODIFY {name} {kind}{' NOT NULL' * (not column.nullable)}"
            )
        else:
            self._migrate(
                f"ALTER TABLE {{table}} ALTER {name} TYPE {kind} USING {name}::text::{kind}"
            )

    def time_mode_changed(self):
        others = [mode for mode in TIME_MODES if mode != self.times]
        self.config["time.precision.mode"] = self._random.choice(others)

    def decimal_mode_changed(self):
        others = [mode for mode in DECIMAL_MODES if mode != self.decimals]
        self.config["decimal.handling.mode"] = self._random.choice(others)

    def schemas_switched(self):
        self.config |= converters(self.config["value.converter.schemas.enable"] == "false")

    def keyed_by_a_changing_column(self):
        self.config |= {
            "message.key.columns": f"{self.schema}.{self.table.name}:amount",
            "topic.creation.default.partitions": "3",
            "topic.creation.default.replication.factor": "1",
        }

    def tombstones_off(self):
        self.config["tombstones.on.delete"] = "false"

    def default_on_a_nullable_column(self):
        self.table.others[0].nullable = True
        if self.dialect == "mysql":
            self._migrate("ALTER TABLE {table} MODIFY amount int DEFAULT 1")
        else:
            self._migrate(
                "ALTER TABLE {table} ALTER amount DROP NOT NULL, ALTER amount SET DEFAULT 1"
            )

    def unwrap_removed(self):
        kept = [name for name in self.config["transforms"].split(",") if name != "unwrap"]
        self.config = {k: v for k, v in self.config.items() if ".unwrap." not in k}
        self.config["transforms"] = ",".join(kept)

    def unwrap_treats_deletes_otherwise(self):
        modes = ("drop", "tombstone", "rewrite", "rewrite-with-tombstone", "delete-to-tombstone")
        others = [mode for mode in modes if mode != self.config[DELETE_MODE]]
        self.config[DELETE_MODE] = self._random.choice(others)

    def no_replica_identity(self):
        self._migrate("ALTER TABLE {table} REPLICA IDENTITY NOTHING")

    def key_outside_the_identity(self):
        self._migrate("CREATE UNIQUE INDEX by_amount ON {table} (amount)")
        self._migrate("ALTER TABLE {table} REPLICA IDENTITY USING INDEX by_amount")

    def unpublished(self):
        self._migrate("CREATE PUBLICATION cdc")
        for table in self.tables[1:]:
            self._migrate(f"ALTER PUBLICATION cdc ADD TABLE {table.name}")
        self.config |= {"publication.name": "cdc", "publication.autocreate.mode": "disabled"}


def _literal(column, n):
    value = KINDS[column.kind].value(n)
    return f"'{value}'" if isinstance(value, str) else str(value)


def _key(table, n):
    """Neither column of a pair is unique by itself."""
    numbers = (n % 2, n // 2) if len(table.key) == 2 else (n,)
    return {each.name: _literal(each, at) for each, at in zip(table.key, numbers, strict=True)}


def _others(table, n):
    return {
        c.name: "NULL" if c.nullable and n % 100 in (1, 25) else _literal(c, n)
        for c in table.others
    }


def _where(table, n):
    return " AND ".join(f"{name} = {value}" for name, value in _key(table, n).items())
