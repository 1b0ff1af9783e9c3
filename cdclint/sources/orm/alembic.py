"""Alembic's revisions and operations."""

import re
import sys
from collections import defaultdict
from typing import Any

from cdclint.sources.orm import sqlalchemy
from cdclint.sources.orm.editor import ColumnSpec
from cdclint.sources.orm.graph import in_running_order
from cdclint.sources.orm.interpreter import Closure, Interpreter
from cdclint.sources.orm.values import Symbol, items, names, text
from cdclint.sources.state import unknowns
from cdclint.sources.state.tables import Name
from cdclint.sources.state.values import UNKNOWN

# The positional parameters of each operation. In a batch, the table is not among them.
_PARAMETERS = {
    "add_column": "table_name column",
    "drop_column": "table_name column_name",
    "alter_column": "table_name column_name nullable",
    "drop_table": "table_name",
    "rename_table": "old_table_name new_table_name",
    "create_primary_key": "constraint_name table_name columns",
    "create_unique_constraint": "constraint_name table_name columns",
    "drop_constraint": "constraint_name table_name type_",
    "create_index": "index_name table_name columns",
    "drop_index": "index_name table_name",
}
_HARMLESS = re.compile(
    r"get_\w+|\w+_(comment|entity|constraint|foreign_key|index)|bulk_insert|inline_literal"
)
_SHAPES_NOTHING = re.compile(
    "select|insert|update|delete|query|func|union|(Create|Drop)(Sequence|Index)|CreateSchema"
)
_SHAPING_NAME = re.compile(r"(create|drop|add|alter|rename)\w*_(all|tables?|columns?)(_|$)")
_OWN_LIBRARIES = {"alembic", "sqlalchemy", "print", UNKNOWN, *sys.stdlib_module_names}


class AlembicReader(Interpreter):
    def migrate(self) -> None:
        revisions = self.read_migrations()
        named = {
            name: file
            for file, module in revisions.items()
            for name in names(module.get("revision")) + names(module.get("branch_labels"))
        }
        parents = {
            file: [
                named[parent]
                for parent in names(module.get("down_revision")) + names(module.get("depends_on"))
                if parent in named
            ]
            for file, module in reversed(revisions.items())
        }
        for file in in_running_order(parents):
            with self.reading(file):
                upgrade = revisions[file].get("upgrade")
                if isinstance(upgrade, Closure) and not upgrade.node.args.args:
                    self.call(upgrade)
                else:
                    self.editor.lose("This revision has no plain upgrade()")
        # Many histories start from the tables that `create_all()` made.
        database = self.editor.database
        database.may_have_other_tables |= any(
            table.incomplete == unknowns.never_created(table) for table in database.tables.values()
        )

    def named(self, attribute: Symbol) -> object:
        if attribute.path[-2:] in (("dialect", "name"), ("engine", "name")):
            return self.editor.pick("postgresql|mysql")
        return attribute

    def invoked(self, call: Symbol) -> object:
        owner, name = call.owner, call.name
        if name in ("execute", "exec_driver_sql", "exec"):
            self._execute(next(iter(call.values), None))
            return UNKNOWN
        if name in ("f", "conv", "quoted_name") and call.arguments:
            return call.arguments[0]
        if name == "is_offline_mode":
            return False
        if owner and (owner.path == ("alembic", "op") or owner.name == "batch_alter_table"):
            return self._operation(call, owner)
        if owner and owner.called and name in ("create", "drop"):
            self._create_or_drop(name, owner)
        return self._inspected(call) if name.startswith(("get_", "has_")) else call

    def discarded(self, call: Symbol) -> None:
        """A helper that the files do not hold may do anything to the tables that it is given."""
        tables = [(each,) for each in call.values if isinstance(each, str)]
        is_foreign = call.path[0] not in _OWN_LIBRARIES and not (call.owner and call.owner.called)
        takes_op = any(getattr(each, "name", "") in ("op", "Column") for each in call.values)
        if call.name in ("create_all", "drop_all") or call.path[-2:] == ("__table__", "create"):
            self.editor.lose("This takes its tables from the application's models")
        elif is_foreign and (takes_op or _SHAPING_NAME.match(call.name)):
            self.editor.lose(f"{call.name} is not defined in these files", tables)

    def _execute(self, statement: object) -> None:
        if not (isinstance(statement, Symbol) and any(map(_SHAPES_NOTHING.match, statement.path))):
            self.editor.execute(sqlalchemy.sql_text(statement))

    def _create_or_drop(self, verb: str, item: Symbol) -> None:
        if item.name in ("Enum", "ENUM") and verb == "create":
            sqlalchemy.enum_type(self.editor, item)
        elif item.name in ("Enum", "ENUM") and self.editor.spelling.has_enum_types:
            self.editor.execute(f"DROP TYPE {self.editor.quoted(*sqlalchemy.enum_name(item))}")
        elif item.name == "Table" and verb == "create":
            self._create_table(_table(item.given("table_name")), item.arguments[2:], item)
        elif item.name == "Table":
            self.editor.drop_table(_table(item.given("table_name")))

    def _inspected(self, call: Symbol) -> object:
        """What SQLAlchemy's inspector would say of the tables so far."""
        if "dialect" in call.path:
            call.arguments = call.arguments[1:]
        database, given = self.editor.database, call.given("table_name schema")
        if call.name == "get_table_names":
            schema = call.argument(0, "schema") or database.search_path()[0]
            own = [table for table in database.tables.values() if table.schema == schema]
            listed = [UNKNOWN if table.presumed else table.name for table in own]
            return listed + [UNKNOWN] * database.may_have_other_tables
        if call.name == "has_table":
            return self.editor.has_column(_table(given))
        table = database.find(_table(given))
        if table and call.name == "get_columns":
            columns: list[object] = [
                {"name": each.name, "nullable": each.nullable, UNKNOWN: UNKNOWN}
                for each in table.columns.values()
            ]
            return columns + [UNKNOWN] * bool(table.incomplete)
        if table and call.name == "get_pk_constraint" and (key := table.primary_key):
            return {"name": key.name, "constrained_columns": [each.name for each in key.columns]}
        return call

    def _operation(self, call: Symbol, owner: Symbol) -> object:
        name, parameters = call.name, _PARAMETERS.get(call.name, "table_name")
        given = call.given(parameters.replace("table_name", "") if owner.called else parameters)
        given = owner.given("table_name schema") | given
        if name == "create_table":
            self._create_table(_table(given), call.arguments[1:], call)
        elif name == "sync_enum_values":
            self._sync_enum(call.given("enum_schema enum_name new_values affected renamed"))
        elif name in _PARAMETERS:
            self._change(name, _table(given), given)
        elif name != "batch_alter_table" and not _HARMLESS.fullmatch(name):
            self.editor.lose(f"{name} is not one of Alembic's own operations", [_table(given)])
        return call

    def _change(self, operation: str, table: Name, given: dict[str, Any]) -> None:
        editor, columns = self.editor, names(given.get("columns"))
        key = "".join(names(given.get("constraint_name") or given.get("index_name")))
        match operation:
            case "add_column":
                spec = sqlalchemy.column_spec(editor, given.get("column"))
                editor.add_column(table, spec)
                self._column_key(table, spec, getattr(given.get("column"), "options", {}))
            case "drop_column":
                editor.drop_columns(table, text(given.get("column_name")))
            case "alter_column":
                self._alter_column(table, given)
            case "drop_table":
                editor.drop_table(table)
            case "rename_table":
                old = (*table[:-1], text(given.get("old_table_name")))
                editor.rename_table(old, text(given.get("new_table_name")))
            case "create_primary_key":
                editor.add_key(table, "PRIMARY KEY", columns or [UNKNOWN], key)
            case "create_unique_constraint":
                editor.add_key(table, "UNIQUE", columns, key)
            case "create_index" if given.get("unique") is True and "postgresql_where" not in given:
                editor.add_key(table, "UNIQUE INDEX", columns, key)
            case "drop_constraint" if given.get("type_") == "primary":
                editor.drop_primary_key(table)
            case "drop_constraint" | "drop_index":
                editor.drop_key(table if given.get("table_name") else None, key)

    def _create_table(self, table: Name, elements: list[Any], call: Symbol) -> None:
        editor, columns = self.editor, []
        constraints: dict[str, list[Symbol]] = defaultdict(list)
        for each in elements:
            if isinstance(each, Symbol) and each.name.endswith(("Constraint", "Index")):
                constraints[each.name].append(each)
            else:
                columns.append((sqlalchemy.column_spec(editor, each), getattr(each, "options", {})))
        key = next(iter(constraints["PrimaryKeyConstraint"]), None)
        marked = [spec.name for spec, options in columns if options.get("primary_key") is True]
        primary = names(key and key.arguments) or marked
        linked = [names(e.argument(0, "columns")) for e in constraints["ForeignKeyConstraint"]]
        for spec, options in columns:
            is_alone = primary == [spec.name] and primary not in linked and spec.default == "NULL"
            numbered = options.get("autoincrement", is_alone) is True
            if numbered and spec.name in primary and "int" in text(spec.type):
                spec.numbering = spec.numbering or "SERIAL"
        partitions = call.options.get("postgresql_partition_by")
        suffix = f"PARTITION BY {text(partitions)}" if partitions else ""
        editor.location = call.location
        editor.create_table(table, [spec for spec, _ in columns], suffix)
        editor.add_key(table, "PRIMARY KEY", primary, _name_of(key))
        for spec, options in columns:
            self._column_key(table, spec, options)
        for each in constraints["UniqueConstraint"]:
            editor.add_key(table, "UNIQUE", names(each.arguments), _name_of(each))

    def _column_key(self, table: Name, spec: ColumnSpec, options: dict[str, Any]) -> None:
        if options.get("unique") is True:
            index = f"ix_{'_'.join(table)}_{spec.name}" if options.get("index") else ""
            self.editor.add_key(table, "UNIQUE INDEX", [spec.name], index)

    def _alter_column(self, table: Name, given: dict[str, Any]) -> None:
        editor = self.editor
        change = ColumnSpec(text(given.get("column_name")), editor.location)
        new_name = given.get("new_column_name", given.get("name"))
        # MySQL's MODIFY and CHANGE restate the column, from what the operation says is there.
        if editor.spelling.places_columns and (new_name or {"nullable", "type_"} & given.keys()):
            existing = {key.removeprefix("existing_"): value for key, value in given.items()}
            given = {
                "type_": existing.get("type"),
                "nullable": given.get("existing_nullable", True),
                "server_default": given.get("existing_server_default") or None,
            } | given
        if given.get("type_"):
            change.type = sqlalchemy.column_type(editor, given["type_"])
        if isinstance(given.get("nullable"), bool):
            change.nullable = given["nullable"]
        if given.get("server_default", False) is not False:
            change.default = sqlalchemy.server_default(editor, given["server_default"])
        editor.alter_column(table, change)
        if new_name:
            editor.rename_column(table, change.name, text(new_name))

    def _sync_enum(self, given: dict[str, Any]) -> None:
        """The operation of alembic-postgresql-enum."""
        name = self.editor.quoted(text(given.get("enum_schema")), text(given.get("enum_name")))
        for label in items(given.get("new_values")):
            self.editor.execute(f"ALTER TYPE {name} ADD VALUE {self.editor.literal(text(label))}")


def _table(given: dict[str, Any]) -> Name:
    return (*names(given.get("schema"))[:1], text(given.get("table_name")))


def _name_of(constraint: Symbol | None) -> str:
    return "".join(names(constraint and constraint.options.get("name")))
