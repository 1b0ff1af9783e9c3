"""Debezium Server's sinks and stores. Routing itself is compared with a real broker elsewhere."""

import json

import pytest

from cdclint import Project
from tests.command_line.shop import PASSWORD

TABLES = """\
CREATE TABLE claims (id bigint PRIMARY KEY, severity integer);
CREATE TABLE notes (id bigint PRIMARY KEY, claim bigint);
"""
SERVER = """\
debezium.sink.type=rabbitmq
debezium.source.connector.class=io.debezium.connector.postgresql.PostgresConnector
debezium.source.plugin.name=pgoutput
debezium.source.topic.prefix=ins
debezium.source.table.include.list=public.claims
debezium.source.offset.storage.file.filename=data/offsets.dat
"""
SETTINGS = 'migrations = "db"\nconnector = "application.properties"\nsink = "rabbitmq:broker"\n'
TOPIC = "ins.public.claims"
BY_TOPIC = {"exchange": "changes", "routingKey.source": "topic"}
OLD_BY_TOPIC = {"exchange": "changes", "routingKeyFromTopicName": "true"}
LOST = ["topic-table-mapping"]
UNSAFE = ["delivery-unsafe"]
QUORUM = {"x-queue-type": "quorum"}


def definitions(
    key="ins.#", exchange="changes", arguments=None, version="4.1.0", host="/", **queue
):
    place = {"vhost": host} if host else {}
    binding = {"source": exchange, "destination": "search", "routing_key": key}
    found = {
        "rabbit_version": version,
        "users": [{"name": "cdc", "password_hash": PASSWORD}],
        "parameters": [{"component": "shovel", "value": {"src-uri": f"amqp://a:{PASSWORD}@b"}}],
        "exchanges": [place | {"name": exchange, "type": "topic"}],
        "queues": [place | {"name": "search", "arguments": arguments or {}} | queue],
        "bindings": [place | binding | {"destination_type": "queue"}],
    }
    if host:
        found["parameters"][0] |= place
    return json.dumps(found, indent=2)


def lay_out(folder, sink=BY_TOPIC, more="", debezium="3.6", consumer="", **broker):
    options = "".join(f"debezium.sink.rabbitmq.{key}={value}\n" for key, value in sink.items())
    version = f'debezium-version = "{debezium}"\n' if debezium else ""
    folder.write("db/1.sql", TABLES)
    folder.write("application.properties", SERVER + options + more)
    folder.write("broker/definitions.json", definitions(**broker))
    folder.write("cdclint.toml", SETTINGS + version + consumer)


def consumer(source='queue = "search"', column="severity"):
    return f'[[consumer]]\nname = "indexer"\n{source}\ncolumns = ["{column}"]\n'


STREAM = "debezium.sink.type=rabbitmqstream\ndebezium.sink.rabbitmqstream.stream=search\n"
HEARTBEATS = "debezium.source.heartbeat.interval.ms=1000\n"
CASES = {
    "by topic": ({}, []),
    "another binding": ({"key": "ins.*"}, LOST),
    "one of two tables": ({"key": TOPIC, "more": "debezium.source.table.include.list=.*"}, LOST),
    "a queue for a table that is left out": (
        {"key": "#.notes"},
        ["sink-table-not-captured", *LOST],
    ),
    "exchange named as the topic": ({"sink": {}, "exchange": TOPIC, "key": "#"}, []),
    "no such exchange": ({"sink": {}}, LOST),
    "no exchange for heartbeats": (
        {"sink": {}, "exchange": TOPIC, "key": "#", "more": HEARTBEATS},
        LOST,
    ),
    "exchange before 2.4": (
        {"sink": {"exchange": "changes"}, "key": "#", "debezium": "2.3"},
        ["connector-option-ignored", *LOST],
    ),
    "former option": ({"sink": OLD_BY_TOPIC, "debezium": "3.5"}, []),
    "former option in 3.6": ({"sink": OLD_BY_TOPIC}, ["connector-option-ignored", *LOST]),
    "a fixed key wins up to 3.0": (
        {"sink": OLD_BY_TOPIC | {"routingKey": "x"}, "debezium": "3.0"},
        LOST,
    ),
    "no version": ({"debezium": ""}, []),
    "the record's key is JSON": ({"sink": BY_TOPIC | {"routingKey.source": "key"}}, LOST),
    "any key": ({"sink": BY_TOPIC | {"routingKey.source": "key"}, "key": "#"}, []),
    "hidden key": ({"sink": {"exchange": "changes", "routingKey": "${KEY}"}}, []),
    "hidden exchange": ({"sink": {"exchange": "${EXCHANGE}"}}, ["not-checked"]),
    "another virtual host": ({"host": "cdc"}, LOST),
    "its virtual host": (
        {"host": "cdc", "sink": BY_TOPIC | {"connection.virtual.host": "cdc"}},
        [],
    ),
    "in the URI": (
        {"host": "a/b", "sink": BY_TOPIC | {"connection.uri": f"amqp://u:{PASSWORD}@h/a%2Fb"}},
        [],
    ),
    "export of one host": ({"host": ""}, []),
    "declared unlike the queue": (
        {
            "sink": {"exchange": "changes", "routingKey": "search", "autoCreateRoutingKey": "true"},
            "key": "#",
            "arguments": {"x-single-active-consumer": True},
        },
        ["connector-invalid"],
    ),
    "default limit": ({"arguments": QUORUM}, UNSAFE),
    "no default before 4.0": ({"arguments": QUORUM, "version": "3.13.7"}, []),
    "limit turned off": ({"arguments": QUORUM | {"x-delivery-limit": -1}}, []),
    "refuses when full": ({"arguments": {"x-max-length": 9, "x-overflow": "reject-publish"}}, []),
    "not durable": ({"durable": False}, UNSAFE),
    "transient": ({"sink": BY_TOPIC | {"deliveryMode": "1"}}, UNSAFE),
    "stream": (
        {"more": STREAM, "arguments": {"x-queue-type": "stream"}, "consumer": consumer()},
        [],
    ),
    "not a stream": ({"more": STREAM}, ["connector-invalid"]),
    "consumer": ({"consumer": consumer()}, []),
    "consumer misreads": ({"consumer": consumer(column="region")}, ["sink-column-unknown"]),
    "queue as a topic": ({"consumer": consumer('topic = "search"', "x")}, ["sink-column-unknown"]),
    "no such queue": ({"consumer": consumer('queue = "serch"')}, LOST),
    "one cause": ({"consumer": consumer(), "key": "x"}, LOST),
}


@pytest.mark.parametrize(("parts", "rules"), CASES.values(), ids=CASES)
def test_findings(empty, parts, rules):
    lay_out(empty, **parts)
    printed = empty.run().out
    assert sorted(empty.rules()) == rules, printed
    assert PASSWORD not in printed


@pytest.mark.parametrize(("sink", "notes"), [("kafka", 0), ("kinesis", 1), ("rabbitmq", 1)])
def test_a_sink_that_is_not_followed_gets_one_note(empty, sink, notes):
    lay_out(empty, more=f"debezium.sink.type={sink}\n")
    empty.write("cdclint.toml", SETTINGS.replace("sink =", "#"))
    assert [each["rule"] for each in empty.findings()] == ["not-checked"] * notes


def compose(*volumes):
    return {"services": {"cdc": {"image": "quay.io/debezium/server:3.6", "volumes": volumes}}}


def pod(mount, **volume):
    container = {"image": "debezium/server", "volumeMounts": [{"name": "v", "mountPath": mount}]}
    spec = {"containers": [container], "volumes": [{"name": "v", **volume}] if volume else []}
    return {"kind": "StatefulSet", "spec": {"template": {"spec": spec}}}


@pytest.mark.parametrize(
    ("deployment", "lasts"),
    [
        (compose("./conf:/debezium/config:ro"), False),
        (compose("/debezium/data"), False),
        (compose("x:/debezium/dat"), False),
        (compose("${DATA:-./data}:/debezium/data/"), True),
        (compose({"type": "volume", "source": "cdc", "target": "/debezium"}), True),
        (compose("cdc:/debezium", {"type": "tmpfs", "target": "/debezium/data"}), False),
        (pod("/debezium/data", emptyDir={}), False),
        (pod("/debezium/data", persistentVolumeClaim={"claimName": "cdc"}), True),
        (pod("/debezium/data"), True),
    ],
)
def test_a_file_store_needs_a_volume(empty, deployment, lasts):
    lay_out(empty, consumer='worker = "deployment.yaml"')
    empty.write("deployment.yaml", json.dumps(deployment))
    assert empty.rules() == ([] if lasts else ["offsets-not-durable"])
    assert empty.run("bundle", "--out", "out").status == 0
    assert PASSWORD not in "".join(each.read_text() for each in (empty.root / "out").iterdir())


@pytest.mark.parametrize(
    ("offset", "storage", "severities"),
    [
        ({"memory": {}}, "persistent", ["warning"]),
        ({"file": {"fileName": "/debezium/data/offsets.dat"}}, "ephemeral", ["warning"]),
        ({"file": {"fileName": "/debezium/data/offsets.dat"}}, "persistent", []),
        ({"redis": {"address": "redis:6379"}}, "ephemeral", []),
        ({}, "ephemeral", ["info"]),
    ],
)
def test_the_operators_resource(empty, offset, storage, severities):
    lay_out(empty)
    config = {"topic.prefix": "ins", "plugin.name": "pgoutput"}
    spec = {
        "source": {
            "class": "io.debezium.connector.postgresql.PostgresConnector",
            "offset": offset,
            "config": config,
        },
        "sink": {"type": "rabbitmq", "config": BY_TOPIC},
        "runtime": {"storage": {"data": {"type": storage}}},
    }
    empty.write("server.yaml", json.dumps({"kind": "DebeziumServer", "spec": spec}))
    empty.write("cdclint.toml", SETTINGS.replace("application.properties", "server.yaml"))
    found = [each for each in empty.findings() if each["rule"] != "delivery-unsafe"]
    assert [(e["rule"], e["severity"]) for e in found] == [
        ("offsets-not-durable", s) for s in severities
    ]


def test_only_a_connector_with_a_schema_history_can_lose_it(empty):
    store = "io.debezium.relational.history.MemorySchemaHistory"
    lay_out(empty, more=f"debezium.source.schema.history.internal={store}\n")
    assert empty.rules() == []
    empty.append(
        "application.properties",
        "debezium.source.connector.class=io.debezium.connector.mysql.MySqlConnector\ndebezium.source.database.server.id=1",
    )
    assert empty.rules() == ["offsets-not-durable"]


def test_trace_and_the_graph_go_through_the_broker(empty):
    lay_out(empty, consumer=consumer())
    hops = [
        line.lstrip("├└─│ ").split("  ")[0]
        for line in empty.run("trace", "claims.severity").out.splitlines()
    ]
    assert [each for each in hops if each.startswith(("exchange", "queue", "sink"))] == [
        "exchange changes",
        "queue search",
        "sink indexer.severity",
    ]
    flows = {(each.topic.system, each.sink.name) for each in Project().lint().flows}
    assert flows == {("rabbitmq", "search"), ("rabbitmq", "indexer")}


def test_init_finds_the_definitions_and_the_container(empty):
    lay_out(empty, key="other")
    (empty.root / "cdclint.toml").unlink()
    empty.write("compose.yaml", json.dumps(compose()))
    empty.run("init")
    assert sorted(empty.rules()) == ["offsets-not-durable", *LOST]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        '{"a": 1}',
        '{"queues": [1]}',
        '{"exchanges": [{"name": "a", "type": "Topic"}]}',
        '{"policies": [{"pattern": "("}]}',
    ],
)
def test_a_file_that_holds_no_definitions_is_refused(empty, text):
    lay_out(empty)
    empty.write("broker/definitions.json", text)
    empty.run().assert_refused("broker/definitions.json")


def test_trace_shows_where_an_unroutable_change_is_lost(empty):
    lay_out(empty, key="other")
    assert "LOST: reaches no queue" in empty.run("trace", "claims.severity").out


PROPERTIES = SERVER + (
    "debezium.sink.rabbitmq.exchange=changes\n"
    "debezium.sink.rabbitmq.routingKey=ins.changed\n"
    "debezium.source.column.exclude.list=public.claims.severity\n"
    f"debezium.source.database.password={PASSWORD}\n"
    f"debezium.source.column.mask.hash.MD5.with.salt.{PASSWORD}=\n"
)
VARIABLES = {
    key.upper().replace(".", "_"): value
    for key, value in (line.split("=") for line in PROPERTIES.splitlines())
}
IMAGE = {"image": "quay.io/debezium/server"}
SERVICE = IMAGE | {"volumes": ["offsets:/debezium/data"]}
POD = IMAGE | {"volumeMounts": [{"name": "offsets", "mountPath": "/debezium/data"}]}
FORMS = {
    "mapping": {"services": {"cdc": SERVICE | {"environment": VARIABLES}}},
    "list": {
        "services": {"cdc": SERVICE | {"environment": [f"{k}={v}" for k, v in VARIABLES.items()]}}
    },
    "pod": {"containers": [POD | {"env": [{"name": k, "value": v} for k, v in VARIABLES.items()]}]},
    "variables in a ConfigMap": {"apiVersion": "v1", "kind": "ConfigMap", "data": VARIABLES},
    "file in a ConfigMap": {
        "apiVersion": "v1",
        "kind": "ConfigMap",
        "data": {"application.properties": PROPERTIES},
    },
}


@pytest.mark.parametrize("form", FORMS)
def test_options_in_a_deployment_are_read_and_bundled(empty, form):
    lay_out(empty)
    empty.write("server.yaml", json.dumps(FORMS[form], indent=2))
    settings = SETTINGS.replace("application.properties", "server.yaml")
    empty.write("cdclint.toml", settings + consumer())
    assert empty.rules() == ["sink-column-not-captured"]
    assert empty.run("bundle", "--out", "out").status == 0
    assert empty.rules("--config", "out") == ["sink-column-not-captured"]
    packed = "".join(each.read_text() for each in (empty.root / "out").iterdir())
    assert PASSWORD.lower() not in packed.lower()


def test_init_finds_a_server_that_has_only_variables(empty):
    lay_out(empty, key="other")
    for path in ("cdclint.toml", "application.properties"):
        (empty.root / path).unlink()
    empty.write("compose.yaml", json.dumps(FORMS["mapping"]))
    empty.run("init")
    assert empty.rules() == LOST


def test_a_containers_variables_override_the_properties(empty):
    lay_out(empty, consumer='worker = "compose.yaml"')
    service = SERVICE | {"environment": {"DEBEZIUM_SOURCE_TOPIC_PREFIX": "other"}}
    empty.write("compose.yaml", json.dumps({"services": {"cdc": service}}))
    assert empty.rules() == LOST


def test_a_server_with_no_table_still_counts_as_publishing(empty):
    lay_out(empty)
    empty.write("db/2.sql", "DROP TABLE claims, notes;")
    assert "captured-table-missing" in empty.rules()
    assert "No given connector publishes" not in empty.run().out


def test_no_kafka_table_is_generated_for_what_goes_to_rabbitmq(empty):
    lay_out(empty)
    result = empty.run("generate", "--for", "clickhouse")
    assert "CREATE" not in result.out
    assert "writes to rabbitmq" in result.err
