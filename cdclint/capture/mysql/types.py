"""The Connect type of each MySQL type."""

from cdclint.capture import schemas
from cdclint.capture.options import SourceOptions
from cdclint.capture.releases import since
from cdclint.model.catalog import ColumnType
from cdclint.model.message import UNKNOWN_TYPE, ConnectType, Schema

TEXT = ("char", "varchar", "tinytext", "text", "mediumtext", "longtext")
CHANGED_TYPES = {
    "float": since(2, 0),
    "vector": since(3, 0),
    "uuid": since(3, 1),
    "tinyint": since(3, 7),
}

_BINARY = ("binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob")
_SHAPES = (
    "geometry", "linestring", "polygon", "multipoint", "multilinestring", "multipolygon",
    "geomcollection", "geometrycollection",
)  # fmt: skip
_FIXED = {
    **dict.fromkeys(TEXT, schemas.STRING),
    **dict.fromkeys(_SHAPES, schemas.GEOMETRY),
    "tinyint": schemas.INT16,
    "smallint": schemas.INT16,
    "mediumint": schemas.INT32,
    "int": schemas.INT32,
    "bigint": schemas.INT64,
    "double": schemas.FLOAT64,
    "year": Schema(ConnectType.INT32, "io.debezium.time.Year"),
    "json": schemas.JSON,
    "enum": schemas.ENUM,
    "set": Schema(ConnectType.STRING, "io.debezium.data.EnumSet"),
    "point": schemas.POINT,
}


class MySqlTypes:
    def __init__(self, options: SourceOptions, mariadb: bool) -> None:
        self._modal = modal = schemas.ModalTypes(options)
        current = {name for name, span in CHANGED_TYPES.items() if span.covers(options.release)}
        self._single_floats = "float" in current
        self._plain = _FIXED | dict.fromkeys(_BINARY, modal.binary) | {"date": modal.date}
        self._plain["timestamp"] = modal.zoned_timestamp
        if mariadb:
            # The server declares a JSON column as longtext, and the snapshot reads that.
            self._plain["json"] = schemas.STRING
        if mariadb and "uuid" in current:
            self._plain["uuid"] = schemas.UUID
        if "tinyint" in current:
            self._plain["tinyint"] = schemas.INT8
        if "vector" in current:
            self._plain["vector"] = schemas.FLOAT_VECTOR
        bigints = {"long": schemas.INT64, "precise": schemas.precise_decimal(0), None: UNKNOWN_TYPE}
        self._unsigned = {
            "tinyint": schemas.INT16,
            "smallint": schemas.INT32,
            "int": schemas.INT64,
            "bigint": bigints[options.mode("bigint.unsigned.handling.mode")],
        }

    def schema(self, column_type: ColumnType) -> Schema:
        name, arguments = column_type.name, column_type.arguments
        first = arguments[0] if arguments else 0
        match name:
            case "decimal":
                return self._modal.decimal(arguments[1] if len(arguments) > 1 else 0)
            case "datetime":
                return self._modal.timestamp(first)
            case "time":
                return self._modal.time(first)
            case "bit":
                return schemas.BITS if first > 1 else schemas.BOOLEAN
            case "float":
                single = self._single_floats and len(arguments) < 2 and first <= 24
                return schemas.FLOAT32 if single else schemas.FLOAT64
        if column_type.unsigned and name in self._unsigned:
            return self._unsigned[name]
        return self._plain.get(name, UNKNOWN_TYPE)
