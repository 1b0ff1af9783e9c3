"""A JSON value read by an input format such as JSONEachRow, or by a JSONExtract function."""

from collections.abc import Mapping

from cdclint.model.record import record
from cdclint.model.warehouse import SinkType
from cdclint.sinks.clickhouse.settings import is_on
from cdclint.sinks.clickhouse.types import time_units
from cdclint.sinks.clickhouse.types.columns import (
    NUMBER_TYPES,
    WRAPPED,
    Result,
    first_mismatch,
    held_as,
    never_parses,
)
from cdclint.sinks.types.families import CONTAINERS, NUMBERS, TEMPORAL, TypeFamily, family_of
from cdclint.sinks.types.mismatches import TypeMismatch, fails
from cdclint.sinks.types.wire import DECIMALS, ISO, OBJECTS, Wire, WireValue
from cdclint.warehouses.clickhouse.releases import Release

_REFUSED = fails("cannot parse that, so the message is refused")
_OVERFLOWS = fails("takes the number for seconds and overflows, refusing the message")


@record
class JsonInput:
    """The settings of a Kafka table or a connector that override the release's defaults."""

    date_time_format: str | None = None
    raw_numbers: bool = False

    @classmethod
    def of(cls, settings: Mapping[str, str]) -> "JsonInput":
        raw_numbers = is_on(settings, "input_format_read_datetime_number_as_raw_value")
        return cls(settings.get("date_time_input_format"), raw_numbers)

    def __call__(self, value: WireValue, column: SinkType, release: Release) -> Result:
        family = family_of(column)
        if family is TypeFamily.OTHER:
            return None
        if family is TypeFamily.ARRAY and value.element and column.element:
            return first_mismatch(self(value.element, column.element, release))
        if _wrong_kind(value, column) or self._unparsable(value, column, release):
            return _REFUSED
        if family is TypeFamily.DATE and value.is_scalar and release < Release.V25_8:
            return _REFUSED
        if family in TEMPORAL and value.digits is not None:
            return self._time(value, column, release)
        return WRAPPED if NUMBER_TYPES.outgrown_by(value, column) else held_as(value, column)

    def extract(
        self, function: str, value: WireValue, column: SinkType, release: Release
    ) -> Result:
        """Extraction never fails: what it cannot read becomes the type's default."""
        family = family_of(column)
        empty = TypeMismatch(f"gives {_default(column)} for every row, with no error")
        if family is TypeFamily.OTHER or family is TypeFamily.TIME:
            return None
        if family is TypeFamily.ARRAY and value.element and column.element:
            return first_mismatch(self.extract(function, value.element, column.element, release))
        if function.startswith(("simplejson", "visitparam")):
            return _scanned(value, column, empty)
        if _not_extracted(function, value, family):
            return empty
        if family is TypeFamily.INTEGER and value.wire in DECIMALS:
            return held_as(value, column)
        unparsable = value.in_string and never_parses(value, column, self._best_effort(release))
        if unparsable or NUMBER_TYPES.outgrown_by(value, column) or _wrong_container(value, column):
            return empty
        if family in TEMPORAL and value.digits is not None:
            return self._extracted_time(value, column, release, empty)
        return held_as(value, column)

    def _best_effort(self, release: Release) -> bool:
        mode = self.date_time_format
        return release >= Release.V26_5 if mode is None else mode.lower() != "basic"

    def _reads_ticks(self, release: Release) -> bool:
        return self.raw_numbers or release < Release.V26_8

    def _unparsable(self, value: WireValue, column: SinkType, release: Release) -> bool:
        if value.in_string:
            return never_parses(value, column, self._best_effort(release))
        # Java writes even a whole double with a point.
        has_point = value.wire is Wire.FLOAT or (value.wire is Wire.DECIMAL and bool(value.scale))
        if value.wire is Wire.BOOLEAN:
            return family_of(column) in (TypeFamily.DECIMAL, TypeFamily.TIMESTAMP)
        return has_point and family_of(column) in (TypeFamily.INTEGER, TypeFamily.DATE)

    def _time(self, value: WireValue, column: SinkType, release: Release) -> TypeMismatch | None:
        if family_of(column) is not TypeFamily.TIMESTAMP or self._reads_ticks(release):
            return time_units.as_ticks(value, column)
        if time_units.overflows_as_seconds(value, column):
            return _OVERFLOWS
        return time_units.counted_in(value, 0)

    def _extracted_time(
        self, value: WireValue, column: SinkType, release: Release, empty: TypeMismatch
    ) -> TypeMismatch | None:
        if family_of(column) is TypeFamily.DATE:
            return empty
        if release >= Release.V25_8 and self._reads_ticks(release):
            return time_units.as_ticks(value, column)
        if time_units.overflows_as_seconds(value, column):
            return time_units.OVERFLOWS
        return time_units.counted_in(value, 0)


def _scanned(value: WireValue, column: SinkType, empty: TypeMismatch) -> Result:
    """The `simpleJSON` functions read the characters after the key, as far as they make sense."""
    family = family_of(column)
    if family is TypeFamily.TEXT:
        return held_as(value, column) if value.in_string else empty
    if column.name == "bool":
        return None if value.wire is Wire.BOOLEAN else empty
    if value.is_flag or value.wire in (Wire.BOOLEAN, Wire.BASE64_DECIMAL, Wire.ARRAY, *OBJECTS):
        return empty
    if value.wire in (Wire.UUID, *ISO):
        return TypeMismatch("gives 0, or the digits that the text starts with, with no error")
    return held_as(value, column)


def _not_extracted(function: str, value: WireValue, family: TypeFamily) -> bool:
    if value.is_flag:
        return family not in (TypeFamily.TEXT, TypeFamily.FIXED_STRING, TypeFamily.ENUM)
    if value.wire is Wire.BOOLEAN and family in NUMBERS:
        # Only JSONExtract, which is given a type, turns true into 1.
        return function != "jsonextract" or family is TypeFamily.DECIMAL
    if value.wire is Wire.ARRAY:
        return family is TypeFamily.MAP
    if value.wire in OBJECTS:
        return family is TypeFamily.ARRAY
    return family is TypeFamily.UUID and not value.in_string


def _wrong_container(value: WireValue, column: SinkType) -> bool:
    family = family_of(column)
    if value.wire is Wire.ARRAY or value.wire in OBJECTS:
        return family not in (TypeFamily.TEXT, TypeFamily.FIXED_STRING, *CONTAINERS)
    return family in CONTAINERS


def _wrong_kind(value: WireValue, column: SinkType) -> bool:
    """Whether the type's parser wants another kind of JSON token."""
    family = family_of(column)
    by_position = family is TypeFamily.ARRAY or (family is TypeFamily.STRUCT and not column.members)
    if value.wire in OBJECTS and by_position:
        return True
    if value.wire is Wire.ARRAY and family in CONTAINERS:
        return not by_position
    if family is TypeFamily.BOOLEAN:
        return value.wire not in (Wire.BOOLEAN, Wire.INTEGER)
    if family is TypeFamily.UUID and not value.in_string:
        return True
    return _wrong_container(value, column)


def _default(column: SinkType) -> str:
    if column.nullable:
        return "NULL"
    family = family_of(column)
    if family in TEMPORAL:
        return "1970"
    return "0" if family in NUMBERS else "an empty value"
