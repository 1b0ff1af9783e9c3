"""A parsed config file that remembers where each value was written."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import field
from enum import Enum, auto

from cdclint.model.config import Quoting
from cdclint.model.errors import InputError
from cdclint.model.location import Location
from cdclint.model.record import record

MAX_CHARACTERS = 2_000_000
MAX_LINES = 50_000
MAX_DEPTH = 100
MAX_VALUES = 50_000
UNREAD = "<unread>"
"""The key that stands for members which only the deployment knows."""


@record
class Scalar:
    text: str | None = field(repr=False)
    """The value, or None for a null."""
    start: int = -1
    end: int = -1
    """Offsets in the file, which take in any quotes. One that was worked out has none."""
    style: Quoting = Quoting.PLAIN
    origin: Location | None = None
    """Where it is written, if that is not beside its key."""
    line: int = 0  # Only in YAML.


@record
class Member:
    key: str
    line: int
    value: "Node"
    start: int
    """The offset of its key in the file."""
    implied: str = ""
    """The start of `key` that the file gives by nesting, and does not spell."""
    file: str = ""
    """The file that it is in, where a template takes in others."""


@record
class Members:
    """A mapping as it was written. Of two members with one key, the later counts."""

    line: int
    members: list[Member]

    def member(self, key: str) -> Member | None:
        return next((member for member in reversed(self.members) if member.key == key), None)

    def child(self, key: str) -> "Members | None":
        member = self.member(key)
        return member.value if member and isinstance(member.value, Members) else None

    def items(self, key: str) -> list["Node"]:
        member = self.member(key)
        return member.value if member and isinstance(member.value, list) else []

    def text(self, key: str) -> str:
        member = self.member(key)
        return member.value.text or "" if member and isinstance(member.value, Scalar) else ""


Node = Scalar | Members | list["Node"]


def mappings(node: Node) -> Iterator[Members]:
    """`node` if it is a mapping, or those in it if it is a list."""
    if isinstance(node, list):
        for item in node:
            yield from mappings(item)
    elif isinstance(node, Members):
        yield node


class Syntax(Enum):
    JSON = auto()
    YAML = auto()
    PROPERTIES = auto()
    HCL = auto()


@record
class Tree:
    syntax: Syntax
    documents: list[Node]
    scalars: list[Scalar]
    """Every value, once, in the file's order."""
    comments: list[tuple[int, int]]


class Malformed(Exception):
    """The text breaks its syntax or a limit. The cause never quotes the file."""

    def __init__(self, line: int | None, cause: str) -> None:
        super().__init__(cause)
        self.line = line


@contextmanager
def reading(path: str) -> Iterator[None]:
    try:
        yield
    except Malformed as error:
        raise InputError.at(Location(path, error.line), str(error)) from None


def check_limits(line: int, depth: int, values: int) -> None:
    if depth > MAX_DEPTH:
        raise Malformed(line, f"nests more than {MAX_DEPTH} deep, which no connector config does")
    if values > MAX_VALUES:
        raise Malformed(
            line, f"expands to more than {MAX_VALUES:,} values, which no connector config does"
        )
