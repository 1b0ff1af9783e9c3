"""Finds the field that a read means when it expects a message of another shape."""

import re
from functools import cached_property

from cdclint.contracts.layout import FieldNode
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


def is_flattened(node: FieldNode) -> bool:
    """Whether `Flatten` has joined `before` or `after` to this column's name."""
    if node.origin is None or not node.path:
        return False
    name = node.path[-1].lower()
    return name != node.origin.column.name.lower() and _IMAGE_PREFIX.match(name) is not None


class Shape:
    """One message's fields, by the names that they have in every shape."""

    def __init__(self, root: FieldNode) -> None:
        self._root = root

    def meant_by(self, path: Path) -> FieldNode | None:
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
    def open_row(self) -> FieldNode | None:
        """The struct where columns that no migration names would lie."""
        rows = [node for node in (self._root, *self._root.descendants()) if node.open]
        return next((node for node in rows if node.path[-1:] != ("before",)), None)

    @cached_property
    def _columns(self) -> dict[tuple[Image, str], FieldNode]:
        columns: dict[tuple[Image, str], FieldNode] = {}
        for node in self._root.descendants():
            if node.origin is not None:
                name = node.origin.column.name if is_flattened(node) else node.path[-1]
                columns.setdefault((node.origin.image, name.lower()), node)
        return columns

    @cached_property
    def _metadata(self) -> dict[str, FieldNode]:
        return {
            bare_name(node.path).replace(".", "_"): node
            for node in self._root.descendants()
            if node.origin is None and node.field is not None
        }
