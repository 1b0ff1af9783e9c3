"""Compares each chain's prediction with what Kafka Connect's and Debezium's classes do."""

import random
from fnmatch import fnmatchcase

import pytest

from cdclint.model.capture import FaultKind
from cdclint.model.message import Availability
from tests.connect.pipeline import SINK, SOURCE, chain, json_converters, received, sent

UNWRAPS = [
    "ExtractNewRecordState",
    "ExtractNewRecordState delete.tombstone.handling.mode=rewrite",
    "ExtractNewRecordState delete.tombstone.handling.mode=REWRITE-with-tombstone add.fields=op",
]
VALID = [
    *UNWRAPS,
    "ExtractNewRecordState delete.tombstone.handling.mode=drop",
    "ExtractNewRecordState delete.tombstone.handling.mode=delete-to-tombstone",
    "ExtractNewRecordState delete.handling.mode=rewrite drop.tombstones=false",
    "ExtractNewRecordState add.fields=op,table,source.lsn:at,ts_ms,before.status,id,nothing,",
    "ExtractNewRecordState add.fields=op:status add.fields.prefix=",
    "ExtractNewRecordState add.fields=source",
    "ExtractNewRecordState add.fields=origin.table",
    "ExtractNewRecordState add.fields=region",
    "ExtractNewRecordState route.by.field=status",
    "ExtractNewRecordState route.by.field=id",
    "Flatten$Value",
    "Flatten$Value delimiter=_",
    "Flatten$Key",
    "ReplaceField$Value exclude=photo,before,after.id",
    "ReplaceField$Value include=id,status,op exclude=status renames=id:order_id",
    "ReplaceField$Value renames=total:status,after:row",
    "ReplaceField$Value blacklist=photo",
    "ReplaceField$Key renames=id:order_id",
    "InsertField$Value static.field=region static.value=eu topic.field=topic!",
    "InsertField$Value timestamp.field=at? partition.field=part",
    "InsertField$Value offset.field=position",
    "InsertField$Key static.field=id static.value=1",
    "ExtractField$Value field=after",
    "ExtractField$Value field=after.id field.syntax.version=V2",
    "ExtractField$Value field=`after.id` field.syntax.version=v2",
    "ExtractField$Value field=status",
    "ExtractField$Key field=id",
    "HoistField$Value field=row",
    "HoistField$Key field=pk",
    "MaskField$Value fields=status,total,paid,tags,due",
    "MaskField$Value fields=status replacement=hidden predicate=nulls negate=true",
    "MaskField$Value fields=id replacement=hidden",
    "MaskField$Value fields=paid replacement=0",
    "MaskField$Value fields=photo",
    "MaskField$Value fields=weight",
    "MaskField$Key fields=id",
    "Cast$Value spec=id:string,paid:int8,due:INT64,photo:string,absent:string",
    "Cast$Value spec=total:string",
    "Cast$Value spec=weight:float64",
    "Cast$Value spec=tags:string",
    "Cast$Key spec=string",
    "TimestampConverter$Value field=placed_at target.type=Timestamp",
    "TimestampConverter$Value field=placed_at target.type=string format=yyyy",
    "TimestampConverter$Value field=due target.type=Date",
    "TimestampConverter$Value field=status target.type=unix",
    "TimestampConverter$Value field=ts_us target.type=Time unix.precision=seconds",
    "TimestampConverter$Key target.type=Date",
    "ValueToKey fields=status,id",
    "ValueToKey fields=op predicate=nulls negate=true",
    "Filter",
    "Filter predicate=nulls",
    "Filter predicate=orders negate=true",
    "Filter predicate=partial",
    r"RegexRouter regex=([^.]+)\.public\.(?<table>.*) replacement=$1_${table}",
    "RegexRouter regex=public replacement=x",
    r"RegexRouter regex=shop\.public\.(o.*?) replacement=x_$12_",
    "RegexRouter regex=.* replacement=$1",
    "ByLogicalTableRouter topic.regex=(.*)orders topic.replacement=$1all",
    "ByLogicalTableRouter topic.regex=.* topic.replacement=all key.enforce.uniqueness=false",
    "ByLogicalTableRouter topic.regex=.* topic.replacement=all key.field.name=id",
    "EventRouter",
    "EventRouter table.fields.additional.placement=status:envelope:type,id:header",
    "EventRouter table.fields.additional.placement=absent:header",
    "EventRouter table.field.event.timestamp=due",
    "EventRouter route.by.field=status route.topic.replacement=${routedByValue}.events",
    "TimestampRouter",
    "SetSchemaMetadata$Value schema.name=shop.Order",
    "InsertHeader header=origin value.literal=shop",
]
INVALID = [
    "ExtractNewRecordState delete.tombstone.handling.mode=none",
    "ExtractNewRecordState add.fields=op:a:b",
    "io.debezium.transforms.ExtractNewRecordStates",
    "Flatten",
    "ReplaceField$Value renames=id",
    "InsertField$Value",
    "InsertField$Value static.field=region",
    "ExtractField$Key",
    "ExtractField$Key field=id field.syntax.version=V3",
    "HoistField$Value",
    "MaskField$Value",
    "Cast$Value spec=id:long",
    "Cast$Value spec=string,id:int32",
    "Cast$Value",
    "TimestampConverter$Value field=due target.type=date",
    "TimestampConverter$Value field=due target.type=string",
    "TimestampConverter$Value field=due target.type=Date unix.precision=micros",
    "ValueToKey",
    "Filter predicate=unlisted",
    "Filter negate=true",
    "Filter predicate=nulls negate=yes",
    "RegexRouter regex=*.orders replacement=x",
    "RegexRouter regex=.*",
    "RegexRouter replacement=x",
    "ByLogicalTableRouter topic.regex=.*",
    "ByLogicalTableRouter topic.regex=.* topic.replacement=all key.field.regex=.*",
    "EventRouter table.fields.additional.placement=status",
    "EventRouter table.op.invalid.behavior=stop",
]


def chains(seed=0, random_ones=100):
    chosen = random.Random(seed)
    return [
        *([each] for each in VALID + INVALID),
        *([first, each] for first in UNWRAPS for each in VALID),
        *([each, UNWRAPS[1]] for each in VALID),
        *(chosen.sample(VALID, 3) for _ in range(random_ones)),
    ]


def outline(field, has_schema):
    if field is None or field.availability is Availability.NULL:
        return None
    if field.schema.kind == "struct":
        return {member.name: outline(member, has_schema) for member in field.schema.fields}
    return f"{field.schema.kind}:{field.schema.logical}" if has_schema else "value"


def agrees(predicted, real):
    """A transform aimed at a field that a map lacks puts a null there, which carries nothing."""
    if isinstance(predicted, dict) and isinstance(real, dict):
        absent = real.keys() - predicted.keys()
        return all(real[name] is None for name in absent) and all(
            name in real and agrees(each, real[name]) for name, each in predicted.items()
        )
    return predicted == real


def predict(plain, options, schemas):
    if schemas is None:
        result = sent(options)
        return result.streams[0], result.faults
    return received(plain, options)


def differences(plain, options, schemas, real):
    stream, faults = predict(plain, options, schemas)
    stops = [fault for fault in faults if fault.kind is FaultKind.REFUSED]
    refused = any("does not run" in fault.message for fault in stops)
    if refused or real == "refused":
        return [] if refused == (real == "refused") else [("refused", refused)]
    if stream.topic_unknown and not stops:
        return []
    failing = [event for event, outcome in real.items() if outcome == "fails"]
    proven = bool({"snapshot", "insert"} & set(failing))
    if (bool(stops), any(fault.proven for fault in stops)) != (bool(failing), proven):
        return [("fails", failing, [fault.message for fault in stops])]
    found = []
    for event, outcome in {} if proven else real.items():
        record = stream.records.get(event)
        if outcome == "fails" or (outcome == "dropped" and record is None):
            continue
        sides = record and [
            outline(each, schemas is not False) for each in (record.key, record.value)
        ]
        if outcome == "dropped" or not (sides and all(map(agrees, sides, outcome[1:]))):
            found.append((event, sides, outcome))
        elif event == "insert" and not fnmatchcase(outcome[0], stream.topic):
            found.append((event, stream.topic, outcome[0]))
    return found


def disagreements(in_java, schemas, written):
    converters = json_converters(schemas is not False)
    plain = sent(converters).streams[0]
    base = (SOURCE if schemas is None else SINK) | converters
    configs = [base | chain(*each) for each in written]
    real = in_java("transform", configs, plain.topic, dict(plain.records), schemas)
    return {
        " > ".join(each): found
        for each, options, outcome in zip(written, configs, real, strict=True)
        if (found := differences(plain, options, schemas, outcome))
    }


@pytest.mark.parametrize("schemas", [None, True, False], ids=["source", "sink", "schemaless sink"])
def test_chains_do_what_the_real_classes_do(in_java, schemas):
    assert disagreements(in_java, schemas, chains()) == {}
