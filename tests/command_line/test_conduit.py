"""Conduit pipelines. The Postgres source's outcomes are those of a real Conduit."""

import json

import pytest
import yaml

from tests.command_line.shop import PASSWORD, queue

TABLE = "CREATE TABLE claims (id bigint PRIMARY KEY, holder text NOT NULL);\n"
SETTINGS = 'migrations = "db"\nconnector = "pipeline.yaml"\n'
COLLECTION = '{{ index .Metadata "opencdc.collection" }}'
NO_AVRO = {"logrepl.withAvroSchema": "false"}
MYSQL = {"plugin": "standalone:mysql@v0.2.0", "dsn": f"cdc:{PASSWORD}@tcp(db:3306)/cover"}
KAFKA = {"plugin": "builtin:kafka"}
DEBEZIUM = KAFKA | {"sdk.record.format": "debezium/json"}


def connector(role, settings):
    settings = {"url": f"postgres://cdc:{PASSWORD}@db/cover"} | settings
    plugin = settings.pop("plugin", "builtin:postgres")
    return {"id": role, "type": role, "plugin": plugin, "settings": settings}


def processor(plugin, condition="", **settings):
    return {"id": plugin, "plugin": plugin, "condition": condition, "settings": settings}


def pipeline(source=None, to=None, processors=()):
    ends = [
        connector("source", {"tables": "claims"} | (source or {})),
        connector("destination", to or {}),
    ]
    one = {"id": "cover", "connectors": ends, "processors": list(processors)}
    return yaml.dump({"version": "2.2", "pipelines": [one]})


def lay_out(folder, sql=TABLE, copy=TABLE, reads=None, topic="claims", **parts):
    folder.write("db/1.sql", sql)
    folder.write("pipeline.yaml", pipeline(**parts))
    if reads:
        consumer = f'[[consumer]]\nname = "app"\ntopic = "{topic}"\ncolumns = {json.dumps(reads)}'
        folder.write("cdclint.toml", SETTINGS + consumer)
    else:
        folder.write("warehouse/1.sql", copy)
        folder.write("cdclint.toml", f'{SETTINGS}sink = "postgres:warehouse"')


def typed(kind):
    return TABLE.replace("text", kind)


WIDER = TABLE + "ALTER TABLE claims ADD region text;"
TWO = TABLE + "CREATE TABLE notes (id bigint PRIMARY KEY, body text);"
COMPOSITE = "CREATE TABLE claims (id int, part int, holder text, PRIMARY KEY (id, part));"
EXCLUDE = processor("field.exclude", fields=".Payload.After.region")
RENAME = processor("field.rename", mapping=".Payload.After.holder:owner")
ONLY_CLAIMS = '{{ eq (index .Metadata "opencdc.collection") "claims" }}'
RENAMED = TABLE.replace("holder", "owner")
CASES = {
    "same shape": ({}, []),
    "excluded column": ({"sql": WIDER, "processors": [EXCLUDE]}, []),
    "excluded, and read": (
        {"sql": WIDER, "copy": WIDER, "processors": [EXCLUDE]},
        ["sink-column-not-captured"],
    ),
    "renamed": ({"copy": RENAMED, "processors": [RENAME]}, []),
    "renamed in one place": (
        {"processors": [RENAME]},
        ["sink-column-not-captured", "sink-field-rejected"],
    ),
    "a rename adds its field to every table": (
        {
            "sql": TWO,
            "copy": TWO.replace("holder", "owner"),
            "source": {"tables": "*"},
            "processors": [RENAME],
        },
        ["sink-field-rejected"],
    ),
    "a rename for one table": (
        {
            "sql": TWO,
            "copy": TWO.replace("holder", "owner"),
            "source": {"tables": "*"},
            "processors": [RENAME | {"condition": ONLY_CLAIMS}],
        },
        [],
    ),
    "set": (
        {"processors": [processor("field.set", field=".Payload.After.origin", value="eu")]},
        ["sink-field-rejected"],
    ),
    "set collection": (
        {
            "copy": TABLE.replace("claims", "old"),
            "processors": [
                processor("field.set", field='.Metadata["opencdc.collection"]', value="old")
            ],
        },
        [],
    ),
    "filtered out": (
        {"processors": [processor("filter", ONLY_CLAIMS)]},
        ["sink-table-not-captured"],
    ),
    "not a reference": (
        {"processors": [processor("field.exclude", fields="holder")]},
        ["connector-invalid"],
    ),
    "script": ({"sql": WIDER, "processors": [processor("custom.javascript", script="x")]}, []),
    "number into text": ({"sql": typed("int")}, ["sink-column-type"]),
    "converted": (
        {
            "sql": typed("int"),
            "processors": [
                processor("field.convert", field=".Payload.After.holder", type="string")
            ],
        },
        [],
    ),
    **{
        f"{kind} copied": ({"sql": typed(kind), "copy": typed(kind)}, [])
        for kind in (
            "numeric(9,2)",
            "date",
            "timestamptz",
            "timestamp",
            "jsonb",
            "uuid",
            "bytea",
            "bool",
            "real",
        )
    },
    "numeric with no scale": (
        {"sql": typed("numeric"), "copy": typed("numeric")},
        ["sink-column-type"],
    ),
    "numeric into float": (
        {"sql": typed("numeric(9,2)"), "copy": typed("float8")},
        ["sink-column-type"],
    ),
    "no Avro type": ({"sql": typed("int[]"), "copy": typed("int[]")}, ["connector-invalid"]),
    "without Avro": ({"sql": typed("int[]"), "copy": typed("int[]"), "source": NO_AVRO}, []),
    "dropped table": ({"sql": TABLE + "DROP TABLE claims;"}, ["captured-table-missing"]),
    "unlisted table": ({"sql": TWO, "copy": TWO}, ["sink-table-not-captured"]),
    "schema in the list": ({"source": {"tables": "public.claims"}}, ["connector-invalid"]),
    "space in the list": (
        {"sql": TWO, "copy": TWO, "source": {"tables": "claims, notes"}},
        ["connector-invalid"],
    ),
    "hidden list": ({"sql": WIDER, "source": {"tables": "${TABLES}"}}, []),
    "composite key": ({"sql": COMPOSITE, "copy": COMPOSITE}, ["connector-invalid"]),
    "new table": ({"sql": TWO, "source": {"tables": "*"}}, ["topic-table-mapping"]),
    "no destination key": ({"copy": TABLE.replace("PRIMARY KEY", "")}, ["connector-invalid"]),
    "column that needs a value": (
        {"copy": TABLE + "ALTER TABLE claims ADD x int NOT NULL;"},
        ["sink-column-unknown"],
    ),
    "publication": (
        {"sql": TWO + "CREATE PUBLICATION conduitpub FOR TABLE notes;"},
        ["snapshot-only"],
    ),
    "table template": (
        {"copy": TABLE.replace("claims", "raw_claims"), "to": {"table": f"raw_{COLLECTION}"}},
        [],
    ),
    "another table": ({"to": {"table": "public.claims"}}, ["topic-table-mapping"]),
    "mysql": ({"source": MYSQL}, []),
    "mysql, wider": ({"sql": WIDER, "source": MYSQL}, ["sink-field-rejected"]),
    "mysql, excluded": (
        {"sql": TWO, "copy": TWO, "source": MYSQL | {"tables": "*,-^not"}},
        ["sink-table-not-captured"],
    ),
    "opencdc": ({"to": KAFKA, "reads": ["holder", "payload.after.id", "operation", "key.id"]}, []),
    "opencdc, misread": ({"to": KAFKA, "reads": ["owner"]}, ["sink-column-unknown"]),
    "topic template": (
        {"to": KAFKA | {"topic": f"cdc.{COLLECTION}"}, "reads": ["id"]},
        ["topic-table-mapping"],
    ),
    "debezium": ({"to": DEBEZIUM, "reads": ["holder", "op", "source.opencdc.collection"]}, []),
    "debezium, date": (
        {"sql": typed("date"), "to": DEBEZIUM, "reads": ["id"]},
        ["connector-invalid"],
    ),
    "fraction": (
        {"sql": typed("numeric(9,2)"), "to": KAFKA, "reads": ["id"]},
        ["sink-column-type"],
    ),
}


@pytest.mark.parametrize(("parts", "rules"), CASES.values(), ids=CASES)
def test_findings(empty, parts, rules):
    lay_out(empty, **parts)
    assert sorted(empty.rules()) == rules, empty.run().out


@pytest.mark.parametrize(("source", "is_noted"), [({}, True), (NO_AVRO, False)])
def test_a_delete_stops_a_source_that_makes_avro_schemas(empty, source, is_noted):
    lay_out(empty, source=source)
    assert ("the first delete stops the pipeline" in empty.run().out) == is_noted


def test_a_change_that_drops_a_table_is_an_error(empty):
    lay_out(empty, source={"tables": "*"})
    empty.commit()
    empty.write("db/2.sql", "DROP TABLE claims;")
    assert empty.rules("--base", "HEAD") == ["breaking-source-change"]


def test_trace_follows_a_processor(empty):
    lay_out(empty, copy=RENAMED, processors=[RENAME])
    traced = empty.run("trace", "holder").out
    assert "renames holder to owner" in traced
    assert "sink public.claims.owner" in traced


def test_init_finds_the_pipeline_and_its_destination(empty):
    lay_out(empty, sql=WIDER)
    (empty.root / "cdclint.toml").unlink()
    empty.run("init")
    assert empty.rules() == ["sink-field-rejected"]


@pytest.mark.parametrize("source", [{}, MYSQL])
def test_a_bundle_has_the_findings_and_no_password(empty, source):
    lay_out(empty, sql=WIDER, source=source, processors=[RENAME], to={"table": COLLECTION})
    assert empty.run("bundle", "--out", "out").status == 0
    assert PASSWORD not in "".join(each.read_text() for each in (empty.root / "out").iterdir())


def test_a_flat_kafka_table_is_not_told_to_add_a_transform(empty):
    lay_out(empty, to=KAFKA | {"topic": "shop.public.claims"}, copy=queue("claims", "id"))
    empty.write("cdclint.toml", f'{SETTINGS}sink = "warehouse"')
    (mismatch,) = (each for each in empty.findings() if each["severity"] == "error")
    assert mismatch["fix"] == "read payload.after.id, and the other fields likewise"


def test_what_depends_on_the_data_is_no_refusal(empty):
    lay_out(empty)
    assert "takes no NULL" in empty.run().out
    assert empty.run("topics").status == 0


def test_a_bundle_keeps_the_database_of_a_dsn(empty):
    sql = TABLE.replace(");", ", region text);")
    lay_out(empty, sql=sql, source=MYSQL)
    empty.run("bundle", "--out", "out")
    assert [each["table"] for each in empty.findings("--config", "out")] == ["cover.claims"]
    assert PASSWORD not in "".join(each.read_text() for each in (empty.root / "out").iterdir())


def test_a_fix_names_no_option_of_debezium(empty):
    lay_out(empty, to=KAFKA, source=NO_AVRO, reads=["id", "__deleted", "__lsn"])
    fixes = [each["fix"] for each in empty.findings() if each["rule"] == "sink-column-unknown"]
    assert len(fixes) == 2
    assert "operation is 'delete'" in fixes[0]
    assert "unwrap" not in "".join(fixes)
