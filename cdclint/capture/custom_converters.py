"""The `converters` option, whose classes take over the typing of some columns."""

from cdclint.capture.lists.name_list import NameList
from cdclint.capture.options import Options
from cdclint.capture.schemas import BOOLEAN
from cdclint.model.catalog import Column, ColumnType, Table
from cdclint.model.message import UNKNOWN_TYPE, Schema
from cdclint.model.unknown import Unknown

_TINYINT_CONVERTERS = tuple(
    f"io.debezium.connector.{package}.converters.TinyIntOneToBooleanConverter"
    for package in ("binlog", "mysql")
)


class _TinyIntToBoolean:
    def __init__(self, options: Options, alias: str) -> None:
        self._any_length = not options.connector.flag(f"{alias}.length.checker", True)
        selector = NameList.of(options, f"{alias}.selector")
        self._selector = selector if selector and selector.patterns.entries else None

    def schema(self, name: str, column_type: ColumnType) -> Schema | None:
        # MySQL 8 forgets the length of an unsigned tinyint, so the snapshot never sees it.
        length_one = column_type.arguments == (1,) and not column_type.unsigned
        if column_type.name != "tinyint" or not (length_one or self._any_length):
            return None
        selected = True if self._selector is None else self._selector.matches(name)
        return {True: BOOLEAN, False: None, None: UNKNOWN_TYPE}[selected]


class CustomConverters:
    def __init__(self, options: Options) -> None:
        aliases = options.text("converters")
        self._unmodelled = aliases is None
        self._modelled = []
        for alias in options.connector.items("converters") if aliases else ():
            key = f"{alias}.type"
            class_name = options.text(key)
            if class_name in _TINYINT_CONVERTERS:
                self._modelled.append(_TinyIntToBoolean(options, alias))
            elif class_name == "":
                problem = f"converters lists {alias}, and {key} is not set."
                options.refuse("converters", problem, f"set {key}, or remove {alias} from the list")
            else:
                self._unmodelled = True
                reason = (
                    f"The converter {alias} is not modelled and may retype any column, so types"
                    " are not checked."
                )
                options.note(Unknown(options.where(key), reason))

    def schema(self, table: Table, column: Column, column_type: ColumnType) -> Schema | None:
        """None where the connector's own type stands."""
        if self._unmodelled:
            return UNKNOWN_TYPE
        for converter in self._modelled:
            if schema := converter.schema(f"{table.qualified_name}.{column.name}", column_type):
                return schema
        return None
