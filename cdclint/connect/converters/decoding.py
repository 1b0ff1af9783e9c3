"""What the reader of a topic gets: the raw message, or what its own converter makes of it."""

from collections.abc import Callable, Sequence

from cdclint.connect.converters.encodings import SIDES, Converter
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
from cdclint.model.record import replace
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


def decode(
    streams: Sequence[Stream], connector: Connector, worker: Connector | None
) -> Transformed:
    """The streams after a sink connector's converters. One that fails is treated as fixed."""
    faults = list(converter_faults(connector, worker))
    if not streams:  # An error would block every table, though none that is checked is its own.
        faults = [replace(fault, proven=False) for fault in faults]
    readers = [Converter(connector, worker, side) for side in SIDES]
    decoded = tuple(_decoded(stream, readers, faults) for stream in streams)
    return Transformed(decoded, tuple(faults))


def _decoded(stream: Stream, readers: list[Converter], faults: list[ConfigFault]) -> Stream:
    stream = _changed(
        stream, "value", lambda root: None if root.availability is Availability.NULL else root
    )
    handed = []
    for reader in readers:
        side, read_as = reader.side, reader.encoding.format
        written = _written(stream, side)
        if _cannot_read(stream, side, read_as):
            faults += [] if stream.excluded else [_mismatch(written, reader)]
            read_as = written.format
        elif (written.format, read_as) == (Format.WRAPPED_JSON, Format.JSON):
            stream = _changed(stream, side, _wrapped)
        elif written.format is Format.STRING and read_as is not Format.STRING:
            stream = _changed(stream, side, lambda text: replace(text, schema=UNKNOWN_TYPE))
        elif (written.format, read_as) == (Format.UNKNOWN, Format.JSON):
            # A reader of plain JSON takes a wrapper too, so it tells nothing of an unknown writer.
            read_as = Format.UNKNOWN
        handed.append(replace(written, format=read_as))
    (key, value), written, read = handed, stream.value_encoding, readers[1].encoding
    return replace(
        stream,
        key_encoding=key,
        value_encoding=value,
        has_schema={written.format, read.format}.isdisjoint(_SCHEMALESS),
        unmodelled=stream.unmodelled or _foreign(written) or _foreign(read) or _as_text(read),
    )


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


def _mismatch(written: Encoding, reader: Converter) -> ConfigFault:
    connector, key, read = reader.connector, reader.key, reader.encoding
    fix = f"give {connector.name} the same {key} as the source connector"
    if (written.format, read.format) == (Format.JSON, Format.WRAPPED_JSON):
        beside = "" if reader.config is connector else f", beside {key}={reader.name}"
        fix = f"set {key}.schemas.enable=false on {connector.name}{beside}"
        fix += advice.OR_SCHEMAS_AT_SOURCE
    message = (
        f"The {key} of {connector.name} expects {_NAMES[read.format]}, but {written.location}"
        f" writes {_NAMES[written.format]}.\nIt fails on every record."
    )
    where = read.location or connector.location
    return ConfigFault(FaultKind.REFUSED, connector.id, where, message, fix)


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
