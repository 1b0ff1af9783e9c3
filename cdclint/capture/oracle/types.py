"""The Connect type of each Oracle type."""

from cdclint.capture import schemas
from cdclint.capture.options import SourceOptions
from cdclint.capture.releases import since
from cdclint.model.catalog import Column, ColumnType
from cdclint.model.message import UNKNOWN_TYPE, Schema, Step

TEXT = ("char", "nchar", "varchar2", "nvarchar2", "clob", "nclob")
NUMBERS = ("number", "float", "binary_float", "binary_double")
WHOLE_NUMBERS_FOLLOW_THE_MODE = since(2, 7)
"""`decimal.handling.mode` makes a string or a double of every NUMBER with a scale of 0."""

_UNSUPPORTED = ("long", "bfile", "urowid", "boolean", "vector")


class OracleTypes:
    def __init__(self, options: SourceOptions) -> None:
        self._modal = modal = schemas.ModalTypes(options)
        legacy = options.mode("legacy.decimal.handling.strategy") == "true"
        self._integers = (
            options.mode("decimal.handling.mode") == "precise"
            or not WHOLE_NUMBERS_FOLLOW_THE_MODE.covers(options.release)
            or (legacy and since(3, 3).covers(options.release))
        )
        self._plain = {
            **dict.fromkeys((*TEXT, "rowid"), schemas.STRING),
            **dict.fromkeys(("raw", "blob"), modal.binary),
            **dict.fromkeys(("timestamptz", "timestampltz"), modal.zoned_timestamp),
            "binary_float": schemas.FLOAT32,
            "binary_double": schemas.FLOAT64,
            "float": modal.decimal(None),
            "date": modal.timestamp(0),
            "interval": modal.interval(options),
            "xmltype": schemas.XML,
        }

    def schema(self, column: Column, column_type: ColumnType) -> Schema | Step:
        name, arguments = column_type.name, column_type.arguments
        if name == "number":
            return self._number(*arguments) if arguments else self._modal.decimal(None)
        if name == "timestamp":
            return self._modal.timestamp((*arguments, 6)[0])
        if name in _UNSUPPORTED:
            effect, fix = "is one that Debezium cannot send", "give the column another type"
            return Step(column.typed_at, f"its type {name.upper()}", effect, fix)
        return self._plain.get(name, UNKNOWN_TYPE)

    def _number(self, precision: int, scale: int) -> Schema:
        whole = scale < 0 or (scale == 0 and self._integers)
        return (schemas.integer(precision - scale) if whole else None) or self._modal.decimal(scale)
