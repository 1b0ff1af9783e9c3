"""The transforms that cdclint models, by class."""

import re
from collections.abc import Callable
from difflib import get_close_matches

from cdclint.connect.transforms import bundled, filters, routers, structure
from cdclint.connect.transforms.flatten import flatten
from cdclint.connect.transforms.message import Message, Transform
from cdclint.connect.transforms.outbox import EventRouter
from cdclint.connect.transforms.replace_field import replace_field
from cdclint.connect.transforms.settings import TransformOptions
from cdclint.connect.transforms.timestamps import TimestampConverter
from cdclint.connect.transforms.topic_pattern import TopicRoute
from cdclint.connect.transforms.unwrap import Unwrap
from cdclint.connect.transforms.values import cast, mask_field
from cdclint.model.record import record
from cdclint.model.unknown import Unknown


@record
class TransformClass:
    build: Callable[[TransformOptions], Transform]
    effect: str = ""
    """What the transform does to a stream, for `trace`. A change of topic needs no words."""
    routes: bool = False
    """The transform chooses the new topic from the old one alone, whatever the record holds."""


_KAFKA = "org.apache.kafka.connect.transforms."
_DEBEZIUM = "io.debezium.transforms."
_PASS_THROUGH = TransformClass(filters.pass_through)
_REGEX_ROUTER = TransformClass(TopicRoute, routes=True)
_SIDED = {
    "Cast": TransformClass(cast, "casts fields"),
    "ExtractField": TransformClass(structure.extract_field, "keeps one field"),
    "Flatten": TransformClass(flatten, "flattens nested fields"),
    "HoistField": TransformClass(structure.hoist_field, "wraps it in a field"),
    "InsertField": TransformClass(structure.insert_field, "adds fields"),
    "MaskField": TransformClass(mask_field, "masks fields"),
    "ReplaceField": TransformClass(replace_field, "filters and renames fields"),
    "SetSchemaMetadata": TransformClass(structure.set_schema_metadata, "renames the schema"),
    "TimestampConverter": TransformClass(TimestampConverter, "converts a time"),
}
_ICEBERG = {
    "DebeziumTransform": TransformClass(bundled.debezium_transform, "keeps the row and adds _cdc"),
    "KafkaMetadataTransform": TransformClass(bundled.kafka_metadata, "adds Kafka's metadata"),
    "CopyValue": TransformClass(bundled.copy_value, "copies a field"),
}
KINDS = {
    **{f"{_KAFKA}{name}${side}": _SIDED[name] for name in _SIDED for side in ("Key", "Value")},
    _KAFKA + "DropHeaders": _PASS_THROUGH,
    _KAFKA + "Filter": TransformClass(filters.filter_records),
    _KAFKA + "InsertHeader": _PASS_THROUGH,
    _KAFKA + "RegexRouter": _REGEX_ROUTER,
    _KAFKA + "TimestampRouter": TransformClass(routers.timestamp_router, routes=True),
    _KAFKA + "ValueToKey": TransformClass(structure.value_to_key, "takes the key from the value"),
    _DEBEZIUM + "ByLogicalTableRouter": TransformClass(routers.logical_table_router, routes=True),
    _DEBEZIUM + "ContentBasedRouter": TransformClass(routers.scripted_router, routes=True),
    _DEBEZIUM + "ExtractChangedRecordState": _PASS_THROUGH,
    _DEBEZIUM + "ExtractNewRecordState": TransformClass(
        Unwrap, "replaces the envelope with the row"
    ),
    _DEBEZIUM + "Filter": TransformClass(filters.scripted_filter),
    _DEBEZIUM + "TimezoneConverter": _PASS_THROUGH,
    _DEBEZIUM + "openlineage.OpenLineage": _PASS_THROUGH,
    _DEBEZIUM + "outbox.EventRouter": TransformClass(
        EventRouter, "replaces the row with its payload"
    ),
    _DEBEZIUM + "partitions.PartitionRouting": _PASS_THROUGH,
    _DEBEZIUM + "tracing.ActivateTracingSpan": _PASS_THROUGH,
    "io.confluent.connect.cloud.transforms.TopicRegexRouter": _REGEX_ROUTER,
    "io.confluent.connect.transforms.TombstoneHandler": TransformClass(filters.tombstone_handler),
    "com.clickhouse.kafka.connect.transforms.KeyToValue": TransformClass(
        bundled.key_to_value, "adds the key"
    ),
    **{
        f"{vendor}.iceberg.connect.transforms.{name}": kind
        for vendor in ("org.apache", "io.tabular")
        for name, kind in _ICEBERG.items()
    },
}
_BY_SIMPLE_NAME = {name.rpartition(".")[2]: KINDS[name] for name in reversed(KINDS)}
_KEEPS_THE_TOPIC = re.compile(r"(?!.*(Topic|Rout)).*\$(Key|Value)")


def kind_of(settings: TransformOptions) -> TransformClass | None:
    """The transform's class, or None if it is not modelled."""
    name = settings.required("type")
    if kind := KINDS.get(name) or _BY_SIMPLE_NAME.get(name):
        return kind
    if name.startswith(_KAFKA) and name.removeprefix(_KAFKA) in _SIDED:
        fix = f"name {name}$Value, or {name}$Key; in a shell script, quote the $"
        raise settings.rejected("type", f"names {name}, which is abstract", fix)
    if name.startswith((_KAFKA, _DEBEZIUM)) and (near := get_close_matches(name, KINDS, 1, 0.96)):
        raise settings.rejected("type", f"names {name}, which is no class", f"name {near[0]}")
    return None


def unmodelled(settings: TransformOptions, why: Unknown | None = None) -> Transform:
    option = settings.option("type")
    name = option.value.strip() if option else ""
    unknown = why or Unknown(
        settings.where(),
        f"The {settings.name} ({name}) is not modelled, so the fields that it adds, renames or"
        " converts are not checked.",
    )
    known = KINDS.get(name)
    may_route = known.build is EventRouter or known.routes if known else True
    keeps_the_topic = not may_route or _KEEPS_THE_TOPIC.fullmatch(name)

    def apply(message: Message) -> None:
        message.lose_fields(unknown)
        message.lose_topic(None if keeps_the_topic else unknown)

    return apply
