"""Rails's `schema.rb`, as Active Record loads it."""

from typing import Any

from cdclint.sources.orm.editor import ColumnSpec
from cdclint.sources.orm.interpreter import Closure, Interpreter
from cdclint.sources.orm.ruby import RUBY
from cdclint.sources.orm.values import Symbol, mapping, names, qualified, sized, text
from cdclint.sources.state.tables import Name
from cdclint.sources.state.values import UNKNOWN

# The types that the database calls something else.
_TYPES = {
    "string": "varchar|varchar(255)",
    "datetime": "timestamp|datetime",
    "binary": "bytea|blob",
    "bit_varying": "varbit",
    "primary_key": "bigint",
    "serial": "integer",
    "bigserial": "bigint",
    **dict.fromkeys(("st_point", "st_polygon", "line_string", "multi_polygon"), "geometry"),
}
_INTEGERS = {1: "smallint|tinyint", 2: "smallint", 3: "integer|mediumint", 4: "integer"}
_BLOB_SIZES = (("tiny", 2**8), ("", 2**16), ("medium", 2**24), ("long", 2**32 + 1))
_LONGEST_VARBINARY = 0xFFF
_KEYS = {"index": "UNIQUE INDEX", "unique_constraint": "UNIQUE"}
_ALTERS = ("add_column", "remove_column", "change_column", "change_table", "rename_column")


class RailsReader(Interpreter):
    parse = staticmethod(RUBY.parse)

    def migrate(self) -> None:
        self._is_versioned = False
        self._elements: list[Symbol] = []
        self.read_migrations()

    def invoked(self, call: Symbol) -> object:
        editor, name, first = self.editor, call.name, text(call.first)
        block = next((each for each in call.arguments if isinstance(each, Closure)), None)
        if call.path[0] == "table definition":
            self._elements.append(call)
        elif name.endswith("ActiveRecord::Schema"):
            self._is_versioned = first >= "7"
        elif name == "create_table":
            self._elements = []
            self.call(block, Symbol(("table definition",), call.location))
            self._create_table(qualified(first), call)
        elif name == "create_enum":
            editor.enum_type(qualified(first), names(call.argument(1, "labels")))
        elif name.removeprefix("add_") in _KEYS:
            self._key(qualified(first), name.removeprefix("add_"), call.given("table columns"))
        elif name == "execute":
            editor.execute(first)
        elif name in _ALTERS:
            editor.lose(f"{name} is no part of a schema dump", [qualified(first)])
        else:
            self.call(block)
        return call

    def _create_table(self, table: Name, call: Symbol) -> None:
        editor, options = self.editor, call.options
        columns = [column for each in self._elements for column in self._columns(each)]
        key, id_ = options.get("primary_key", "id"), options.get("id", "primary_key")
        if id_ and not isinstance(key, list):
            own = options | mapping(id_) | {"null": False}
            type_ = text(own.get("type", "primary_key" if isinstance(id_, dict | bool) else id_))
            columns.insert(0, column := self._column(text(key), type_, own, call))
            if type_ in ("integer", "bigint") and "default" not in own:
                column.numbering = "SERIAL"
        elif not isinstance(key, list):
            keyed = (each for each in self._elements if "primary_key" in (each.name, *each.options))
            key = [name for each in keyed for name in each.arguments[:1]]
        editor.location = call.location
        editor.create_table(table, columns, text(options.get("options", "")))
        editor.add_key(table, "PRIMARY KEY", names(key))
        for each in (element for element in self._elements if element.name in _KEYS):
            editor.location = each.location
            self._key(table, each.name, each.given("columns"))

    def _key(self, table: Name, kind: str, given: dict[str, Any]) -> None:
        columns = names(given.get("columns"))
        is_plain = "where" not in given and all(map(str.isidentifier, columns))
        if is_plain and (kind != "index" or given.get("unique") is True):
            self.editor.add_key(table, _KEYS[kind], columns, text(given.get("name") or ""))

    def _columns(self, element: Symbol) -> list[ColumnSpec]:
        kind, options, listed = element.name, element.options, names(element.arguments)
        if kind in ("index", "foreign_key") or kind.endswith("_constraint"):
            return []
        if kind == "timestamps":
            kind, listed = "datetime", ["created_at", "updated_at"]
            options = {"null": False, "precision": 6} | options
        elif kind in ("references", "belongs_to"):
            kind = text(options.get("type", "bigint"))
            ends = {"type": "string", "id": kind} if options.get("polymorphic") else {"id": kind}
            pairs = ((f"{name}_{end}", type_) for name in listed for end, type_ in ends.items())
            return [self._column(name, type_, options, element) for name, type_ in pairs]
        elif kind in ("column", "primary_key") and len(listed) > 1:
            kind, listed = listed[1], listed[:1]
        elif kind == "virtual":
            kind = text(options.get("type"))
        return [self._column(name, kind, options, element) for name in listed]

    def _column(self, name: str, kind: str, options: dict[str, Any], at: Symbol) -> ColumnSpec:
        column = ColumnSpec(name, at.location, self._type(kind, options))
        column.nullable = options.get("null") is not False
        default = options.get("default")
        if isinstance(default, Symbol):
            column.default = text(default.first)
        elif isinstance(default, list | dict):  # An array or a JSON value is written as a string.
            column.default = "'{}'"
        else:
            column.default = self.editor.literal(default)
        if kind in ("primary_key", "serial", "bigserial") or options.get("auto_increment"):
            column.numbering = "SERIAL"
        if at.name == "virtual":
            column.computed, column.stored = text(options.get("as")), options.get("stored") is True
        return column

    def _type(self, kind: str, options: dict[str, Any]) -> str:
        editor, limit = self.editor, options.get("limit")
        is_unsigned = options.get("unsigned") is True or kind.startswith("unsigned_")
        kind = kind.removeprefix("unsigned_")
        sql = editor.pick(_TYPES.get(kind, kind))
        if kind == "enum":
            sql = editor.quoted(*qualified(options.get("enum_type", options.get("as"))))
        elif kind == "integer" and isinstance(limit, int):
            sql = editor.pick(_INTEGERS.get(limit, "bigint"))
        elif kind in ("text", "binary", "blob"):
            sql = editor.pick(f"{sql}|{_mysql_blob(kind, sql, options)}")
        elif kind in ("datetime", "timestamp", "timestamptz", "time", "interval"):
            usual = 6 if kind == "datetime" and self._is_versioned else None
            sql = sized(sql, options.get("precision", usual))
        elif isinstance(limit, int):
            sql = sized(sql.partition("(")[0], limit)
        else:
            sql = sized(sql, options.get("precision"), options.get("scale"))
        return sql + " unsigned" * is_unsigned + "[]" * (options.get("array") is True)


def _mysql_blob(kind: str, sql: str, options: dict[str, Any]) -> str:
    limit = options.get("limit")
    if not isinstance(limit, int):
        return text(options.get("size", "")) + sql
    if kind == "binary" and limit <= _LONGEST_VARBINARY:
        return f"varbinary({limit})"
    return next((size + sql for size, most in _BLOB_SIZES if limit < most), UNKNOWN)
