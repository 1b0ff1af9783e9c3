"""What the reader of a topic gets: the raw message, or what its own converter makes of it."""

from collections.abc import Callable
from dataclasses import replace

from cdclint.connect.converters.encodings import SIDES, converter_class, encoding, owner
from cdclint.connect.converters.faults import converter_faults
from cdclint.connect.transformed import Transformed
from cdclint.model import advice
from cdclint.model.capture import ConfigFault, FaultKind
from cdclint.model.config import Connector
from cdclint.model.message import (
    UNKNOWN_TYPE,
    Availability,
    ConnectType,
    Encoding,
    Field,
    Format,
    Record,
    Schema,
    Stream,
)
from cdclint.model.unknown import Unknown

_SCHEMALESS = (Format.JSON, Format.STRING)
_NAMES = {
    Format.JSON: "JSON without schemas",
    Format.WRAPPED_JSON: "JSON with schemas",
    Format.AVRO: "Avro",
    Format.PROTOBUF: "Protobuf",
    Format.JSON_SCHEMA: "JSON Schema",
    Format.STRING: "text",
}


def as_bytes(stream: Stream) -> Stream:
    """The stream as a reader without a converter sees it, `schema` and `payload` included."""
    for side in SIDES:
        if _written(stream, side).format is Format.WRAPPED_JSON:
            stream = _changed(stream, side, _wrapped)
    written = stream.value_encoding
    return replace(
        stream,
        has_schema=written.format in (Format.AVRO, Format.PROTOBUF, Format.JSON_SCHEMA),
        unmodelled=stream.unmodelled or _foreign(written),
    )


def decode(stream: Stream, connector: Connector, worker: Connector | None) -> Transformed:
    """The stream after a sink connector's converters. One that fails is treated as fixed."""
    faults = list(converter_faults(connector, worker))
    read_as = {side: encoding(connector, worker, side) for side in SIDES}
    stream = _changed(
        stream, "value", lambda root: None if root.availability is Availability.NULL else root
    )
    handed = {}
    for side, reader in read_as.items():
        written = _written(stream, side)
        if _cannot_read(stream, side, reader.format):
            faults += [] if stream.excluded else [_mismatch(stream, connector, worker, side)]
            reader = written
        elif (written.format, reader.format) == (Format.WRAPPED_JSON, Format.JSON):
            stream = _changed(stream, side, _wrapped)
        elif written.format is Format.STRING and reader.format is not Format.STRING:
            stream = _changed(stream, side, lambda text: replace(text, schema=UNKNOWN_TYPE))
        handed[side] = replace(written, format=_handed_format(written.format, reader.format))
    formats = {stream.value_encoding.format, read_as["value"].format, handed["value"].format}
    unknown = _foreign(stream.value_encoding) or _foreign(read_as["value"])
    decoded = replace(
        stream,
        key_encoding=handed["key"],
        value_encoding=handed["value"],
        has_schema=formats.isdisjoint(_SCHEMALESS),
        unmodelled=stream.unmodelled or unknown or _as_text(read_as["value"]),
    )
    return Transformed((decoded,), tuple(faults))


def _written(stream: Stream, side: str) -> Encoding:
    return stream.key_encoding if side == "key" else stream.value_encoding


def _changed(stream: Stream, side: str, change: Callable[[Field], Field | None]) -> Stream:
    records = {
        event: Record(record.key and change(record.key), record.value)
        if side == "key"
        else Record(record.key, record.value and change(record.value))
        for event, record in stream.records.items()
    }
    return replace(stream, records=records)


def _wrapped(root: Field) -> Field:
    if root.availability is Availability.NULL:
        return root
    members = (Field("schema", UNKNOWN_TYPE), replace(root, name="payload"))
    return Field("", Schema(ConnectType.STRUCT, fields=members), optional=False)


def _cannot_read(stream: Stream, side: str, reader: Format) -> bool:
    written, record = _written(stream, side).format, stream.typical
    root = None if record is None else record.key if side == "key" else record.value
    if root is None or Format.UNKNOWN in (written, reader) or reader in (written, Format.STRING):
        return False
    if written is Format.STRING:  # A struct is written as Struct{id=1}, and text as it is.
        return root.schema.kind is ConnectType.STRUCT and stream.unmodelled is None
    if root.schema.kind is ConnectType.UNKNOWN and side == "key":  # There may be no key at all.
        return False
    return (written, reader) != (Format.WRAPPED_JSON, Format.JSON)


def _handed_format(written: Format, reader: Format) -> Format:
    """A reader of plain JSON takes a wrapper too, so it tells nothing of an unknown writer."""
    return written if written is Format.UNKNOWN and reader is Format.JSON else reader


def _mismatch(
    stream: Stream, connector: Connector, worker: Connector | None, side: str
) -> ConfigFault:
    written, reader = _written(stream, side), encoding(connector, worker, side)
    fix = f"give {connector.name} the same {side}.converter as the source connector"
    if (written.format, reader.format) == (Format.JSON, Format.WRAPPED_JSON):
        fix = f"set {side}.converter.schemas.enable=false on {connector.name}"
        if owner(connector, worker, side) is not connector:
            fix += f", beside {side}.converter={converter_class(connector, worker, side)}"
        fix += advice.OR_SCHEMAS_AT_SOURCE
    return ConfigFault(
        FaultKind.REFUSED,
        connector.id,
        reader.location or connector.location,
        f"The {side}.converter of {connector.name} expects {_NAMES[reader.format]}, but"
        f" {written.location} writes {_NAMES[written.format]}.\nIt fails on every record.",
        fix,
    )


def _foreign(converter: Encoding) -> Unknown | None:
    if converter.format is not Format.UNKNOWN or converter.location is None:
        return None
    reason = "This value.converter is not modelled, so the fields behind it are not checked."
    return Unknown(converter.location, reason)


def _as_text(reader: Encoding) -> Unknown | None:
    if reader.format is not Format.STRING or reader.location is None:
        return None
    reason = "This value.converter hands over each message as text, whose fields are not checked."
    return Unknown(reader.location, reason)
