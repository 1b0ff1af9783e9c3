"""Pairs each source connector with the migrations that its lists fit best."""

import re
from collections.abc import Iterator, Sequence

from cdclint.adoption.init.proximity import nearness
from cdclint.adoption.init.scripts import Script
from cdclint.adoption.init.survey import Survey, is_for_tests
from cdclint.capture.kinds import source_dialect
from cdclint.engine.analysis import predict
from cdclint.engine.presumption import listed_tables
from cdclint.model.capture import Capture
from cdclint.model.catalog import Catalog
from cdclint.model.config import Connector
from cdclint.model.errors import InputError
from cdclint.model.message import Stream
from cdclint.model.record import record, replace

_FOR_A_SINK = re.compile(
    r"(?<![a-z])(?:sink|target|dest(?:ination)?|warehouse|dwh|replica)(?![a-z])"
)
_DEBEZIUMS_OWN = re.compile("debezium|dbz|heartbeat|signal")


@record
class Pair:
    connector: str
    migrations: Script
    captures: tuple[Capture, ...]
    is_running: bool = False
    """The source database itself stands in for the migrations."""

    @property
    def streams(self) -> list[Stream]:
        return [each for one in self.captures for each in one.streams if not each.excluded]

    def is_named_in(self, text: str) -> bool:
        """As a topic's prefix, or a table's name that may be part of one such as `kafka_orders`."""
        tables = "|".join(re.escape(each.table.name) for each in self.streams)
        prefixes = [
            re.escape(f"{each.topic_prefix}.") for each in self.captures if each.topic_prefix != ""
        ]
        names = "|".join([*prefixes, f"(?:{tables})(?![a-z0-9])"] if tables else prefixes)
        return bool(re.search(f"(?<![a-z0-9])(?:{names})", text.replace("\\", ""), re.IGNORECASE))

    def repeats(self, other: "Pair") -> bool:
        """Whether the two could not be deployed together."""
        names, others = ({each.connector.name for each in p.captures} for p in (self, other))
        prefixes = {each.topic_prefix for p in (self, other) for each in p.captures}
        both_take_all = len(prefixes) == 1 and not (self.streams or other.streams)
        return bool(names & others or _sent(self) & _sent(other) or both_take_all)


def is_for_a_sink(script: Script) -> bool:
    return _FOR_A_SINK.search(script.path.lower()) is not None


def pair(path: str, connector: Connector, scripts: Sequence[Script], survey: Survey) -> Pair | None:
    if dialect := source_dialect(connector):
        scripts = [each for each in scripts if each.dialect in (None, dialect)]
    found = list(_pairs(path, scripts, survey))
    fitting = list(filter(_describes, found)) or list(filter(_was_meant, found))
    return max(fitting, key=_fit, default=None)


def pair_without_files(path: str, running: Catalog | None, survey: Survey) -> Pair | None:
    """For a connector whose tables are in no file. Its script has no path."""
    try:
        state = survey.reader(survey.pipeline("", path)).source_state()
        if running and running.dialect == state.catalog.dialect:
            captures = predict(replace(state, catalog=running))
            if (found := Pair(path, Script("", None, ""), captures, is_running=True)).streams:
                return found
        return Pair(path, Script("", state.catalog.dialect, ""), predict(state))
    except InputError as error:
        survey.refuse(path, error)
        return None


def _pairs(path: str, scripts: Sequence[Script], survey: Survey) -> Iterator[Pair]:
    for script in scripts:
        try:
            captures = predict(survey.source_state(script.path, path))
        except InputError as error:
            survey.refuse(script.path, error)
        else:
            if any(each.streams for each in captures):
                yield Pair(path, script, captures)


def _describes(candidate: Pair) -> bool:
    """Whether it has half of what is listed, and more than a signal or heartbeat table."""
    own = [each for each in candidate.streams if not _DEBEZIUMS_OWN.search(each.table.name)]
    listed = [each for each in _listed(candidate) if not _DEBEZIUMS_OWN.search(each)]
    return bool(own) and 2 * len(own) >= len(listed)


def _listed(candidate: Pair) -> list[str]:
    return [entry for each in candidate.captures for entry in listed_tables(each.connector)]


def _was_meant(candidate: Pair) -> bool:
    """Whether a list that matches nothing at least spells the name of one of these tables."""
    words = set(re.split(r"\W+", " ".join(_listed(candidate)).lower()))
    tables = (each.table.name.lower() for one in candidate.captures for each in one.streams)
    return not candidate.streams and not words.isdisjoint(tables)


def _fit(candidate: Pair) -> tuple[int, ...]:
    script, tables = candidate.migrations, (each.table for each in candidate.streams)
    whole = [t for t in tables if not (t.incomplete or _DEBEZIUMS_OWN.search(t.qualified_name))]
    return (
        not is_for_tests(script.path),
        not is_for_a_sink(script),
        bool(whole),
        min(len(candidate.streams), len(_listed(candidate))),
        nearness(script.path, candidate.connector),
        "migrat" in script.path.lower(),
        len(whole),
    )


def _sent(candidate: Pair) -> set[tuple[str, str]]:
    return {(each.topic, each.table.qualified_name) for each in candidate.streams}
