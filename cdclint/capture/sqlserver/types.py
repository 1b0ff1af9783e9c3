"""The Connect type of each SQL Server type."""

from cdclint.capture import schemas
from cdclint.model.catalog import Column, ColumnType
from cdclint.model.message import UNKNOWN_TYPE, Schema, Step

TEXT = ("char", "varchar", "text", "nchar", "nvarchar", "ntext")
# Microsoft's driver reports xml as text, so it lacks the logical type in Debezium's manual.
STRINGS = (*TEXT, "uniqueidentifier", "xml")
_FIXED = {
    **dict.fromkeys(STRINGS, schemas.STRING),
    "bit": schemas.BOOLEAN,
    "tinyint": schemas.INT16,
    "smallint": schemas.INT16,
    "int": schemas.INT32,
    "bigint": schemas.INT64,
    "real": schemas.FLOAT32,
    "float": schemas.FLOAT64,
}
_SCALES = {"money": 4, "smallmoney": 4, "datetime": 3, "smalldatetime": 0}


def schema(modal: schemas.ModalTypes, column: Column, column_type: ColumnType) -> Schema | Step:
    name = column_type.name
    scale = column_type.arguments[-1] if column_type.arguments else _SCALES.get(name, 0)
    match name:
        case "decimal" | "numeric" | "money" | "smallmoney":
            return modal.decimal(scale)
        case "date":
            return modal.date
        case "time":
            return modal.time(scale)
        case "datetime" | "datetime2" | "smalldatetime":
            return modal.timestamp(scale)
        case "datetimeoffset":
            return modal.zoned_timestamp
        case "binary" | "varbinary" | "image" | "rowversion":
            return modal.binary
        case "sql_variant":
            effect, fix = "is sql_variant, which Debezium leaves out", "give it another type"
            return Step(column.typed_at, "its type", effect, fix)
    return _FIXED.get(name, UNKNOWN_TYPE)
