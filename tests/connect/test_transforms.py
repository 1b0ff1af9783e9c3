"""What `test_real_transforms.py` cannot show: older releases, causes, unknowns, other vendors."""

import pytest

from cdclint.model.message import Availability, Event
from cdclint.model.version import Version
from tests.connect.pipeline import ORDERS, chain, json_converters, names, received, sent

UNWRAP = "ExtractNewRecordState"
MODE = f"{UNWRAP} delete.tombstone.handling.mode="
OLD_MODE = f"{UNWRAP} delete.handling.mode="
REWRITE = MODE + "rewrite"
ICEBERG = "org.apache.iceberg.connect.transforms."
ROUTER = r"RegexRouter regex=.*\.public\.(.*) replacement=raw_$1"


def stream_of(*transforms, **options):
    return sent(chain(*transforms), **options).streams[0]


def fate(stream, event):
    record = stream.records.get(event)
    if record is None or record.value is None:
        return "null" if record else "dropped"
    if record.value.availability is Availability.NULL:
        return "typed null"
    return record.value.schema.field("__deleted").constant


@pytest.mark.parametrize(
    ("version", "written", "delete", "tombstone", "fix"),
    [
        ("1.9", UNWRAP, "dropped", "dropped", None),
        ("3.1", UNWRAP, "dropped", "dropped", None),
        ("3.2", UNWRAP, "typed null", "dropped", None),
        ("2.4", OLD_MODE + "none", "typed null", "dropped", None),
        ("3.1", OLD_MODE + "rewrite drop.tombstones=false", "true", "null", None),
        ("3.2", OLD_MODE + "rewrite", "typed null", "dropped", "handling.mode=rewrite"),
        (
            "3.2",
            OLD_MODE + "rewrite drop.tombstones=false",
            "typed null",
            "dropped",
            "with-tombstone",
        ),
        ("3.2", f"{UNWRAP} drop.tombstones=false", "typed null", "dropped", None),
        ("2.4", REWRITE, "dropped", "dropped", "t0.delete.handling.mode=rewrite"),
        ("2.5", REWRITE, "true", "dropped", None),
        ("2.5", REWRITE + " delete.handling.mode=drop", "true", "dropped", None),
        ("3.6", MODE + "delete-to-tombstone", "null", "dropped", None),
        ("3.6", MODE + "rewrite-with-tombstone", "true", "null", None),
    ],
)
def test_what_the_unwrap_makes_of_a_delete_by_release(version, written, delete, tombstone, fix):
    result = sent(chain(written), Version.parse(version))
    (stream,) = result.streams
    assert (fate(stream, Event.DELETE), fate(stream, Event.TOMBSTONE)) == (delete, tombstone)
    assert (Event.DELETE in stream.lost) == (delete != "true")
    assert [fault.fix.endswith(fix) for fault in result.faults] == ([True] if fix else [])


@pytest.mark.parametrize(
    ("version", "transforms", "kind", "proven", "words"),
    [
        ("2.2", [f"{UNWRAP} add.fields=gtid"], "refused", True, "needs the field gtid"),
        ("2.3", [f"{UNWRAP} add.fields=gtid"], "option-ignored", True, "source.gtid"),
        ("3.1", [MODE + "delete-to-tombstone"], "refused", True, "does not take"),
        ("3.6", [f"{UNWRAP} add.field=op"], "option-ignored", True, "t0.add.fields"),
        ("3.6", [f"{UNWRAP} add.source.fields=lsn"], "option-ignored", True, "removed in"),
        ("3.6", ["RegexRouter regexp=a replacement=b"], "refused", True, "rename regexp to regex"),
        ("3.6", ["Flatten"], "refused", True, "Flatten$Value"),
        ("3.6", ["Flatten$Value", UNWRAP], "refused", True, "needs the field after"),
        ("3.6", ["ValueToKey fields=id"], "refused", True, "lies inside after"),
        ("3.6", [UNWRAP, "ValueToKey fields=id"], "refused", False, "the first delete"),
        (
            "3.6",
            ["MaskField$Value fields=status predicate=nulls negate=true"],
            "mask-ineffective",
            True,
            "orders.status",
        ),
        ("3.6", ["ReplaceField$Value exclude=after.photo"], "mask-ineffective", True, "alone"),
        ("3.6", ["Cast$Value spec=total:string"], "option-ignored", True, "orders.total"),
        ("3.6", [UNWRAP, "ReplaceField$Value blacklist=photo"], "option-ignored", True, "Kafka 4"),
        (
            "3.6",
            [UNWRAP, "TimestampConverter$Value field=placed_at target.type=Timestamp"],
            "value-corrupted",
            True,
            "unix.precision=microseconds",
        ),
    ],
)
def test_a_fault_is_reported_once_with_its_fix(version, transforms, kind, proven, words):
    (fault,) = sent(chain(*transforms), Version.parse(version)).faults
    assert (fault.kind, fault.proven) == (kind, proven)
    assert words in fault.message + fault.fix


@pytest.mark.parametrize(
    ("listing", "kind"), [("", "option-ignored"), ("t0,", "refused"), ("t0,t0", "refused")]
)
def test_the_list_of_aliases_decides_what_runs(listing, kind):
    (fault,) = sent(chain(UNWRAP) | {"transforms": listing}).faults
    assert fault.kind == kind


@pytest.mark.parametrize(
    ("transform", "name", "fix"),
    [
        ("ReplaceField$Value exclude=due", "due", "remove due from transforms.t1.exclude"),
        ("ReplaceField$Value include=id", "due", "add due to transforms.t1.include"),
        ("ReplaceField$Value renames=due:due_on", "due", "read it as due_on"),
        ("ReplaceField$Value include=id renames=due:due_on", "due_on", "add due to"),
        ("Flatten$Value", "weight", "decimal.handling.mode=string"),
    ],
)
def test_a_lost_column_remembers_its_cause(transform, name, fix):
    lost = {d.name: d for d in stream_of(UNWRAP, transform).typical.value.schema.dropped}[name]
    assert (lost.cause.name, lost.origin.table) == ("transform t1", "public.orders")
    assert fix in lost.cause.fix


def test_a_filtered_table_keeps_the_topic_that_it_would_have_had():
    stream = stream_of("Filter predicate=orders", ROUTER)
    assert (stream.topic, stream.records) == ("raw_orders", {})
    assert stream.lost[Event.INSERT].name == "transform t0"


def test_behind_an_unmodelled_transform_only_the_topic_is_followed():
    result = sent(chain("com.example.Unwrap$Value", "ValueToKey fields=id", ROUTER))
    (stream,) = result.streams
    assert (stream.topic, stream.topic_unknown, result.faults) == ("raw_orders", None, ())
    assert "com.example.Unwrap$Value" in stream.unmodelled.reason


@pytest.mark.parametrize(
    ("transform", "fields_known", "topic_known"),
    [
        ("com.example.Route", False, False),
        ("RegexRouter regex=${FROM} replacement=x", True, False),
        (r"RegexRouter regex=\p{IsGreek} replacement=x", True, False),
        ("ReplaceField$Value exclude=${HIDDEN}", False, True),
        ("Flatten$Value predicate=header", False, True),
        (ROUTER + " predicate=header", True, False),
        ("InsertField$Value static.field=region static.value=${REGION}", True, True),
    ],
)
def test_an_unknown_silences_only_what_depends_on_it(transform, fields_known, topic_known):
    stream = stream_of(transform)
    assert (not stream.unmodelled, not stream.topic_unknown) == (fields_known, topic_known)


def test_a_router_sees_through_a_prefix_that_it_shares():
    options = chain(r"RegexRouter regex=${ENV}\.public\.(.*) replacement=${ENV}_$1")
    assert sent(options | {"topic.prefix": "${ENV}"}).streams[0].topic == "*_orders"


@pytest.mark.parametrize(
    ("options", "stops"),
    [
        ({}, True),
        ({"table.include.list": "public.orders"}, False),
        ({"table.include.list": "${TABLES}"}, False),
        ({"errors.tolerance": "all"}, False),
    ],
)
def test_failing_on_a_table_is_a_fault_only_if_that_stops_the_connector(options, stops):
    sql = ORDERS + "CREATE TABLE users (id int PRIMARY KEY);"
    faults = sent(chain("EventRouter") | options, sql=sql).faults
    assert ["public.users" in fault.message for fault in faults] == [True] * stops


@pytest.mark.parametrize(
    "option", [{"heartbeat.interval.ms": 500}, {"provide.transaction.metadata": True}]
)
def test_records_that_are_not_rows_meet_the_transforms_too(option):
    extract = "ExtractField$Value field=after"
    assert [fault.kind for fault in sent(chain(extract) | option).faults] == ["refused"]
    assert sent(chain(extract + " predicate=orders") | option).faults == ()


@pytest.mark.parametrize(("keeps", "defaulted"), [("true", True), ("false", False)])
def test_the_unwrap_can_put_back_a_default_that_the_converter_would_not(keeps, defaulted):
    options = json_converters(False) | {"value.converter.replace.null.with.default": "false"}
    options |= chain(f"{REWRITE} replace.null.with.default={keeps}")
    encoding = sent(options).streams[0].value_encoding
    assert bool(encoding.defaults_nulls or encoding.defaulted_by) == defaulted


def on_sink(*transforms, schemas=False):
    converters = json_converters(schemas)
    return received(sent(converters).streams[0], converters | chain(*transforms))


def test_an_unwrap_on_a_sink_without_schemas_does_nothing():
    stream, (fault,) = on_sink(UNWRAP)
    assert ("after" in names(stream.typical.value), fault.kind) == (True, "option-ignored")


@pytest.mark.parametrize("schemas", [True, False])
def test_icebergs_transform_keeps_the_row_and_says_what_happened(schemas):
    stream, faults = on_sink(
        f"{ICEBERG}DebeziumTransform cdc.target.pattern=lake.{{db}}_{{table}}", schemas=schemas
    )
    row = stream.records[Event.DELETE].value.schema
    constants = {field.name: field.constant for field in row.field("_cdc").schema.fields}
    assert (constants["op"], constants["target"], faults) == ("D", "lake.public_orders", ())
    assert row.field("id").origin.image == "before"


@pytest.mark.parametrize(
    ("transform", "added"),
    [
        (f"{ICEBERG}KafkaMetadataTransform", "_kafka_metadata_offset"),
        (f"{ICEBERG}KafkaMetadataTransform nested=true field_name=kafka", "kafka"),
        (f"{ICEBERG}CopyValue source.field=op target.field=kind", "kind"),
        ("com.clickhouse.kafka.connect.transforms.KeyToValue", "_key"),
    ],
)
def test_a_sinks_own_transform_adds_its_field(transform, added):
    assert added in names(on_sink(transform)[0].typical.value)


def test_confluents_router_names_groups_as_re2_does():
    router = "io.confluent.connect.cloud.transforms.TopicRegexRouter"
    options = chain(rf"{router} regex=.*\.(?P<table>.*) replacement=raw_${{table}}")
    (stream,) = sent(options | {"connector.class": "PostgresCdcSourceV2"}).streams
    assert (stream.topic, stream.topic_unknown) == ("raw_orders", None)
