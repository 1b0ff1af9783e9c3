"""Debezium's column mappers, which mask, hash or truncate a value, or propagate its type."""

import re
from typing import NamedTuple

from cdclint.capture.lists.name_list import NameList
from cdclint.capture.source_connector import SourceConnector
from cdclint.model.catalog import Column, Table
from cdclint.model.message import ConnectType, Field, Schema, Step
from cdclint.model.record import replace

_KINDS = {
    "truncates": re.compile(r"(column\.truncate\.to\.\d+\.chars)"),
    "masks": re.compile(r"(column\.mask\.with\.\d+\.chars)"),
    "hashes": re.compile(r"(column\.mask\.hash)\.(?:v2\.)?[^.]+\.with\.salt\..+"),
}
"""The masks in the order that Debezium tries them. The group omits a salt, which is secret."""
_HASH = re.compile(r"column\.mask\.hash\.(?:v2\.)?([\w/-]+)\.with\.salt\..+")
_DIGEST = re.compile(r"MD[25]|SHA(-?1|(3-|-)?(224|256|384|512)|-?512/(224|256))?", re.IGNORECASE)


def is_mask(key: str) -> bool:
    """Whether Debezium takes an option of this name for a mask, a hash or a truncation."""
    return any(form.fullmatch(key) for form in _KINDS.values())


class Mask(NamedTuple):
    verb: str
    names: NameList

    @property
    def hides(self) -> bool:
        return self.verb != "truncates"


class ColumnMappers:
    def __init__(self, connector: SourceConnector) -> None:
        options = connector.options
        self._connector = connector
        self._columns = NameList.in_use(options, "column.propagate.source.type")
        self._types = NameList.in_use(options, "datatype.propagate.source.type")
        self.masks = [
            Mask(verb, NameList(options, match[1], option))
            for verb, form in _KINDS.items()
            for key, option in options.connector.options.items()
            if (match := form.fullmatch(key))
        ]
        for key in options.connector.options:
            if (match := _HASH.fullmatch(key)) and not _DIGEST.fullmatch(match[1]):
                problem = f"column.mask.hash names {match[1]}, which is not one of Java's digests."
                options.refuse(options.connector.where(key), problem, "use SHA-256")

    def __bool__(self) -> bool:
        return bool(self.masks or self._columns or self._types)

    def aimed_at(self, table: Table, column: Column) -> list[Mask]:
        """The masks whose patterns match `column`. Debezium applies only the first."""
        return [mask for mask in self.masks if mask.names.matching_column(table, column)]

    def mapped(self, table: Table, column: Column, field: Field) -> Field:
        """Debezium gives a column one mapper, and tries the masks first."""
        mask = next(iter(self.aimed_at(table, column)), None)
        if mask is None and self._propagates(table, column):
            return replace(field, schema=replace(field.schema, source_column=column.name))
        if mask and (self.changes(mask, column) if mask.hides else _can_be_cut(field.schema)):
            step = Step(mask.names.option.location, mask.names.key, f"{mask.verb} its value")
            step = replace(step, masks=mask.hides, overwrites=mask.verb == "masks")
            return replace(field, history=(*field.history, step))
        return field

    def _propagates(self, table: Table, column: Column) -> bool:
        if self._columns and self._columns.matching_column(table, column):
            return True
        name = column.type and f"{table.qualified_name}.{column.type.name}"
        return bool(self._types and name and self._types.matching(name))

    def changes(self, mask: Mask, column: Column) -> bool:
        """Whether `mask` hides the column's value. An unknown type is assumed to be text."""
        return mask.hides and (column.type is None or self._connector.is_maskable(column.type))


def _can_be_cut(schema: Schema) -> bool:
    return schema.kind is ConnectType.STRING or (
        schema.kind is ConnectType.BYTES and schema.logical is None
    )
