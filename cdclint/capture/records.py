"""Builds each kind of record from a table's fields and what its log supplies."""

from collections.abc import Mapping

from cdclint.capture.envelope import Envelopes
from cdclint.capture.rows import RowFields
from cdclint.capture.source_connector import TableLog
from cdclint.model.message import (
    UNKNOWN_TYPE,
    Availability,
    ConnectType,
    Dropped,
    Event,
    Field,
    Image,
    Origin,
    Record,
    Schema,
    Step,
)
from cdclint.model.record import replace

_REAL, _NULL = Availability.REAL, Availability.NULL


def records_of(
    topic: str, row: RowFields, log: TableLog, envelopes: Envelopes, key_extras: tuple[Field, ...]
) -> dict[Event, Record]:
    """Events that have the same fields share one struct."""
    fields, dropped = tuple(row.fields.values()), (*row.dropped.values(), *row.former_names)
    whole = Schema(ConnectType.STRUCT, f"{topic}.Value", fields, dropped, open=row.open)
    whole = _filled(whole, _NULL, log.valueless)
    whole_before = _as_before(whole)
    after, before = _streamed(whole, log), _streamed(whole_before, log)

    no_before = Field("before", before, availability=_NULL)
    if log.old_columns is None:
        replaced = Field("before", _filled(before, Availability.PLACEHOLDER, log.old_lobs))
    else:
        replaced = replace(no_before, history=(log.filler,) if log.filler else ())
    updated = _filled(after, Availability.PLACEHOLDER, dict.fromkeys(log.toastable))
    deleted = Field("before", _deleted(before, log))

    read_key, key, deleted_key = _keys(topic, row, log, key_extras)
    wrap = envelopes.of(topic, log.table)
    return {
        Event.SNAPSHOT: Record(
            read_key, wrap("r", replace(no_before, schema=whole_before), Field("after", whole))
        ),
        Event.INSERT: Record(key, wrap("c", no_before, Field("after", after))),
        Event.UPDATE: Record(key, wrap("u", replaced, Field("after", updated))),
        Event.DELETE: Record(
            deleted_key, wrap("d", deleted, Field("after", after, availability=_NULL))
        ),
        Event.TOMBSTONE: Record(deleted_key, None),
    }


def _keys(
    topic: str, row: RowFields, log: TableLog, extras: tuple[Field, ...]
) -> list[Field | None]:
    """The key in the snapshot, in an insert or update, and in a delete."""
    if row.key is None:
        return [Field("", UNKNOWN_TYPE)] * 3
    fields = (*(each for each in row.key if isinstance(each, Field)), *extras)
    dropped = tuple(each for each in row.key if isinstance(each, Dropped))
    key = Schema(ConnectType.STRUCT, f"{topic}.Key", fields, dropped)
    # The snapshot selects only the columns of the value, unless there are none.
    unselected = {column: each.cause for column, each in row.dropped.items() if row.fields}
    streamed = _streamed(key, log)
    return [
        Field("", each, optional=False) if each.fields or dropped else None
        for each in (
            _filled(key, Availability.FILLER, unselected),
            streamed,
            _deleted(streamed, log),
        )
    ]


def _as_before(row: Schema) -> Schema:
    fields, before = [], Image.BEFORE
    for f in row.fields:
        origin = f.origin and Origin(f.origin.table, f.origin.column, before)
        fields.append(
            Field(
                f.name, f.schema, origin, f.optional, f.availability, None, f.has_default, f.history
            )
        )
    dropped = tuple(
        Dropped(each.name, each.origin and replace(each.origin, image=before), each.cause)
        for each in row.dropped
    )
    return replace(row, fields=tuple(fields), dropped=dropped)


def _streamed(row: Schema, log: TableLog) -> Schema:
    if log.unsent:
        fields = tuple(each for each in row.fields if _column(each) not in log.unsent)
        unsent = (
            Dropped(each.name, each.origin, cause)
            for each in row.fields
            if (cause := log.unsent.get(_column(each)))
        )
        row = replace(row, fields=fields, dropped=(*row.dropped, *unsent))
    return _filled(row, _NULL, log.nulled)


def _deleted(row: Schema, log: TableLog) -> Schema:
    if log.old_columns is None:
        return row
    unlogged = set(map(_column, row.fields)) - log.old_columns
    return _filled(row, Availability.FILLER, dict.fromkeys(unlogged, log.filler))


def _filled(row: Schema, availability: Availability, causes: Mapping[str, Step | None]) -> Schema:
    """`row` with no real value in the columns that `causes` names."""
    if not causes:
        return row
    fields = []
    for f in row.fields:
        if f.origin and f.origin.column.name in causes and f.availability is _REAL:
            cause = causes[f.origin.column.name]
            history = (*f.history, cause) if cause else f.history
            f = Field(
                f.name, f.schema, f.origin, f.optional, availability, None, f.has_default, history
            )
        fields.append(f)
    return replace(row, fields=tuple(fields))


def _column(field: Field) -> str:
    return field.origin.column.name if field.origin else ""
