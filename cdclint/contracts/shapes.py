"""Finds the field that a read means when it expects a message of another shape."""

import re
from functools import cached_property

from cdclint.contracts.layout import Slot
from cdclint.model.contract import Path
from cdclint.model.message import Image

_WRAPPERS = ("payload", "record_content")
_IMAGE_PREFIX = re.compile(r"(before|after)[\W_]+(.+)")
_SHAPE_METADATA = re.compile(
    r"(before|after|source|transaction|schema|record_metadata)([\W_].*)?|op|ts_[mun]s|__.*"
    r"|_cdc(\..*)?|_version|is_deleted|"
)
_NO_COLUMN = re.compile(r"(before|after)\..+|__(deleted|op|table|lsn|ts_ms|source_\w+)")


def bare_name(path: Path) -> str:
    """The path as one lower-case name, without the wrappers that a converter or sink adds."""
    parts = ".".join(path).lower().split(".")
    while parts and parts[0] in _WRAPPERS:
        del parts[0]
    return ".".join(parts)


def belongs_to_a_shape(path: Path) -> bool:
    """Whether it names metadata that the envelope or the unwrap would have brought."""
    return _SHAPE_METADATA.fullmatch(bare_name(path)) is not None


def may_be_a_column(path: Path) -> bool:
    """False where it leads into an envelope, or is a field that only the unwrap adds."""
    return _NO_COLUMN.fullmatch(bare_name(path)) is None


def names_an_image(path: Path) -> bool:
    return _IMAGE_PREFIX.match(bare_name(path)) is not None


def is_flattened(slot: Slot) -> bool:
    """Whether `Flatten` has joined `before` or `after` to this column's name."""
    if slot.origin is None or not slot.path:
        return False
    name = slot.path[-1].lower()
    return name != slot.origin.column.name.lower() and _IMAGE_PREFIX.match(name) is not None


class Shape:
    """One message's fields, by the names that they have in every shape."""

    def __init__(self, root: Slot) -> None:
        self._root = root

    def meant_by(self, path: Path) -> Slot | None:
        name = bare_name(path)
        leaf = path[-1].lower() if path else ""
        candidates = [(Image.AFTER, name)]
        if prefixed := _IMAGE_PREFIX.match(name):
            candidates += [(Image(prefixed[1]), prefixed[2]), (Image.AFTER, prefixed[2])]
        if leaf in _WRAPPERS or not belongs_to_a_shape(path):
            candidates.append((Image.AFTER, leaf))
        column = next((self._columns[key] for key in candidates if key in self._columns), None)
        if column is not None:
            return column
        whole_row = self._root if name in ("", "before", "after") else None
        return self._metadata.get(name.replace(".", "_"), whole_row)

    @cached_property
    def open_row(self) -> Slot | None:
        """The struct where columns that no migration names would lie."""
        rows = [slot for slot in (self._root, *self._root.descendants()) if slot.open]
        return next((slot for slot in rows if slot.path[-1:] != ("before",)), None)

    @cached_property
    def _columns(self) -> dict[tuple[Image, str], Slot]:
        columns: dict[tuple[Image, str], Slot] = {}
        for slot in self._root.descendants():
            if slot.origin is not None:
                name = slot.origin.column.name if is_flattened(slot) else slot.path[-1]
                columns.setdefault((slot.origin.image, name.lower()), slot)
        return columns

    @cached_property
    def _metadata(self) -> dict[str, Slot]:
        return {
            bare_name(slot.path).replace(".", "_"): slot
            for slot in self._root.descendants()
            if slot.origin is None and slot.field is not None
        }
