"""A place in a user's file."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Location:
    """A path as it is shown to the user, and a line counted from 1."""

    file: str
    line: int | None = None

    def __str__(self) -> str:
        return self.file if self.line is None else f"{self.file}:{self.line}"
