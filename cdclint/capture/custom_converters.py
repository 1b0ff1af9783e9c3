"""The `converters` option: custom converters that choose the Connect type of some columns."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from cdclint.capture import schemas
from cdclint.capture.lists.name_list import NameList
from cdclint.capture.options import SourceOptions
from cdclint.model.catalog import Column, ColumnType, Table
from cdclint.model.message import UNKNOWN_TYPE, Schema
from cdclint.model.unknown import Unknown

_BUNDLED = re.compile(r"io\.debezium\.connector\.(?:binlog|mysql|oracle)\.converters\.(\w+)")


class _Retyping(NamedTuple):
    schema: Schema
    selector: NameList | None
    """The columns that the converter is limited to, or None for all."""
    accepts: Callable[[ColumnType], bool] = lambda _: True


def _tinyint_to_boolean(options: SourceOptions, alias: str) -> Iterator[_Retyping]:
    any_length = not options.connector.flag(f"{alias}.length.checker", True)

    def accepts(column_type: ColumnType) -> bool:
        # MySQL 8 forgets the length of an unsigned tinyint, so the snapshot never sees it.
        length_one = column_type.arguments == (1,) and not column_type.unsigned
        return column_type.name == "tinyint" and (length_one or any_length)

    yield _Retyping(schemas.BOOLEAN, NameList.in_use(options, f"{alias}.selector"), accepts)


def _for_the_jdbc_sink(options: SourceOptions, alias: str) -> Iterator[_Retyping]:
    doubles = options.connector.flag(f"{alias}.treat.real.as.double", True)
    real = schemas.FLOAT64 if doubles else schemas.FLOAT32
    for name, schema in (("boolean", schemas.INT16), ("real", real), ("string", schemas.STRING)):
        if selector := NameList.in_use(options, f"{alias}.selector.{name}"):
            yield _Retyping(schema, selector)


def _number_one_to_boolean(options: SourceOptions, alias: str) -> Iterator[_Retyping]:
    selector = NameList.in_use(options, f"{alias}.selector")
    yield _Retyping(
        schemas.BOOLEAN, selector, lambda t: (t.name, *t.arguments[:1]) == ("number", 1)
    )


def _raw_to_string(options: SourceOptions, alias: str) -> Iterator[_Retyping]:
    selector = NameList.in_use(options, f"{alias}.selector")
    yield _Retyping(schemas.STRING, selector, lambda t: t.name == "raw")


_MODELLED = {
    "NumberOneToBooleanConverter": _number_one_to_boolean,
    "RawToStringConverter": _raw_to_string,
    "TinyIntOneToBooleanConverter": _tinyint_to_boolean,
    "JdbcSinkDataTypesConverter": _for_the_jdbc_sink,
}


class CustomConverters:
    def __init__(self, options: SourceOptions) -> None:
        aliases = options.text("converters")
        self._unmodelled = aliases is None
        self._retypings: list[_Retyping] = []
        for alias in options.connector.items("converters") if aliases else ():
            key = f"{alias}.type"
            class_name = options.text(key)
            bundled = _BUNDLED.fullmatch(class_name or "")
            if bundled and bundled[1] in _MODELLED:
                self._retypings += _MODELLED[bundled[1]](options, alias)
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
        """The type that a custom converter gives `column`, or None if none applies."""
        if self._unmodelled:
            return UNKNOWN_TYPE
        for schema, selector, accepts in self._retypings:
            selected = selector is None or selector.matches(f"{table.qualified_name}.{column.name}")
            if selected is not False and accepts(column_type):
                return schema if selected else UNKNOWN_TYPE
        return None
