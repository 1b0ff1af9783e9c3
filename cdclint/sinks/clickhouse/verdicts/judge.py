"""Follows one field from its first column through every view, on each candidate release."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from cdclint.model.feed import Certainty, Destination, Read, TypeFault
from cdclint.model.location import Location
from cdclint.model.message import Field, Stream
from cdclint.model.warehouse import Conversion, SinkType
from cdclint.sinks.clickhouse.releases import Release, span
from cdclint.sinks.clickhouse.verdicts import casts
from cdclint.sinks.clickhouse.verdicts.clocks import counts_time
from cdclint.sinks.clickhouse.verdicts.families import Family, family_of
from cdclint.sinks.clickhouse.verdicts.fixes import Stage, fix_for
from cdclint.sinks.clickhouse.verdicts.json_input import JsonInput
from cdclint.sinks.clickhouse.verdicts.risks import risk
from cdclint.sinks.clickhouse.verdicts.values import Harm, Result, Value, value_of
from cdclint.sinks.wire import Wire

Reader = Callable[[Value, SinkType, Release], Result]

_ISO = (Wire.ISO_TIMESTAMP, Wire.ISO_DATE, Wire.ISO_TIME)
_EXTRACTORS = ("jsonextract", "json_value", "simplejsonextract", "visitparamextract")
_MODELLED_EXTRACTORS = frozenset(
    {"json_value", *(f"jsonextract{kind}" for kind in ("", "int", "uint", "float", "string"))}
)
_KEPT_ENCODED = Harm(
    "keeps the encoded text, which is no number until it is decoded", certain=False
)


@dataclass(frozen=True, slots=True)
class _Step:
    apply: Callable[[Value, Release], Result]
    subject: str
    type: SinkType | None
    location: Location
    stage: Stage


@dataclass(frozen=True, slots=True)
class _Verdict:
    harm: Harm
    step: _Step

    @property
    def outcome(self) -> str:
        return f"{self.step.subject} {self.harm.effect}"


@dataclass(frozen=True, slots=True)
class Judge:
    """A `Feed.judge`."""

    stream: Stream
    releases: tuple[Release, ...]
    reader: Reader
    """How a column takes a value from the message."""
    stage: Stage
    json: JsonInput
    """For what views extract."""

    def __call__(self, read: Read, field: Field) -> TypeFault | None:
        value = replace(value_of(field, self.stream), has_default=read.defaulted)
        if read.type is None or value.wire is Wire.UNKNOWN:
            return None
        routes = self._routes(read, read.type)
        innermost = value.element or value
        timeless = not counts_time(innermost) and innermost.wire not in _ISO
        releases = self.releases[-1:] if timeless else self.releases
        verdicts = {release: _worst(value, routes, release) for release in releases}
        return _fault(value, verdicts)

    def _routes(self, read: Read, parsed_as: SinkType) -> list[list[list[_Step]]]:
        """For each column that the value reaches, the steps of each way there."""
        if read.extracted:
            subject = f"extracting it as {parsed_as.sql}"
            first = _typed(self.json.extract, subject, parsed_as, read.location, Stage.VIEW)
        else:
            first = _typed(self.reader, parsed_as.sql, parsed_as, read.location, self.stage)
        ways: dict[tuple[str, str | None], list[list[_Step]]] = defaultdict(list)
        for destination in read.destinations:
            applied = destination.conversions
            conversions = _after_extraction(applied) if read.extracted else applied
            if conversions is not None and (read.extracted or not destination.tested):
                steps = [first, *_view_steps(read, destination, conversions)]
                ways[destination.table, None if destination.tested else destination.column].append(
                    steps
                )
        return list(ways.values()) or ([] if read.extracted else [[[first]]])


def _typed(reader: Reader, subject: str, column: SinkType, at: Location, stage: Stage) -> _Step:
    return _Step(lambda value, release: reader(value, column, release), subject, column, at, stage)


def _after_extraction(conversions: Sequence[Conversion]) -> tuple[Conversion, ...] | None:
    """None where the extractor is one whose behaviour is not modelled."""
    found = [i for i, each in enumerate(conversions) if each.function.startswith(_EXTRACTORS)]
    if not found:
        return None
    function = conversions[found[-1]].function
    known = function in _MODELLED_EXTRACTORS or function == "jsonextractbool"
    return tuple(conversions[found[-1] + 1 :]) if known else None


def _view_steps(
    read: Read, destination: Destination, conversions: Sequence[Conversion]
) -> Iterator[_Step]:
    at = destination.location
    for conversion in conversions:
        apply = partial(_convert, conversion)
        yield _Step(apply, casts.subject(conversion), conversion.type, at, Stage.VIEW)
    lands = destination.table != read.table or read.extracted
    if destination.type is not None and lands and not destination.tested:
        subject = f"the cast to {destination.type.sql} for {destination.table}.{destination.column}"
        yield _typed(casts.cast, subject, destination.type, at, Stage.VIEW)


def _convert(conversion: Conversion, value: Value, release: Release) -> Result:
    return casts.convert(value, conversion, release)


def _walk(value: Value, steps: Sequence[_Step], release: Release) -> _Verdict | None:
    """The first certain harm, else the first risk."""
    first_risk = None
    for step in steps:
        result = step.apply(value, release)
        if isinstance(result, Harm):
            return _Verdict(result, step) if result.certain or not first_risk else first_risk
        takes_it = step.type is not None and (result is not None or step is steps[0])
        if first_risk is None and step.type and takes_it and (found := risk(value, step.type)):
            first_risk = _Verdict(found, step)
        if result is None:
            return first_risk
        value = result
    last = steps[-1].type
    if value.wire is Wire.BASE64_DECIMAL and last and family_of(last) is Family.STRING:
        return _Verdict(_KEPT_ENCODED, steps[-1])
    return first_risk


def _worst(value: Value, routes: list[list[list[_Step]]], release: Release) -> _Verdict | None:
    """A column is harmed only if every way to it is, since a view may try several in turn."""
    harmed = []
    for ways in routes:
        verdicts = [_walk(value, steps, release) for steps in ways]
        if all(verdicts):
            harmed.append(min(filter(None, verdicts), key=lambda verdict: verdict.harm.certain))
    if len(harmed) < len(routes):
        harmed = [verdict for verdict in harmed if verdict.harm is not _KEPT_ENCODED]
    return max(harmed, key=lambda verdict: verdict.harm.certain, default=None)


def _fault(value: Value, verdicts: dict[Release, _Verdict | None]) -> TypeFault | None:
    found = {release: verdict for release, verdict in verdicts.items() if verdict is not None}
    certain = {release: verdict for release, verdict in found.items() if verdict.harm.certain}
    if not found:
        return None
    newest = [*(certain or found).values()][-1]
    outcome, fix = newest.outcome, newest.harm.fix or fix_for(value, newest.step.stage)
    alike = [release for release, verdict in certain.items() if verdict.outcome == outcome]
    if certain and len(alike) < len(verdicts):
        outcome = f"on {span(alike)}, {outcome}"
        if others := [release for release in certain if release not in alike]:
            outcome += f"; it goes wrong on {span(others)} too"
    certainty = Certainty.PROVEN if certain else Certainty.DEPENDS_ON_DATA
    if certain and len(certain) < len(verdicts):
        certainty = Certainty.SOME_VERSIONS
        if len(verdicts) == len(Release):
            fix += "; or pass --clickhouse-version if yours is another"
    wire = f"an array of {value.element.wire}" if value.element else str(value.wire)
    return TypeFault(newest.step.location, wire, outcome, fix, newest.harm.loud, certainty)
