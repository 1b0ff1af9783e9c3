"""The Connect type that the JDBC source gives each column, by what its driver calls it."""

from cdclint.capture import schemas
from cdclint.capture.polling.options import PollingOptions
from cdclint.model.capture import FaultKind
from cdclint.model.catalog import Column, ColumnType, Table, TypeKind
from cdclint.model.message import UNKNOWN_TYPE, ConnectType, Dropped, Field, Image, Origin, Schema

_DATE, _TIME, _TIMESTAMP = schemas.CONNECT_TEMPORAL
_UNSET_SCALE = 127
_WIDER = {"tinyint": schemas.INT16, "smallint": schemas.INT32}
_WIDER |= dict.fromkeys(("mediumint", "int"), schemas.INT64)


def _named(*types: tuple[Schema | None, str]) -> dict[str, Schema | None]:
    return {name: schema for schema, names in types for name in names.split()}


_SHARED = _named(
    (schemas.INT16, "int2 smallint"),
    (schemas.INT32, "int4 int mediumint"),
    (schemas.INT64, "int8 bigint oid"),
    (schemas.FLOAT32, "float4 real"),
    (schemas.FLOAT64, "float8 double"),
    (schemas.BOOLEAN, "bool"),
    (schemas.STRING, "char bpchar nchar varchar nvarchar varchar2 nvarchar2 name enum set"),
    (schemas.STRING, "text ntext tinytext mediumtext longtext clob nclob long"),
    (schemas.STRING, "json jsonb xml xmltype uuid uniqueidentifier"),
    (schemas.BYTES, "bytea binary varbinary blob tinyblob mediumblob longblob image raw"),
    (_DATE, "date year"),
    (_TIME, "time timetz"),
    (_TIMESTAMP, "timestamp timestamptz datetime datetime2 smalldatetime datetimeoffset"),
)
_BY_DIALECT = {
    "postgres": _named((schemas.FLOAT64, "money"), (None, "*")),
    "mysql": _named(
        (schemas.INT8, "tinyint bit"), (schemas.FLOAT32, "float"), (schemas.BYTES, "geometry point")
    ),
    "sqlserver": _named(
        (schemas.INT8, "bit"),
        (schemas.INT16, "tinyint"),
        (schemas.FLOAT64, "float"),
        (schemas.precise_decimal(4), "money smallmoney"),
        (schemas.BYTES, "timestamp rowversion"),
    ),
    "oracle": _named(
        (_TIMESTAMP, "date"),
        (schemas.precise_decimal(_UNSET_SCALE), "float"),
        (None, "timestamptz timestampltz interval binary_float binary_double rowid"),
    ),
}
"""Where a database differs. None is a type that is left out, and `*` is any other type."""
_COARSE_TIMESTAMPS = {("sqlserver", "datetime")}


def is_timestamp(field: Field, dialect: str) -> bool:
    """Whether the connector can keep its place by this field."""
    declared = field.origin.column.type if field.origin else None
    coarse = declared is not None and (dialect, declared.name) in _COARSE_TIMESTAMPS
    return not coarse and (field.meaning or "").endswith("Timestamp")


class PolledTypes:
    def __init__(self, options: PollingOptions, dialect: str) -> None:
        self._options = options
        self._types = _SHARED | _BY_DIALECT.get(dialect, {})
        self._mapping = options.mode("numeric.mapping")
        unset = options.get("numeric.mapping") is None
        if unset and options.mode("numeric.precision.mapping") == "true":
            self._mapping = "precision_only"
        self._granularity = options.mode("timestamp.granularity")

    def row(self, table: Table) -> Schema:
        made = [self.field(table, column) for column in table.columns]
        fields = tuple(each for each in made if isinstance(each, Field))
        dropped = tuple(each for each in made if isinstance(each, Dropped))
        return Schema(ConnectType.STRUCT, table.name, fields, dropped, open=table.incomplete)

    def field(self, table: Table, column: Column) -> Field | Dropped:
        origin = Origin(table.qualified_name, column, Image.AFTER)
        schema, meaning = self._schema(column.type) if column.type else UNKNOWN_TYPE, None
        if schema is None:
            effect = f"is the JDBC source, which has no type for {column.type and column.type.sql}"
            fix = f"poll a query that casts {column.name} to text"
            return Dropped(column.name, origin, self._options.step("connector.class", effect, fix))
        if schema is _TIMESTAMP and self._granularity != "connect_logical":
            unit, _, form = (self._granularity or "").partition("_")
            schema = {"long": schemas.INT64, "": UNKNOWN_TYPE}.get(form, schemas.STRING)
            meaning = "IsoTimestamp" if "iso" in form else f"{unit[:-1].title()}Timestamp"
        return Field(column.name, schema, origin, column.nullable, former_logical=meaning)

    def check(self, row: Schema) -> None:
        """Postgres's driver gives a bare `numeric` the precision 0, which fits in one byte."""
        for field in row.fields:
            declared = field.origin.column.type if field.origin else None
            is_bare = declared is not None and declared.sql == "numeric"
            if field.origin and is_bare and field.schema == schemas.INT8:
                table, column = field.origin.table, field.origin.column.name
                message = (
                    f"{table}.{column} has no precision, so {self._mapping} sends it as an int8.\n"
                    "Its fraction is lost, and a value past 127 stops the connector."
                )
                where, fix = self._options.where("numeric.mapping"), "give it a precision and scale"
                kind = FaultKind.VALUE_CORRUPTED
                self._options.report(kind, where, message, fix, table=table, column=column)

    def _schema(self, declared: ColumnType) -> Schema | None:
        name, arguments = declared.name, declared.arguments
        if declared.dimensions:
            return None
        if declared.kind is TypeKind.ENUM:
            return schemas.STRING
        if name == "decimal":
            return schemas.precise_decimal((*arguments, 0, 0)[1])
        if name in ("numeric", "number"):
            return self._numeric(declared)
        if name == "bit" and name not in self._types:
            bits = (*arguments, 1)[0]
            return schemas.BOOLEAN if bits == 1 else schemas.INT8 if bits <= 8 else schemas.BYTES
        if declared.unsigned and name in _WIDER:
            return _WIDER[name]
        return self._types.get(name, self._types.get("*", UNKNOWN_TYPE))

    def _numeric(self, declared: ColumnType) -> Schema:
        """`numeric.mapping` applies to JDBC's NUMERIC, and not to its DECIMAL."""
        mapping, (precision, scale) = self._mapping, (*declared.arguments, 0, 0)[:2]
        if mapping is None:
            return UNKNOWN_TYPE
        if mapping != "none" and (precision or declared.name == "numeric"):
            fitting = schemas.integer(precision)
            if fitting and (scale == 0 or (scale < 0 and mapping != "precision_only")):
                return fitting
            if scale > 0 and (mapping.endswith("double") or (fitting and mapping == "best_fit")):
                return schemas.FLOAT64
        return schemas.precise_decimal(scale if precision else _UNSET_SCALE)
