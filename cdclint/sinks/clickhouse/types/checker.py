"""Follows one field from its first column through every view, on each candidate release."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from cdclint.model.location import Location
from cdclint.model.mapping import Certainty, Destination, Read, TypeFault
from cdclint.model.message import Field, Stream
from cdclint.model.record import record
from cdclint.model.warehouse import Conversion, SinkType
from cdclint.sinks.clickhouse.types import casts, nulls
from cdclint.sinks.clickhouse.types.choice import Stage, column_for
from cdclint.sinks.clickhouse.types.columns import Result, partial_loss
from cdclint.sinks.clickhouse.types.fixes import fix_for
from cdclint.sinks.clickhouse.types.json_input import JsonInput
from cdclint.sinks.types.choice import ColumnChoice
from cdclint.sinks.types.families import TEMPORAL, TypeFamily, family_of
from cdclint.sinks.types.meaning import changed_meaning, more_serious
from cdclint.sinks.types.mismatches import KEPT_ENCODED, TypeMismatch
from cdclint.sinks.types.wire import ISO, Wire, WireValue, wire_value
from cdclint.warehouses.clickhouse.releases import Release, span

Reader = Callable[[WireValue, SinkType, Release], Result]

_EXTRACTOR = re.compile(
    r"json_value|jsonextract|(json|simplejson|visitparam)extract(u?int|float|string|bool)"
)


@record
class _Step:
    apply: Callable[[WireValue, Release], Result]
    subject: str
    type: SinkType | None
    location: Location
    stage: Stage
    implicit: bool = False
    """The insert casts the value, and no function of the view asked for that."""


@record
class _Failure:
    mismatch: TypeMismatch
    step: _Step

    @property
    def outcome(self) -> str:
        return f"{self.step.subject} {self.mismatch.effect}"


@record
class ClickHouseTypeChecker:
    """A `SinkMapping.check_type` for the Kafka engine and the ClickHouse sink connector."""

    stream: Stream
    releases: tuple[Release, ...]
    reader: Reader
    """How a column takes a value from the message."""
    stage: Stage
    json: JsonInput
    """How a view's JSONExtract functions take a value."""
    nullable_outputs: frozenset[tuple[str, str]] = frozenset()
    """The columns, each with its table, that a view writes a Nullable value to."""
    skips_view_errors: bool = False
    """A connector that tolerates errors passes over a view's too. A Kafka table does not."""

    def __call__(self, read: Read, field: Field) -> TypeFault | None:
        value = wire_value(field, self.stream)
        value = replace(value, has_default=True) if read.defaulted else value
        if read.type is None or value.wire is Wire.UNKNOWN:
            return None
        routes = self._routes(read, read.type)
        innermost = value.element or value
        timed = innermost.digits is not None or innermost.wire in ISO
        # Only dates and times are read differently from one release to the next.
        releases = (
            self.releases if timed or family_of(read.type) in TEMPORAL else self.releases[-1:]
        )
        failures = {release: _worst(value, routes, release) for release in releases}
        fix = partial(
            fix_for, read, value, self.stream, Stage.VIEW if read.extracted else self.stage
        )
        fault = _fault(value, failures, self.skips_view_errors, fix)
        return more_serious(fault, changed_meaning(read, value, fix), self._null_fault(read, value))

    def column_for(self, field: Field) -> ColumnChoice:
        return column_for(field, self.stream, self.stage)

    def _null_fault(self, read: Read, value: WireValue) -> TypeFault | None:
        origin = value.field.origin
        if origin is None or not origin.column.nullable or read.type is None:
            return None
        if self.stage is Stage.ROW_BINARY and not read.extracted:
            return nulls.in_row_binary(read, read.type, value)
        return nulls.in_views(read, value, self.nullable_outputs)

    def _routes(self, read: Read, parsed_as: SinkType) -> list[list[list[_Step]]]:
        """For each column that the value reaches, the steps of each way there."""
        parsing = _typed(self.reader, parsed_as.sql, parsed_as, read.location, self.stage)
        ways: dict[tuple[str, str | None], list[list[_Step]]] = defaultdict(list)
        for destination in read.destinations:
            first, conversions = parsing, destination.conversions
            if read.extracted:
                at = _last_extractor(conversions)
                if at is None:
                    continue
                extract = partial(self.json.extract, conversions[at].function)
                subject = f"extracting it as {parsed_as.sql}"
                first = _typed(extract, subject, parsed_as, read.location, Stage.VIEW)
                conversions = conversions[at + 1 :]
            elif destination.tested:
                continue
            column = None if destination.tested else destination.column
            ways[destination.table, column].append(
                [first, *_view_steps(read, destination, conversions)]
            )
        return list(ways.values()) or ([] if read.extracted else [[[parsing]]])


def _typed(
    reader: Reader,
    subject: str,
    column: SinkType,
    at: Location,
    stage: Stage,
    implicit: bool = False,
) -> _Step:
    return _Step(
        lambda value, release: reader(value, column, release), subject, column, at, stage, implicit
    )


def _last_extractor(conversions: Sequence[Conversion]) -> int | None:
    """None where it is one whose behaviour is not modelled."""
    found = [index for index, each in enumerate(conversions) if each.extracts]
    return found[-1] if found and _EXTRACTOR.fullmatch(conversions[found[-1]].function) else None


def _view_steps(
    read: Read, destination: Destination, conversions: Sequence[Conversion]
) -> Iterator[_Step]:
    at = destination.location
    for conversion in conversions:
        apply = partial(_convert, conversion)
        gives = None if conversion.extracts else conversion.type
        yield _Step(apply, casts.subject(conversion), gives, at, Stage.VIEW)
    lands = destination.table != read.table or read.extracted
    if destination.type is not None and lands and not destination.tested:
        subject = f"the cast to {destination.type.sql} for {destination.table}.{destination.column}"
        yield _typed(casts.cast, subject, destination.type, at, Stage.VIEW, implicit=True)


def _convert(conversion: Conversion, value: WireValue, release: Release) -> Result:
    return casts.convert(value, conversion, release)


def _walk(value: WireValue, steps: Sequence[_Step], release: Release) -> _Failure | None:
    """The first step that fails on every row, or else the first that fails on some."""
    partial_failure = None
    for step in steps:
        result = step.apply(value, release)
        if isinstance(result, TypeMismatch):
            return (
                _Failure(result, step)
                if result.on_every_row or not partial_failure
                else partial_failure
            )
        # A view that converts text means to, so only an Enum's labels are held against it.
        weighed = step.type and (
            step is steps[0]
            or (step.implicit and _is_unconverted(steps))
            or value.wire is not Wire.TEXT
            or family_of(step.type) is TypeFamily.ENUM
        )
        if (
            partial_failure is None
            and step.type
            and weighed
            and (found := partial_loss(value, step.type))
        ):
            partial_failure = _Failure(found, step)
        if result is None:
            return partial_failure
        value = result
    last = steps[-1].type
    if value.wire is Wire.BASE64_DECIMAL and last and family_of(last) is TypeFamily.TEXT:
        return _Failure(KEPT_ENCODED, steps[-1])
    return partial_failure


def _is_unconverted(steps: Sequence[_Step]) -> bool:
    return all(step.implicit for step in steps[1:])


def _worst(value: WireValue, routes: list[list[list[_Step]]], release: Release) -> _Failure | None:
    """The worst failure. A column fails only if every way to it does, as views try several."""
    failed = []
    for ways in routes:
        failures = [_walk(value, steps, release) for steps in ways]
        if all(failures):
            failed.append(
                min(filter(None, failures), key=lambda failure: failure.mismatch.on_every_row)
            )
    if len(failed) < len(routes):
        failed = [failure for failure in failed if failure.mismatch is not KEPT_ENCODED]
    return max(failed, key=lambda failure: failure.mismatch.on_every_row, default=None)


def _fault(
    value: WireValue,
    failures: dict[Release, _Failure | None],
    skips_view_errors: bool,
    usual_fix: Callable[[], str],
) -> TypeFault | None:
    found = {release: failure for release, failure in failures.items() if failure is not None}
    certain = {
        release: failure for release, failure in found.items() if failure.mismatch.on_every_row
    }
    if not found:
        return None
    newest = [*(certain or found).values()][-1]
    outcome, fix = newest.outcome, newest.mismatch.fix or usual_fix()
    alike = [release for release, failure in certain.items() if failure.outcome == outcome]
    if certain and len(alike) < len(failures):
        outcome = f"on {span(alike)}, {outcome}"
        if others := [release for release in certain if release not in alike]:
            outcome += f"; it goes wrong on {span(others)} too"
    certainty = Certainty.PROVEN if certain else Certainty.DEPENDS_ON_DATA
    if certain and len(certain) < len(failures):
        certainty = Certainty.SOME_VERSIONS
        if len(failures) == len(Release):
            fix += "; or pass --clickhouse-version if yours is another"
    wire = f"an array of {value.element.wire}" if value.element else str(value.wire)
    skippable = newest.mismatch.loud and (skips_view_errors or newest.step.stage is not Stage.VIEW)
    return TypeFault(newest.step.location, wire, outcome, fix, skippable, certainty)
