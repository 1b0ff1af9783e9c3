"""Builds each kind of record from a table's fields and what its log supplies."""

from collections.abc import Mapping
from functools import cached_property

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


class _Image:
    """A row image: its fields by column, and how streaming or a delete changes them."""

    def __init__(self, fields: Mapping[str, Field], dropped: tuple[Dropped, ...] = ()) -> None:
        self.fields = fields
        self.dropped = dropped

    def streamed(self, log: TableLog) -> "_Image":
        unsent = tuple(
            Dropped(field.name, field.origin, log.unsent[column])
            for column, field in self.fields.items()
            if column in log.unsent
        )
        kept = {column: field for column, field in self.fields.items() if column not in log.unsent}
        image = _Image(kept, self.dropped + unsent) if unsent else self
        return image.filled(Availability.NULL, log.nulled)

    def filled(self, availability: Availability, causes: Mapping[str, Step | None]) -> "_Image":
        changed = {
            column: _with_availability(field, availability, cause)
            for column, cause in causes.items()
            if (field := self.fields.get(column)) is not None
            and field.availability is Availability.REAL
        }
        return _Image({**self.fields, **changed}, self.dropped) if changed else self

    def deleted(self, log: TableLog) -> "_Image":
        if log.old_columns is None:
            return self
        return self.filled(
            Availability.FILLER,
            dict.fromkeys(self.fields.keys() - log.old_columns, log.filler),
        )


def _with_availability(field: Field, availability: Availability, cause: Step | None) -> Field:
    history = field.history if cause is None else (*field.history, cause)
    return Field(
        field.name,
        field.schema,
        field.origin,
        field.optional,
        availability,
        None,
        field.has_default,
        history,
    )


def _old(origin: Origin | None) -> Origin | None:
    return origin and Origin(origin.table, origin.column, Image.BEFORE)


class Records:
    """The records of one table. Events that have the same fields share one struct."""

    def __init__(
        self,
        topic: str,
        row: RowFields,
        log: TableLog,
        envelopes: Envelopes,
        key_extras: tuple[Field, ...],
    ) -> None:
        self._topic = topic
        self._row = row
        self._log = log
        self._envelopes = envelopes
        self._key_extras = key_extras
        self._source = envelopes.source(log.table)
        self._structs: dict[_Image, Schema] = {}
        names = {field.name for field in row.fields.values()}
        former = (each for each in row.former_names.values() if each.name not in names)
        after = _Image(row.fields, (*row.dropped.values(), *former))
        self._after = after.filled(Availability.NULL, log.valueless)
        key = row.key or {}
        self._key = _Image(
            {column: each for column, each in key.items() if isinstance(each, Field)},
            tuple(each for each in key.values() if isinstance(each, Dropped)),
        )

    def record(self, event: Event) -> Record:
        if event is Event.TOMBSTONE:
            return Record(self._key_of(Event.DELETE), None)
        value = self._envelopes.wrap(
            self._topic, event, self._before_of(event), self._after_of(event), self._source
        )
        return Record(self._key_of(event), value)

    @cached_property
    def _before(self) -> _Image:
        fields = {
            column: Field(
                f.name,
                f.schema,
                _old(f.origin),
                f.optional,
                f.availability,
                None,
                f.has_default,
                f.history,
            )
            for column, f in self._after.fields.items()
        }
        dropped = (Dropped(d.name, _old(d.origin), d.cause) for d in self._after.dropped)
        return _Image(fields, tuple(dropped))

    @cached_property
    def _streamed_before(self) -> _Image:
        return self._before.streamed(self._log)

    @cached_property
    def _streamed_after(self) -> _Image:
        return self._after.streamed(self._log)

    def _before_of(self, event: Event) -> Field:
        log = self._log
        image = self._before if event is Event.SNAPSHOT else self._streamed_before
        if event is Event.DELETE:
            return Field("before", self._struct(image.deleted(log)))
        if event is Event.UPDATE and log.old_columns is None:
            image = image.filled(Availability.PLACEHOLDER, log.old_lobs)
            return Field("before", self._struct(image))
        why = (log.filler,) if event is Event.UPDATE and log.filler else ()
        return Field("before", self._struct(image), availability=Availability.NULL, history=why)

    def _after_of(self, event: Event) -> Field:
        image = self._after if event is Event.SNAPSHOT else self._streamed_after
        if event is Event.UPDATE:
            image = image.filled(Availability.PLACEHOLDER, dict.fromkeys(self._log.toastable))
        availability = Availability.NULL if event is Event.DELETE else Availability.REAL
        return Field("after", self._struct(image), availability=availability)

    def _key_of(self, event: Event) -> Field | None:
        if self._row.key is None:
            return Field("", UNKNOWN_TYPE)
        if event is Event.SNAPSHOT:
            # The snapshot selects only the columns of the value, unless there are none.
            causes = {column: dropped.cause for column, dropped in self._row.dropped.items()}
            image = self._key.filled(Availability.FILLER, causes if self._row.fields else {})
        else:
            image = self._key.streamed(self._log)
        if event is Event.DELETE:
            image = image.deleted(self._log)
        fields = (*image.fields.values(), *self._key_extras)
        schema = Schema(ConnectType.STRUCT, f"{self._topic}.Key", fields, image.dropped)
        return Field("", schema, optional=False) if fields or self._key.dropped else None

    def _struct(self, image: _Image) -> Schema:
        if image not in self._structs:
            fields, name = tuple(image.fields.values()), f"{self._topic}.Value"
            self._structs[image] = Schema(
                ConnectType.STRUCT, name, fields, image.dropped, open=self._row.open
            )
        return self._structs[image]
