"""Follows one field from its first column through every view, on each candidate release."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial

from cdclint.model.location import Location
from cdclint.model.mapping import Certainty, Destination, Read, TypeFault
from cdclint.model.message import Field, Stream
from cdclint.model.record import record, replace
from cdclint.model.warehouse import Conversion, SinkType
from cdclint.sinks.clickhouse.types import casts
from cdclint.sinks.clickhouse.types.choice import Stage, column_for, fix_for
from cdclint.sinks.clickhouse.types.columns import LONG_AGO, Result, partial_loss
from cdclint.sinks.clickhouse.types.json_input import JsonInput
from cdclint.sinks.clickhouse.types.row_binary import RowBinary
from cdclint.sinks.clickhouse.types.server import ClickHouseServer
from cdclint.sinks.types.checker import TypeChecker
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

    def on_every_row(self) -> bool:
        return self.mismatch.on_every_row


class ClickHouseTypeChecker(TypeChecker):
    """A `SinkMapping.check_type` for the Kafka engine and the ClickHouse sink connectors."""

    skips_view_errors = False
    """A connector that tolerates errors passes over a view's too. A Kafka table does not."""

    def __init__(
        self,
        stream: Stream,
        server: ClickHouseServer,
        reader: Reader,
        stage: Stage,
        json: JsonInput,
    ) -> None:
        """`reader` is how a column takes a value, and `json` how a view's JSONExtract does."""
        super().__init__(stream, server.sound[reader, json])
        self._server, self._reader, self._stage, self._json = server, reader, stage, json

    def choice(self, value: WireValue) -> ColumnChoice | None:
        return column_for(value.field, self.stream, self._stage)

    def particulars(self, read: Read, field: Field) -> Hashable:
        is_formatted = isinstance(self._reader, RowBinary) and field.name in self._reader.formatted
        is_long_ago = field.meaning and bool(LONG_AGO.search(field.name))
        outputs = self._server.nullable_outputs
        gets_null = [(to.table, to.column) in outputs for to in read.destinations]
        return is_formatted, is_long_ago, *gets_null

    def check(self, read: Read, field: Field) -> TypeFault | None:
        value = wire_value(field, self.stream)
        value = replace(value, has_default=True) if read.defaulted else value
        if read.type is None or value.wire is Wire.UNKNOWN:
            return None
        routes, releases = self._routes(read, read.type), self._server.releases
        innermost = value.element or value
        # Only dates and times are read differently from one release to the next.
        if innermost.digits is None and innermost.wire not in ISO:
            releases = releases if family_of(read.type) in TEMPORAL else releases[-1:]
        failures = {release: _worst(value, routes, release) for release in releases}
        stage = Stage.VIEW if read.extracted else self._stage
        fix = partial(fix_for, read, value, self.stream, stage)
        fault = _fault(value, failures, self.skips_view_errors, fix)
        is_nullable = field.origin and field.origin.column.nullable
        null_fault = self._null_fault(read, read.type, value.wire) if is_nullable else None
        return more_serious(fault, changed_meaning(read, value, fix), null_fault)

    def _null_fault(self, read: Read, column: SinkType, wire: Wire) -> TypeFault | None:
        """Only an input format turns a NULL into the type's default."""
        some_rows = Certainty.DEPENDS_ON_DATA
        is_binary = self._stage is Stage.ROW_BINARY and not read.extracted
        is_filled = read.defaulted or family_of(column) is TypeFamily.ARRAY
        if is_binary and not (is_filled or _takes_null(column)):
            outcome = f"{column.sql} cannot take a NULL, on which the task fails"
            fix = "make the column Nullable, or give it a DEFAULT"
            return TypeFault(read.location, wire, outcome, fix, True, some_rows)
        for to in read.destinations:
            gets_null = (to.table, to.column) in self._server.nullable_outputs
            if gets_null and to.type and not _takes_null(to.type):
                outcome = f"{to.table}.{to.column} cannot take a NULL, on which the insert fails"
                fix = "make that column Nullable, or use ifNull in the view"
                return TypeFault(to.location, wire, outcome, fix, self.skips_view_errors, some_rows)
        return None

    def _routes(self, read: Read, parsed_as: SinkType) -> list[list[list[_Step]]]:
        """For each column that the value reaches, the steps of each way there."""
        parsing = _typed(self._reader, parsed_as.sql, parsed_as, read.location, self._stage)
        ways: dict[tuple[str, str | None], list[list[_Step]]] = defaultdict(list)
        for destination in read.destinations:
            first, conversions = parsing, destination.conversions
            if read.extracted:
                at = _last_extractor(conversions)
                if at is None:
                    continue
                extract = partial(self._json.extract, conversions[at].function)
                subject = f"extracting it as {parsed_as.sql}"
                first = _typed(extract, subject, parsed_as, read.location, Stage.VIEW)
                conversions = conversions[at + 1 :]
            elif destination.tested:
                continue
            column = None if destination.tested else destination.column
            steps = _view_steps(read, destination, conversions)
            ways[destination.table, column].append([first, *steps])
        return list(ways.values()) or ([] if read.extracted else [[[parsing]]])


def _takes_null(column: SinkType) -> bool:
    return column.nullable or family_of(column) is TypeFamily.OTHER


def _typed(reader: Reader, subject: str, column: SinkType, at: Location, stage: Stage) -> _Step:
    return _Step(lambda value, release: reader(value, column, release), subject, column, at, stage)


def _last_extractor(conversions: Sequence[Conversion]) -> int | None:
    """None where it is one whose behaviour is not modelled."""
    found = [index for index, each in enumerate(conversions) if each.extracts]
    return found[-1] if found and _EXTRACTOR.fullmatch(conversions[found[-1]].function) else None


def _view_steps(
    read: Read, destination: Destination, conversions: Sequence[Conversion]
) -> Iterator[_Step]:
    at = destination.location
    for conversion in conversions:
        apply = partial(casts.convert, conversion)
        gives = None if conversion.extracts else conversion.type
        yield _Step(apply, casts.subject(conversion), gives, at, Stage.VIEW)
    lands = destination.table != read.table or read.extracted
    if destination.type is not None and lands and not destination.tested:
        subject = f"the cast to {destination.type.sql} for {destination.table}.{destination.column}"
        yield replace(_typed(casts.cast, subject, destination.type, at, Stage.VIEW), implicit=True)


def _walk(value: WireValue, steps: Sequence[_Step], release: Release) -> _Failure | None:
    """The first step that fails on every row, or else the first that fails on some."""
    partial_failure: _Failure | None = None
    is_converted = not all(each.implicit for each in steps[1:])
    for step in steps:
        result = step.apply(value, release)
        if isinstance(result, TypeMismatch):
            failure = _Failure(result, step)
            return failure if result.on_every_row else partial_failure or failure
        # A view that converts text means to, so only an Enum's labels are held against it.
        is_meant = is_converted and value.wire is Wire.TEXT and step is not steps[0]
        if step.type and (family_of(step.type) is TypeFamily.ENUM or not is_meant):
            loss = None if partial_failure else partial_loss(value, step.type)
            partial_failure = _Failure(loss, step) if loss else partial_failure
        if result is None:
            return partial_failure
        value = result
    last = steps[-1].type
    if value.wire is Wire.BASE64_DECIMAL and last and family_of(last) is TypeFamily.TEXT:
        return _Failure(KEPT_ENCODED, steps[-1])
    return partial_failure


def _worst(value: WireValue, routes: list[list[list[_Step]]], release: Release) -> _Failure | None:
    """The worst failure. A column fails only if every way to it does, as views try several."""
    failed = []
    for ways in routes:
        failures = [_walk(value, steps, release) for steps in ways]
        if all(failures):
            failed.append(min(filter(None, failures), key=_Failure.on_every_row))
    if len(failed) < len(routes):
        failed = [failure for failure in failed if failure.mismatch is not KEPT_ENCODED]
    return max(failed, key=_Failure.on_every_row, default=None)


def _fault(
    value: WireValue,
    failures: dict[Release, _Failure | None],
    skips_view_errors: bool,
    usual_fix: Callable[[], str],
) -> TypeFault | None:
    found = {release: failure for release, failure in failures.items() if failure is not None}
    certain = {release: failure for release, failure in found.items() if failure.on_every_row()}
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
