"""What a connector requires of any source database."""

import re
from collections.abc import Iterator

from cdclint.model.analysis import Analysis
from cdclint.model.catalog import Table
from cdclint.model.health import RunningSource
from cdclint.model.message import Event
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


def captured(analysis: Analysis, source: RunningSource, in_snapshot: bool = False) -> list[Table]:
    """None at all where a placeholder hides the table lists."""
    options = source.connector.options
    if any(options[key].unresolved for key in options if _TABLE_LIST.fullmatch(key)):
        return []
    own = (each for each in analysis.captures if each.connector.id == source.connector.id)
    streams = (stream for each in own for stream in each.streams if not stream.excluded)
    return [each.table for each in streams if not (in_snapshot and Event.SNAPSHOT in each.lost)]


def unreadable(who: str, tables: list[Table], grants: list[str], streams: bool) -> Iterator[Unmet]:
    """Streaming needs no SELECT, so a connector that is past its snapshot loses nothing yet."""
    if names := tuple(each.qualified_name for each in tables):
        outcome = "It streams now, but its next snapshot" if streams else "Its snapshot"
        message = f"{who} cannot read {listing(names)}.\n{outcome} fails."
        yield Unmet(message, steps("grant it", *grants), not streams, tables=names)


def no_user(source: RunningSource, user: str, statement: str) -> Unmet:
    """A pooler or a proxy may know a user by another name, such as `debezium@server`."""
    message = f"{source.connector.name} logs in as {user}, and the server has no such user."
    proven = not source.progress.running and "@" not in user and "." not in user
    return Unmet(message, steps("create it, and give it its password", statement), proven)
