"""A place in a user's file, or in a running system."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Location:
    """A path as it is shown to the user, and a line counted from 1."""

    file: str
    line: int | None = None

    def __str__(self) -> str:
        if running := self.running:
            return f"{running.file}#{running.name}" if running.name else running.file
        return self.file if self.line is None else f"{self.file}:{self.line}"

    @property
    def running(self) -> "RunningLocation | None":
        """Text from a running system is read as the file `ADDRESS#NAME`, with no real lines."""
        if "://" not in self.file:
            return None
        address, _, name = self.file.partition("#")
        return RunningLocation(address, name=name)


@dataclass(frozen=True, slots=True)
class RunningLocation(Location):
    """A table, connector or other object, with its system's address as the `file`."""

    name: str = ""

    @property
    def running(self) -> "RunningLocation":
        return self
