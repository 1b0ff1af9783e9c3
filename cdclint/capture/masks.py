"""The options that mask, hash or truncate a column's value."""

import re
from typing import NamedTuple

from cdclint.capture.lists.name_list import NameList
from cdclint.capture.options import SourceOptions
from cdclint.capture.source_connector import SourceConnector
from cdclint.model.catalog import Column, Table
from cdclint.model.message import ConnectType, Schema, Step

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


class Masks:
    def __init__(self, options: SourceOptions, connector: SourceConnector) -> None:
        self._connector = connector
        self.all = [
            Mask(verb, NameList(options, match[1], option))
            for verb, form in _KINDS.items()
            for key, option in options.connector.options.items()
            if (match := form.fullmatch(key))
        ]
        for key in options.connector.options:
            if (match := _HASH.fullmatch(key)) and not _DIGEST.fullmatch(match[1]):
                problem = f"column.mask.hash names {match[1]}, which is not one of Java's digests."
                options.refuse(options.connector.where(key), problem, "use SHA-256")

    def aimed_at(self, table: Table, column: Column) -> list[Mask]:
        """The masks whose patterns match `column`. Debezium applies only the first."""
        return [mask for mask in self.all if mask.names.matching_column(table, column)]

    def applied(self, table: Table, column: Column, schema: Schema) -> Step | None:
        for mask in self.aimed_at(table, column)[:1]:
            if self.changes(mask, column) if mask.hides else _can_be_cut(schema):
                where, effect = mask.names.option.location, f"{mask.verb} its value"
                return Step(
                    where, mask.names.key, effect, masks=mask.hides, overwrites=mask.verb == "masks"
                )
        return None

    def changes(self, mask: Mask, column: Column) -> bool:
        """Whether `mask` hides the column's value. An unknown type is assumed to be text."""
        return mask.hides and (column.type is None or self._connector.is_maskable(column.type))


def _can_be_cut(schema: Schema) -> bool:
    return schema.kind is ConnectType.STRING or (
        schema.kind is ConnectType.BYTES and schema.logical is None
    )
