"""What a connector requires of any source database."""

import re
from collections.abc import Container, Iterator

from cdclint.model.analysis import Analysis
from cdclint.model.health import SourceProgress
from cdclint.model.message import Event, Stream
from cdclint.model.record import record
from cdclint.model.wording import listing
from cdclint.rules.connect_commands import steps

_TABLE_LIST = re.compile(r"(table|schema|database|snapshot)\..*list")


@record
class Unmet:
    message: str
    fix: str
    proven: bool = True
    loses_changes: bool = False
    tables: tuple[str, ...] = ()
    """The source tables that it affects, or none for all of the connector's."""


def captured(analysis: Analysis, progress: SourceProgress) -> list[Stream]:
    """None at all where a placeholder hides the table lists."""
    options = progress.connector.options
    if any(options[key].unresolved for key in options if _TABLE_LIST.fullmatch(key)):
        return []
    own = (each for each in analysis.captures if each.connector.id == progress.connector.id)
    return [stream for each in own for stream in each.streams if not stream.excluded]


def snapshotted(
    analysis: Analysis, progress: SourceProgress, among: Container[str]
) -> list[Stream]:
    streams = (each for each in captured(analysis, progress) if Event.SNAPSHOT not in each.lost)
    return [each for each in streams if each.table.qualified_name in among]


def unreadable(
    streams: list[Stream], progress: SourceProgress, user: str, grants: list[str], streaming: bool
) -> Iterator[Unmet]:
    """Streaming needs no SELECT, so a connector that is past its snapshot loses nothing yet."""
    if names := tuple(each.table.qualified_name for each in streams):
        name = progress.connector.name
        outcome = "It streams now, but its next snapshot" if streaming else "Its snapshot"
        message = f"{user}, the user of {name}, cannot read {listing(names)}.\n{outcome} fails."
        yield Unmet(message, steps("grant it", *grants), not streaming, tables=names)


def no_user(progress: SourceProgress, user: str, statement: str) -> Unmet:
    """A pooler or a proxy may know a user by another name, such as `debezium@server`."""
    message = f"{progress.connector.name} logs in as {user}, and the server has no such user."
    proven = not progress.running and "@" not in user and "." not in user
    return Unmet(message, steps("create it, and give it its password", statement), proven)
