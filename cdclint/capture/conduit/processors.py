"""Conduit's field processors and its filter, as changes to a stream of OpenCDC records."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from cdclint.capture.conduit.source import TIMESTAMP
from cdclint.capture.conduit.templates import holds, rendered
from cdclint.capture.options import SourceOptions
from cdclint.capture.schemas import BOOLEAN, FLOAT64, INT64, STRING
from cdclint.model.message import UNKNOWN_TYPE, Dropped, Field, Record, Step, Stream
from cdclint.model.record import replace
from cdclint.model.unknown import Unknown

_PART = r"""\.([^.\[\s]+)|\[["`']([^"`']*)["`']\]"""
_REFERENCE = re.compile(rf"(\.Payload\.(?:Before|After)|\.Key|\.Metadata)((?:{_PART})*)")
_SETTINGS = {
    "field.exclude": "fields",
    "field.rename": "mapping",
    "field.set": "field",
    "field.convert": "field",
}
"""The setting in which each names its fields."""
_CONVERSIONS = {
    "string": STRING,
    "int": INT64,
    "float": FLOAT64,
    "bool": BOOLEAN,
    "time": TIMESTAMP,
}

_Edit = Callable[[Field | None], Field | Dropped | None]
"""What becomes of a field, which the record may lack."""


def processed(options: SourceOptions, stream: Stream) -> Stream:
    for alias in options.connector.items("transforms"):
        if stream.typical and stream.typical.value:
            stream = _Processor(options, alias).apply(stream, stream.typical.value)
    return stream


class _Processor:
    def __init__(self, options: SourceOptions, alias: str) -> None:
        self._options, self._alias, self._prefix = options, alias, f"transforms.{alias}."
        self._plugin = self._setting("type")
        self._key = _SETTINGS.get(self._plugin, "type")
        self._where = options.where(self._prefix + self._key)

    def apply(self, stream: Stream, typical: Field) -> Stream:
        applies = holds(self._setting("condition"), typical)
        if self._plugin == "filter" and applies:
            dropped = self._step("discards its records", f"change the condition of {self._alias}")
            return replace(stream, excluded=stream.excluded or dropped)
        if applies is False or self._plugin == "filter":
            return stream
        if applies is None:
            return self._unmodelled(stream, "has a condition that cdclint cannot follow")
        if self._plugin not in _SETTINGS:
            return self._unmodelled(stream, "is not one that cdclint models")
        if self._options.text(self._prefix + self._key) is None:
            return replace(stream, unmodelled=self._options.unknown(self._prefix + self._key, ""))
        for reference, edit in self._edits(typical):
            match = _REFERENCE.fullmatch(reference)
            if match is None and not reference.startswith((".Payload", ".Operation", ".Position")):
                problem = f'The processor {self._alias} cannot take "{reference}" for a field.'
                fix = "write it as .Payload.After.name, .Key.name or .Metadata.name"
                self._options.refuse(self._prefix + self._key, problem, fix)
            names = [a or b for a, b in re.findall(_PART, match[2])] if match else []
            if match is None or len(names) > 1 or not (names or self._plugin == "field.exclude"):
                return self._unmodelled(stream, "changes more than a column")
            path = (*match[1].lower().split(".")[1:], *names)
            records = {
                event: Record(None, record.value and _edited(record.value, path, edit))
                for event, record in stream.records.items()
            }
            stream = replace(stream, records=records)
        return stream

    def _edits(self, record: Field) -> Iterator[tuple[str, _Edit]]:
        listed = self._setting(self._key)
        if self._plugin == "field.set":
            yield listed, partial(self._set, rendered(self._setting("value"), record))
        elif self._plugin == "field.convert":
            yield listed, self._convert
        elif self._plugin == "field.exclude":
            yield from ((entry.strip(), self._exclude) for entry in listed.split(","))
        else:
            for entry in listed.split(","):
                reference, _, name = map(str.strip, entry.rpartition(":"))
                yield reference or name, partial(self._rename, name)

    def _exclude(self, field: Field | None) -> Dropped | None:
        fix = f"take it out of the fields of {self._alias}"
        step = replace(self._step("excludes it", fix), chosen=True)
        return Dropped(field.name, field.origin, step) if field else None

    def _rename(self, name: str, field: Field | None) -> Field:
        """A record that lacks the field gets the new one all the same, with a null."""
        field = field or Field(name, UNKNOWN_TYPE)
        step = self._step(f"renames {field.name} to {name}", f"read {name} instead")
        return replace(field, name=name, history=(*field.history, step))

    def _set(self, value: str, field: Field | None) -> Field:
        field, step = field or Field("", STRING), self._step("sets its value")
        constant = None if "*" in value else value
        history = (*field.history, replace(step, masks=True, overwrites=constant is not None))
        return replace(field, schema=STRING, optional=False, constant=constant, history=history)

    def _convert(self, field: Field | None) -> Field:
        kind, field = self._setting("settings.type"), field or Field("", UNKNOWN_TYPE)
        history = (*field.history, self._step(f"converts it to {kind}"))
        return replace(field, schema=_CONVERSIONS.get(kind, UNKNOWN_TYPE), history=history)

    def _unmodelled(self, stream: Stream, why: str) -> Stream:
        reason = (
            f"The processor {self._alias} ({self._plugin}) {why}, so what it sends is not checked."
        )
        return replace(stream, unmodelled=stream.unmodelled or Unknown(self._where, reason))

    def _setting(self, name: str) -> str:
        return self._options.connector.text(self._prefix + name)

    def _step(self, effect: str, fix: str = "") -> Step:
        return Step(self._where, f"processor {self._alias}", effect, fix, transform=self._alias)


def _edited(struct: Field, path: tuple[str, ...], edit: _Edit) -> Field:
    schema, name = struct.schema, path[0]
    old = schema.field(name)
    new = old and _edited(old, path[1:], edit) if path[1:] else edit(old)
    fields, dropped = {each.name: each for each in schema.fields}, schema.dropped
    if isinstance(new, Field):
        if old and new.name != name:
            dropped += (Dropped(name, fields.pop(name).origin, new.history[-1]),)
        fields[new.name or name] = replace(new, name=new.name or name)
    elif new is not None:
        del fields[name]
        dropped += (new,)
    return replace(struct, schema=replace(schema, fields=tuple(fields.values()), dropped=dropped))
