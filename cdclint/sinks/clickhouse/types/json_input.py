"""A JSON value read by an input format such as JSONEachRow, or by a JSONExtract function."""

from collections.abc import Mapping
from dataclasses import dataclass

from cdclint.model.warehouse import SinkType
from cdclint.sinks.clickhouse.settings import is_on
from cdclint.sinks.clickhouse.types import clocks
from cdclint.sinks.clickhouse.types.casts import held_as
from cdclint.sinks.clickhouse.types.families import (
    CONTAINERS,
    NUMBERS,
    TEMPORAL,
    Family,
    family_of,
)
from cdclint.sinks.clickhouse.types.parsing import never_parses
from cdclint.sinks.clickhouse.types.risks import DECIMALS, outgrows
from cdclint.sinks.clickhouse.types.values import (
    OBJECTS,
    WRAPPED,
    ClickHouseMismatch,
    Result,
    WireValue,
    first_mismatch,
)
from cdclint.sinks.wire import Wire
from cdclint.warehouses.clickhouse.releases import Release

_REFUSED = ClickHouseMismatch("cannot parse that, so the message is refused", loud=True)


@dataclass(frozen=True, slots=True)
class JsonInput:
    settings: Mapping[str, str]
    """Those of the Kafka table or the connector, which override the release's defaults."""

    def read(self, value: WireValue, column: SinkType, release: Release) -> Result:
        family = family_of(column)
        if family is Family.OTHER:
            return None
        if family is Family.ARRAY and value.element and column.element:
            return first_mismatch(self.read(value.element, column.element, release))
        if _wrong_kind(value, column) or self._unparsable(value, column, release):
            return _REFUSED
        if family is Family.DATE and value.is_scalar and release < Release.V25_8:
            return _REFUSED
        if family in TEMPORAL and clocks.counts_time(value):
            return self._clock(value, column, release)
        return WRAPPED if outgrows(value, column) else held_as(value, column)

    def extract(
        self, function: str, value: WireValue, column: SinkType, release: Release
    ) -> Result:
        """Extraction never fails: what it cannot read becomes the type's default."""
        family = family_of(column)
        empty = ClickHouseMismatch(f"gives {_default(column)} for every row, with no error")
        if family is Family.OTHER or family is Family.TIME:
            return None
        if family is Family.ARRAY and value.element and column.element:
            return first_mismatch(self.extract(function, value.element, column.element, release))
        if _not_extracted(function, value, family):
            return empty
        if family is Family.INTEGER and value.wire in DECIMALS:
            return held_as(value, column)
        unparsable = value.in_string and never_parses(value, column, self._best_effort(release))
        if unparsable or outgrows(value, column) or _wrong_container(value, column):
            return empty
        if family in TEMPORAL and clocks.counts_time(value):
            return self._extracted_clock(value, column, release, empty)
        return held_as(value, column)

    def _best_effort(self, release: Release) -> bool:
        mode = self.settings.get("date_time_input_format")
        return release >= Release.V26_5 if mode is None else mode.lower() != "basic"

    def _reads_ticks(self, release: Release) -> bool:
        raw = is_on(self.settings, "input_format_read_datetime_number_as_raw_value")
        return raw or release < Release.V26_8

    def _unparsable(self, value: WireValue, column: SinkType, release: Release) -> bool:
        if value.in_string:
            return never_parses(value, column, self._best_effort(release))
        # Java writes even a whole double with a point.
        has_point = value.wire is Wire.FLOAT or (value.wire is Wire.DECIMAL and bool(value.scale))
        if value.wire is Wire.BOOLEAN:
            return family_of(column) in (Family.DECIMAL, Family.DATETIME)
        return has_point and family_of(column) in (Family.INTEGER, Family.DATE)

    def _clock(
        self, value: WireValue, column: SinkType, release: Release
    ) -> ClickHouseMismatch | None:
        if family_of(column) is not Family.DATETIME or self._reads_ticks(release):
            return clocks.as_ticks(value, column)
        if clocks.overflows_as_seconds(value, column):
            return ClickHouseMismatch(
                "takes the number for seconds and overflows, refusing the message", True
            )
        return clocks.counted_in(value, 0)

    def _extracted_clock(
        self, value: WireValue, column: SinkType, release: Release, empty: ClickHouseMismatch
    ) -> ClickHouseMismatch | None:
        if family_of(column) is Family.DATE:
            return empty
        if release >= Release.V25_8 and self._reads_ticks(release):
            return clocks.as_ticks(value, column)
        if clocks.overflows_as_seconds(value, column):
            return clocks.OVERFLOWS
        return clocks.counted_in(value, 0)


def _not_extracted(function: str, value: WireValue, family: Family) -> bool:
    if value.is_flag:
        return family not in (Family.STRING, Family.FIXED_STRING, Family.ENUM)
    if value.wire is Wire.BOOLEAN and family in NUMBERS:
        # Only JSONExtract, which is given a type, turns true into 1.
        return function != "jsonextract" or family is Family.DECIMAL
    if value.wire is Wire.ARRAY:
        return family is Family.MAP
    if value.wire in OBJECTS:
        return family is Family.ARRAY
    return family is Family.UUID and not value.in_string


def _wrong_container(value: WireValue, column: SinkType) -> bool:
    family = family_of(column)
    if value.wire is Wire.ARRAY or value.wire in OBJECTS:
        return family not in (Family.STRING, Family.FIXED_STRING, *CONTAINERS)
    return family in CONTAINERS


def _wrong_kind(value: WireValue, column: SinkType) -> bool:
    """Whether the type's parser wants another kind of JSON token."""
    family = family_of(column)
    by_position = family is Family.ARRAY or (family is Family.TUPLE and not column.members)
    if value.wire in OBJECTS and by_position:
        return True
    if value.wire is Wire.ARRAY and family in CONTAINERS:
        return not by_position
    if family is Family.BOOL:
        return value.wire not in (Wire.BOOLEAN, Wire.INTEGER)
    if family is Family.UUID and not value.in_string:
        return True
    return _wrong_container(value, column)


def _default(column: SinkType) -> str:
    if column.nullable:
        return "NULL"
    family = family_of(column)
    if family in TEMPORAL:
        return "1970"
    return "0" if family in NUMBERS else "an empty value"
