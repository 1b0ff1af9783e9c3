"""Writes a healthy pipeline of a given size."""

import json
from pathlib import Path

COLUMNS = 20
FILES_PER_TABLE = 4
_TYPES = (
    ("bigint", "Int64"),
    ("text", "String"),
    ("integer", "Int32"),
    ("numeric(12, 2)", "Decimal(12, 2)"),
    ("boolean", "Bool"),
)


def generate(folder: Path, tables: int, added: int = 2) -> list[str]:
    """Write the files, and return the arguments that lint them from `folder`.

    Each table gains its last `added` columns by `ALTER TABLE`, one a statement.
    """
    (folder / "migrations").mkdir(parents=True)
    (folder / "sink").mkdir()
    entries = []
    for number in range(tables):
        table = f"table_{number}"
        columns = [(f"column_{i}" if i else "id", *_TYPES[i % len(_TYPES)]) for i in range(COLUMNS)]
        for step, sql in enumerate(
            _migrations(table, columns, added), number * FILES_PER_TABLE + 1
        ):
            (folder / "migrations" / f"{step:05}_{table}.sql").write_text(sql)
        (folder / "sink" / f"{number + 1:05}_{table}.sql").write_text(_sink(table, columns))
        entries += [rf"public\.{table}\.{name}" for name, _, _ in columns]
    (folder / "connector.json").write_text(json.dumps(_connector(entries), indent=2))
    return ["--migrations", "migrations", "--connector", "connector.json", "--sink", "sink"]


def _migrations(table: str, columns: list[tuple[str, str, str]], added: int) -> list[str]:
    definitions = [f"{name} {sql_type}" for name, sql_type, _ in columns]
    first = ",\n    ".join(definitions[:-added])
    alters = [f"ALTER TABLE {table} ADD COLUMN {each};\n" for each in definitions[-added:]]
    return [
        f"CREATE TABLE {table} (\n    {first},\n    PRIMARY KEY (id)\n);\n",
        "".join(alters[: added // 2]),
        "".join(alters[added // 2 :]) + f"CREATE INDEX ON {table} (column_1);\n",
        f"ALTER TABLE {table} REPLICA IDENTITY FULL;\n",
    ]


def _sink(table: str, columns: list[tuple[str, str, str]]) -> str:
    definitions = ",\n    ".join(f"{name} {sink_type}" for name, _, sink_type in columns)
    names = ", ".join(name for name, _, _ in columns)
    return f"""\
CREATE TABLE kafka_{table} (
    {definitions},
    __deleted String
) ENGINE = Kafka SETTINGS
    kafka_broker_list = 'kafka:9092', kafka_topic_list = 'shop.public.{table}',
    kafka_group_name = 'warehouse', kafka_format = 'JSONEachRow';

CREATE TABLE {table} (
    {definitions},
    is_deleted UInt8
) ENGINE = ReplacingMergeTree ORDER BY id;

CREATE MATERIALIZED VIEW {table}_mv TO {table} AS
SELECT {names}, __deleted = 'true' AS is_deleted FROM kafka_{table};
"""


def _connector(entries: list[str]) -> dict[str, str]:
    return {
        "connector.class": "io.debezium.connector.postgresql.PostgresConnector",
        "plugin.name": "pgoutput",
        "topic.prefix": "shop",
        "column.include.list": ",".join(entries),
        "decimal.handling.mode": "string",
        "value.converter": "org.apache.kafka.connect.json.JsonConverter",
        "value.converter.schemas.enable": "false",
        "transforms": "unwrap",
        "transforms.unwrap.type": "io.debezium.transforms.ExtractNewRecordState",
        "transforms.unwrap.delete.tombstone.handling.mode": "rewrite",
    }
