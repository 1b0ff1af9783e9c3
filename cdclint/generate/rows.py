"""Where a message keeps a row: its columns, its key, the mark of a delete and the change's time."""

import re
from collections.abc import Container, Iterator, Sequence

from cdclint.capture.schemas import precise_decimal
from cdclint.model.contract import Path
from cdclint.model.message import ConnectType, Event, Field, Image, Record, Stream
from cdclint.model.record import record, replace


@record
class RowField:
    """A field of the message, under the name of its column in a table of current state."""

    name: str
    path: Path
    field: Field
    in_delete: Path | None = None
    """Where a delete has it, if that is somewhere else: `before.id`."""
    parts: "tuple[RowField, ...]" = ()
    """The `scale` and the `value` that `Flatten` has split a decimal into."""

    @property
    def source(self) -> str:
        """Its source column. Empty for metadata."""
        return self.field.origin.column.name if self.field.origin else ""

    @property
    def image(self) -> Image | None:
        return self.field.origin.image if self.field.origin else None


@record
class RowLayout:
    columns: tuple[RowField, ...]
    key: tuple[RowField, ...]
    flag: RowField | None
    """The field whose `constant` marks a delete."""
    processed_at: RowField | None
    """When Debezium sent the change. `source.ts_ms` and log positions can precede a snapshot's."""


def unused(name: str, taken: Container[str]) -> str:
    """`taken` is in lower case, as most warehouses ignore it."""
    while name.lower() in taken:
        name += "_"
    return name


def layout_of(streams: Sequence[Stream], trusts_times: bool) -> RowLayout:
    """Tables that share a topic share a row, whose key also has the field that names the table."""
    layouts = [_layout(stream, trusts_times) for stream in streams]
    columns = {each.name: each for layout in layouts for each in layout.columns}
    key = {each.name: each for layout in layouts for each in layout.key}
    if not all(layout.key for layout in layouts):
        key = {}
    elif len({each.table.partition_of or each.table.qualified_name for each in streams}) > 1:
        constants = [{f.path: f.field.constant for f in _leaves(s.typical)} for s in streams]
        for each in _leaves(streams[0].typical):
            if len({found.get(each.path) for found in constants} - {None}) > 1:
                name = "_".join(part for part in each.path if part != "payload")
                key[name] = columns[name] = _required(replace(each, name=name))
    return replace(layouts[0], columns=tuple(columns.values()), key=tuple(key.values()))


def with_whole_decimals(row: RowLayout) -> RowLayout:
    columns: list[RowField] = []
    for each in row.columns:
        follows_scale = columns and columns[-1].source == each.source != ""
        if follows_scale and columns[-1].name.endswith("scale") and each not in row.key:
            whole, parts = replace(each.field, schema=precise_decimal(None)), (columns.pop(), each)
            columns.append(RowField(each.source, each.path, whole, parts=parts))
        else:
            columns.append(each)
    return replace(row, columns=tuple(columns))


def _layout(stream: Stream, trusts_times: bool) -> RowLayout:
    fields, deleted = list(_leaves(stream.typical)), list(_leaves(stream.records.get(Event.DELETE)))
    new = [each for each in fields if each.image is Image.AFTER]
    old = {each.source: each.path for each in reversed(deleted) if each.image is Image.BEFORE}
    live = {each.path: each.field.constant for each in fields if each.field.constant}
    flags = (each for each in deleted if live.get(each.path) not in (None, each.field.constant))
    flag = min(map(_required, flags), key=lambda each: each.field.constant == "d", default=None)
    metadata = [each for each in fields if not each.source and "source" not in each.path]
    times = (each for each in metadata if trusts_times and re.fullmatch(r"_*ts_[mu]s", each.name))
    processed_at = max(map(_required, times), key=lambda each: each.name[-2:], default=None)
    # What a transform added beside the row's own fields is kept too.
    spent = {"_version", *(each.name for each in (flag, processed_at) if each)}
    added = [f for f in metadata if new and f.path[:-1] == new[0].path[:-1] and f.name not in spent]
    if all(re.match("after..", each.name) and each.field.history for each in new):  # Flattened.
        new, added = [replace(each, name=each.name[len("after.") :]) for each in new], []
    columns: dict[str, RowField] = {}
    for each in (*new, *added):
        name, before = unused(each.name, columns), old.get(each.source)
        in_delete = None if before == each.path else before
        columns[name.lower()] = replace(each, name=name, in_delete=in_delete)
    kept = tuple(columns.values())
    return RowLayout(kept, _key(stream, kept), flag, processed_at)


def _required(of: RowField) -> RowField:
    """A message from before the field was added lacks it, and must not stop the sink."""
    return replace(of, field=replace(of.field, optional=False))


def _key(stream: Stream, columns: Sequence[RowField]) -> tuple[RowField, ...]:
    """The primary key, or else the record's own, as a unique index or `message.key.columns` is."""
    record = stream.typical
    in_record = [each.source for each in _leaves(record and Record(None, record.key))]
    for key in (stream.table.primary_key, dict.fromkeys(filter(None, in_record))):
        parts = [[each for each in columns if each.source == name] for name in key]
        if parts and all(parts):
            return tuple(each for part in parts for each in part)
    return ()


def _leaves(record: Record | None) -> Iterator[RowField]:
    """The value's fields at any depth. A column stays whole, even if it is a struct."""

    def below(struct: Field, path: Path) -> Iterator[RowField]:
        for each in struct.schema.fields:
            if each.origin is None and each.schema.kind is ConnectType.STRUCT:
                yield from below(each, (*path, each.name))
            elif each.origin or each.schema.kind is not ConnectType.UNKNOWN:
                yield RowField(each.name, (*path, each.name), each)

    return below(record.value, ()) if record and record.value else iter(())
