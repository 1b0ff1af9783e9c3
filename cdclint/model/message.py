"""What a topic carries: each field with its origin, and each missing column with its cause."""

from collections.abc import Mapping
from dataclasses import field
from enum import StrEnum

from cdclint.model.catalog import Column, Table
from cdclint.model.config import ConnectorId, ListEdit
from cdclint.model.location import Location
from cdclint.model.record import record
from cdclint.model.unknown import Unknown


@record
class Step:
    """Something that changed or removed a table, a field or a kind of record on its way."""

    location: Location
    name: str
    """The option, transform or DDL responsible: `column.include.list`, `transform unwrap`."""
    effect: str
    """What the step does, to follow `name` in a sentence: `does not match it`."""
    fix: str = ""
    """For a removal, how to undo it: `add public\\.orders\\.total to column.include.list`."""
    edit: ListEdit | None = None
    transform: str = ""
    """The alias of the transform responsible, if one is."""
    chosen: bool = False
    """The config asks for this very loss, as an exclude list does and an include list does not."""
    masks: bool = False
    overwrites: bool = False
    """The step sends a constant whatever the value was, as `column.mask.with.N.chars` does."""
    rejects_writes: bool = False
    """The database refuses the statement itself, so there is no change to lose."""
    proven: bool = True
    """False if something outside the files may undo it, as a DBA who enables CDC does."""
    routine: bool = False
    """Teams leave it so for what nothing reads."""

    def __str__(self) -> str:
        return f"{self.name} ({self.location}) {self.effect}"


class Image(StrEnum):
    """Which state of the row a value comes from."""

    BEFORE = "before"
    AFTER = "after"
    KEY = "key"


@record
class Origin:
    table: str
    column: Column
    image: Image


class Availability(StrEnum):
    """Whether a field holds the row's real value, in one kind of record."""

    REAL = "real"
    NULL = "null"
    """Always null. A null struct keeps its fields, so that its shape is still known."""
    FILLER = "filler"
    """The replica identity leaves the column out, so it is null, its default, `0` or empty."""
    PLACEHOLDER = "placeholder"
    """The real value, unless it is a TOASTed one that the update left alone."""


@record
class Dropped:
    """A field that a struct would have had, and the step that removed it."""

    name: str
    origin: Origin | None
    cause: Step


class ConnectType(StrEnum):
    """Kafka Connect's `Schema.Type`, and `UNKNOWN` where the inputs do not tell."""

    INT8 = "int8"
    INT16 = "int16"
    INT32 = "int32"
    INT64 = "int64"
    FLOAT32 = "float32"
    FLOAT64 = "float64"
    BOOLEAN = "boolean"
    STRING = "string"
    BYTES = "bytes"
    ARRAY = "array"
    MAP = "map"
    STRUCT = "struct"
    UNKNOWN = "unknown"

    @property
    def integer_bits(self) -> int | None:
        """The width of an integer type, or None for any other type."""
        return int(self[3:]) if self.startswith("int") else None

    @property
    def is_number(self) -> bool:
        return self.startswith(("int", "float"))

    @property
    def is_primitive(self) -> bool:
        """False for the types that hold other values: arrays, maps and structs."""
        return self not in (self.ARRAY, self.MAP, self.STRUCT)


@record
class Schema:
    """A Kafka Connect schema."""

    kind: ConnectType
    logical: str | None = None
    """Its name, such as `io.debezium.time.MicroTimestamp`. An envelope's ends in `.Envelope`."""
    fields: "tuple[Field, ...]" = ()
    dropped: tuple[Dropped, ...] = ()
    elements: "tuple[Schema, ...]" = ()
    """An array's element, or a map's key and value."""
    scale: int | None = None
    source_column: str = ""
    """The parameter `__debezium.source.column.name`, set by `column.propagate.source.type`."""
    open: Unknown | None = None
    """Why this struct may have fields besides `fields`."""

    @property
    def is_envelope(self) -> bool:
        """Whether this is named as Debezium's envelope is; transforms and sinks go by the name."""
        return (self.logical or "").endswith(".Envelope")

    def field(self, name: str) -> "Field | None":
        return next((member for member in self.fields if member.name == name), None)


UNKNOWN_TYPE = Schema(ConnectType.UNKNOWN)
"""Anything may lie at or below a field of this type."""
EPOCH_SECONDS = "EpochSeconds"
"""Stands for the logical type that neither Kafka Connect nor Debezium has."""


@record
class Field:
    name: str
    schema: Schema
    origin: Origin | None = None
    """The source column. None for metadata, and for `before` and `after` themselves."""
    optional: bool = True
    availability: Availability = Availability.REAL
    constant: str | None = None
    """The field's value in every record of this kind, as text: `op`, `__deleted`,
    `source.table`."""
    has_default: bool = False
    """Its Connect schema has a default, which a converter may write in place of null."""
    history: tuple[Step, ...] = ()
    """The steps that renamed, moved, masked or converted the field."""
    former_logical: str | None = None
    """The logical type that describes the value, where a transform has made its schema plain."""

    @property
    def meaning(self) -> str | None:
        """The logical type that describes the value, whether or not a sink is told it."""
        return self.schema.logical or self.former_logical


class Event(StrEnum):
    """The kinds of record on a topic."""

    SNAPSHOT = "snapshot"
    INSERT = "insert"
    UPDATE = "update"
    DELETE = "delete"
    TOMBSTONE = "tombstone"


_TYPICAL_FIRST = (Event.INSERT, Event.UPDATE, Event.SNAPSHOT, Event.DELETE)


@record
class Record:
    """A key and a value, each a nameless root field, or None where that side is null."""

    key: Field | None
    value: Field | None


class Format(StrEnum):
    JSON = "json"
    """JsonConverter with `schemas.enable=false`."""
    WRAPPED_JSON = "wrapped-json"
    """JsonConverter with `schemas.enable=true`, which writes `schema` and `payload`."""
    AVRO = "avro"
    PROTOBUF = "protobuf"
    JSON_SCHEMA = "json-schema"
    """JSON behind a schema registry's header."""
    STRING = "string"
    UNKNOWN = "unknown"


@record
class Encoding:
    """How a converter writes one side of a record."""

    format: Format = Format.UNKNOWN
    location: Location | None = None
    numeric_decimals: bool = False
    defaults_nulls: Step | None = None
    """The converter, if it writes a field's default in place of a null."""
    registry_checks: bool = False
    """It registers each schema with a registry that by default refuses an incompatible one."""
    closed_objects: bool = False
    """Its JSON Schemas allow no properties besides those that they list."""
    defaulted_by: Step | None = None
    """A transform that puts defaults in place of nulls, whatever the converter then does."""


@record
class Stream:
    """The records that one source table puts on a topic. Several may share a topic."""

    topic: str
    """The topic's name. A `*` stands for a part that the data or a placeholder decides."""
    table: Table
    connector: ConnectorId
    records: Mapping[Event, Record]
    """The record of each kind that is sent."""
    lost: Mapping[Event, Step] = field(default_factory=dict)
    """For each other kind of record, the step that stops it or leaves its value null."""
    excluded: Step | None = None
    """The list that keeps the table out. `topic` and `records` are what it would have had."""
    history: tuple[Step, ...] = ()
    """The routers and transforms that acted on the stream."""
    unmodelled: Unknown | None = None
    """An unmodelled transform or unresolved option: only `dropped` columns are still certain."""
    topic_unknown: Unknown | None = None
    """Why the topic's name may not be `topic`."""
    key_encoding: Encoding = Encoding()
    value_encoding: Encoding = Encoding()
    has_schema: bool = True
    """False once a sink has decoded the records without a schema, which changes its transforms."""
    polled: bool = False
    """Its records are the rows of a SELECT, so no option can make it send a delete."""

    @property
    def typical(self) -> Record | None:
        """The record whose shape stands for the topic: a streamed one where there is one."""
        return next(filter(None, map(self.records.get, _TYPICAL_FIRST)), None)
