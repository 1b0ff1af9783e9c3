"""What `cdclint topics` prints."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from cdclint.model.capture import Capture, FaultKind
from cdclint.model.message import ConnectType, Event, Field, Schema, Stream
from cdclint.model.record import record
from cdclint.output.printable import as_json, one_line

Shape = str | dict[str, "Shape"] | None


@record
class _Topic:
    tables: list[str]
    streams: bool
    """Whether changes reach it, and not only the snapshot."""
    row_filter: bool
    key: Shape
    value: Shape


def type_name(schema: Schema) -> str:
    elements = f"<{','.join(map(type_name, schema.elements))}>" if schema.elements else ""
    return schema.kind + elements + (f":{schema.logical}" if schema.logical else "")


def refusal(captures: Sequence[Capture]) -> str | None:
    faults = (fault for capture in captures for fault in capture.faults if not fault.advisory)
    refusals = (each for each in faults if each.kind is FaultKind.REFUSED and each.proven)
    return " ".join(f"{each.location}: {each.message}" for each in refusals) or None


def topics_json(captures: Sequence[Capture]) -> str:
    topics = {
        name: {"tables": t.tables, "streams": t.streams, "key": t.key, "value": t.value}
        | ({"row_filter": True} if t.row_filter else {})
        for name, t in _topics(captures).items()
    }
    refused = refusal(captures)
    return as_json({"topics": topics} | ({"refused": refused} if refused else {}))


def topics_text(captures: Sequence[Capture]) -> str:
    topics, lines = _topics(captures), []
    for name, topic in topics.items():
        rows = ", for rows outside the publication's WHERE" if topic.row_filter else ""
        only = f" (snapshot only{rows})" if topic.row_filter or not topic.streams else ""
        lines.append(f"{name}  from {', '.join(topic.tables)}{only}")
        lines += (*_lines("key", topic.key, 1), *_lines("value", topic.value, 1), "")
    lines.append(f"{len(topics)} topic(s)")
    if refused := refusal(captures):
        lines += f"refused: {refused}".split("\n")
    return "\n".join(map(one_line, lines)) + "\n"


def _lines(name: str, shape: Shape, depth: int) -> Iterator[str]:
    if isinstance(shape, dict):
        yield f"{'  ' * depth}{name}"
        for member, inner in shape.items():
            yield from _lines(member, inner, depth + 1)
    else:
        yield f"{'  ' * depth}{name}: {shape or 'null'}"


def _topics(captures: Sequence[Capture]) -> dict[str, _Topic]:
    sharing: dict[str, list[Stream]] = defaultdict(list)
    for capture in captures:
        for stream in capture.streams:
            if stream.excluded is None and stream.typical is not None:
                sharing[stream.topic].append(stream)
    filtered = {table for capture in captures for table in capture.row_filtered}
    return {name: _topic(streams, filtered) for name, streams in sorted(sharing.items())}


def _topic(streams: Sequence[Stream], filtered: set[str]) -> _Topic:
    live = [each for each in streams if each.records.keys() - {Event.SNAPSHOT}]
    records = [record for each in live or streams if (record := each.typical)]
    row_filter = any(each.table.qualified_name in filtered for each in live)
    return _Topic(
        tables=list(dict.fromkeys(each.table.qualified_name for each in streams)),
        streams=bool(live),
        row_filter=row_filter,
        key=_union([_shape(record.key) for record in records]),
        value=_union([_shape(record.value) for record in records]),
    )


def _shape(field: Field | None) -> Shape:
    if field is None:
        return None
    schema = field.schema
    if schema.kind is not ConnectType.STRUCT or (schema.logical or "").startswith(
        "io.debezium.data."
    ):
        return type_name(schema)
    return {member.name: _shape(member) for member in schema.fields}


def _union(shapes: Sequence[Shape]) -> Shape:
    """Tables that share a topic need not share a shape."""
    structs = [shape for shape in shapes if isinstance(shape, dict)]
    if not structs:
        return "|".join(dict.fromkeys(str(shape) for shape in shapes if shape)) or None
    names = dict.fromkeys(name for struct in structs for name in struct)
    return {name: _union([struct.get(name) for struct in structs]) for name in names}
