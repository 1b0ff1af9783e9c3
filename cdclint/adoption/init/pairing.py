"""Pairs each source connector with the migrations that its lists fit best."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cdclint.adoption.init.proximity import nearness
from cdclint.adoption.init.scripts import Script
from cdclint.adoption.init.survey import Survey, is_for_tests
from cdclint.capture import source_dialect
from cdclint.capture.releases import spellings
from cdclint.engine.analysis import predict
from cdclint.inputs.files import FileReader
from cdclint.model.capture import Capture, FaultKind
from cdclint.model.catalog import Catalog
from cdclint.model.config import Connector
from cdclint.model.errors import InputError
from cdclint.model.message import Stream
from cdclint.model.settings import Pipeline, SqlInput
from cdclint.model.state import PipelineState

_FOR_A_SINK = re.compile(
    r"(?<![a-z])(?:sink|target|dest(?:ination)?|warehouse|dwh|replica)(?![a-z])"
)
_DEBEZIUMS_OWN = re.compile("debezium|dbz|heartbeat|signal")


@dataclass(frozen=True, slots=True)
class Pair:
    connector: str
    migrations: Script
    captures: tuple[Capture, ...]

    @property
    def streams(self) -> list[Stream]:
        return [each for one in self.captures for each in one.streams if not each.excluded]

    def is_named_in(self, text: str) -> bool:
        """As a topic's prefix, or a table's name that may be part of one such as `kafka_orders`."""
        tables = "|".join(re.escape(each.table.name) for each in self.streams)
        prefixes = [re.escape(f"{each.topic_prefix}.") for each in self.captures]
        names = "|".join([*prefixes, f"(?:{tables})(?![a-z0-9])"] if tables else prefixes)
        return bool(re.search(f"(?<![a-z0-9])(?:{names})", text.replace("\\", ""), re.IGNORECASE))

    def repeats(self, other: "Pair") -> bool:
        """Whether the two could not be deployed together."""
        names, others = ({each.connector.name for each in p.captures} for p in (self, other))
        return bool(names & others or _sent(self) & _sent(other))


def is_for_a_sink(script: Script) -> bool:
    return _FOR_A_SINK.search(script.path.lower()) is not None


def pair(path: str, connector: Connector, scripts: Sequence[Script], survey: Survey) -> Pair | None:
    if dialect := source_dialect(connector):
        scripts = [each for each in scripts if each.dialect in (None, dialect)]
    found = list(_pairs(path, scripts, survey))
    fitting = [each for each in found if each.streams] or list(filter(_was_meant, found))
    return max(fitting, key=_fit, default=None)


def pair_with_running(path: str, catalog: Catalog, survey: Survey) -> Pair | None:
    """For a connector whose tables are in no SQL file. Its script has no path."""
    connectors = FileReader(Pipeline(None, (path,)), survey.files).connectors()
    if any(source_dialect(each) not in (None, catalog.dialect) for each in connectors.sources):
        return None
    found = Pair(path, Script("", None, ""), predict(PipelineState(catalog, connectors)))
    return found if found.streams else None


def _pairs(path: str, scripts: Sequence[Script], survey: Survey) -> Iterator[Pair]:
    for script in scripts:
        try:
            reader = FileReader(Pipeline(SqlInput(script.path), (path,)), survey.files)
            captures = predict(reader.source_state())
        except InputError as error:
            survey.refuse(script.path, error)
        else:
            if any(each.streams for each in captures):
                yield Pair(path, script, captures)


def _was_meant(candidate: Pair) -> bool:
    """Whether a list that matches nothing at least spells the name of one of these tables."""
    return any(
        stream.table.name.lower() in re.split(r"\W+", each.connector.text(key).lower())
        for each in candidate.captures
        for stream in each.streams
        for key in spellings("table.include.list")
    )


def _fit(candidate: Pair) -> tuple[int, ...]:
    script, tables = candidate.migrations, (each.table for each in candidate.streams)
    whole = [t for t in tables if not (t.incomplete or _DEBEZIUMS_OWN.search(t.qualified_name))]
    faults = (fault.kind for each in candidate.captures for fault in each.faults)
    return (
        not is_for_tests(script.path),
        not is_for_a_sink(script),
        bool(whole),
        -sum(kind is FaultKind.TABLE_ENTRY_UNMATCHED for kind in faults),
        nearness(script.path, candidate.connector),
        "migrat" in script.path.lower(),
        len(whole),
    )


def _sent(candidate: Pair) -> set[tuple[str, str]]:
    return {(each.topic, each.table.qualified_name) for each in candidate.streams}
