"""Liquibase's change types and preconditions."""

import re
from collections.abc import Iterator

from cdclint.model.files import SourceFile
from cdclint.model.record import replace
from cdclint.sources.layouts.changelogs import Element
from cdclint.sources.layouts.programs import Program
from cdclint.sources.orm.editor import ColumnSpec, SchemaEditor, type_of
from cdclint.sources.orm.liquibase_types import column_type
from cdclint.sources.orm.values import Written, decided
from cdclint.sources.placeholders import filled
from cdclint.sources.state.tables import Name
from cdclint.sources.state.values import UNKNOWN

_HARMLESS = re.compile(
    r"\w*(Sequence|View|Procedure|Function|Trigger|Remarks|ForeignKeyConstraints?|CheckConstraint)"
    r"|insert|update|delete|load\w*Data|rollback|comment|tagDatabase|output|empty|stop"
    r"|validCheckSum|preConditions|modifySql"
)
# Liquibase quotes a reserved word, which then keeps its letter case. These may well be names.
_RESERVED = re.compile(
    "ALL|AUTHORIZATION|BINARY|CASE|CHECK|COLLATION|COLUMN|CONSTRAINT|DEFAULT|DESC|END|FROM|FULL"
    "|GRANT|GROUP|LEFT|LIMIT|OFFSET|ORDER|PRIMARY|REFERENCES|RIGHT|TABLE|TO|UNIQUE|USER|WINDOW"
)
_ODD_NAME = re.compile(rf"^\d|[^\w{UNKNOWN}]")


class LiquibaseReader:
    def __init__(self, editor: SchemaEditor, program: Program) -> None:
        self._editor = editor
        self._program = program
        self._values = {"database.defaultSchemaName": editor.database.search_path()[0]}
        self._values |= editor.replay.values
        self._quoting = ""
        self._ran: set[tuple[str, str]] = set()

    def migrate(self) -> None:
        for changeset in map(self._filled, self._program.changesets):
            self._editor.start(changeset.location)
            self._quoting = changeset.get("objectQuotingStrategy") or "LEGACY"
            runs = _all_of([self._lets_run(each) for each in changeset.all("preConditions")])
            is_rewritten = any(e.kind in ("replace", "regExpReplace") for e in changeset.walk())
            with self._editor.undecided(runs is None or is_rewritten):
                for change in () if runs is False else changeset.children:
                    self._editor.location = change.location
                    self._apply(change, self._table(change))
            self._ran.add((changeset.get("id"), changeset.get("author")))

    def _filled(self, element: Element) -> Element:
        attributes = {
            name: filled(SourceFile("", value), self._values).text if "${" in value else value
            for name, value in element.attributes.items()
        }
        children = list(map(self._filled, element.children))
        return Element(element.kind, element.location, attributes, children, element.sql_line)

    def _lets_run(self, preconditions: Element) -> bool | None:
        """With HALT, an update that went through has met them."""
        may_skip = preconditions.get("onFail") in ("MARK_RAN", "CONTINUE")
        return not may_skip or self._holds(preconditions)

    def _holds(self, condition: Element) -> bool | None:
        editor, inner = self._editor, [self._holds(each) for each in condition.children]
        match condition.kind:
            case "preConditions" | "and":
                return _all_of(inner)
            case "not" | "or":
                none = _all_of([None if each is None else not each for each in inner])
                return none if none is None or condition.kind == "not" else not none
            case "dbms":
                return condition.has("matches")
            case "tableExists" | "columnExists":
                column = self._name(condition.get("columnName")) or None
                return decided(editor.has_column(self._table(condition), column))
            case "primaryKeyExists" if table := editor.database.find(self._table(condition)):
                return None if table.incomplete else table.primary_key is not None
            case "changeSetExecuted":
                return (condition.get("id"), condition.get("author")) in self._ran
        return None

    def _name(self, written: str) -> str:
        """As the server stores it. Postgres is given a name of mixed case in quotes."""
        name = written.strip()
        keeps_case = self._editor.spelling.has_serials and self._quoting == "LEGACY"
        is_mixed = keeps_case and name not in (name.lower(), name.upper())
        is_odd = _ODD_NAME.search(name) or _RESERVED.fullmatch(name.upper())
        is_quoted = self._quoting == "QUOTE_ALL_OBJECTS" or is_mixed or bool(is_odd)
        return self._editor.dialect.fold(name, is_quoted)

    def _names(self, listed: str) -> list[str]:
        return [self._name(each) for each in listed.split(",")]

    def _table(self, change: Element, role: str = "") -> Name:
        """A `role` such as `old` reads `oldTableName`."""
        schema = change.get(
            f"{role}TableSchemaName" if role in ("new", "existing") else "schemaName"
        )
        if self._editor.dialect.schemas_are_databases:
            schema = change.get("catalogName") or schema
        parts = schema, change.get(f"{role}TableName") or UNKNOWN
        return tuple(self._name(part) for part in parts if part)

    def _apply(self, change: Element, table: Name) -> None:
        editor = self._editor
        match change.kind:
            case "sql":
                sql, start = change.get("sql"), replace(change.location, line=change.sql_line)
                editor.execute(Written(sql).at(start) if change.sql_line else sql)
            case "createTable":
                editor.create_table(table, list(map(self._column, change.all("column"))))
                self._declare_keys(table, change)
            case "addColumn":
                for column in change.all("column"):
                    editor.add_column(table, self._column(column))
                self._declare_keys(table, change)
            case "dropColumn":
                listed = [each.get("name") for each in change.all("column")]
                editor.drop_columns(table, *map(self._name, listed or [change.get("columnName")]))
            case "dropTable":
                editor.drop_table(table)
            case "renameTable":
                new = self._name(change.get("newTableName"))
                editor.rename_table(self._table(change, "old"), new)
            case "mergeColumns":
                self._merge_columns(table, change)
            case "addLookupTable":
                self._add_lookup_table(change)
            case _:
                self._apply_other(table, change)

    def _apply_other(self, table: Name, change: Element) -> None:
        is_known = self._change_key(table, change) or self._change_column(table, change)
        if not (is_known or _HARMLESS.fullmatch(change.kind)):
            named = [table] if change.get("tableName") else []
            self._editor.lose(f"cdclint does not follow this {change.kind}", named)

    def _column(self, column: Element) -> ColumnSpec:
        spec = ColumnSpec(self._name(column.get("name")), column.location)
        spec.type = column_type(self._editor, column.get("type"))
        spec.nullable = all(c.get("nullable").lower() != "false" for c in column.all("constraints"))
        spec.default = self._default(column)
        spec.after = self._name(column.get("afterColumn")) or None
        if column.has("autoIncrement"):
            spec.numbering = column.get("generationType").upper() or "BY DEFAULT"
        return spec

    def _default(self, element: Element) -> str | None:
        for kind in ("Numeric", "Boolean", "Computed", "SequenceNext", "Date", ""):
            if (value := element.attributes.get(f"defaultvalue{kind.lower()}")) is None:
                continue
            if kind == "SequenceNext":
                return f"nextval({self._editor.literal(value)})"
            is_text = kind == "" or (kind == "Date" and value[:1].isdigit())
            return self._editor.literal(value) if is_text and value.upper() != "NULL" else value
        return None

    def _declare_keys(self, table: Name, change: Element) -> None:
        def marked(flag: str, name: str) -> Iterator[tuple[str, str]]:
            for column in change.all("column"):
                for each in (c for c in column.all("constraints") if c.has(flag)):
                    yield self._name(column.get("name")), self._name(each.get(name))

        primary = dict(marked("primaryKey", "primaryKeyName"))
        self._editor.add_key(table, "PRIMARY KEY", primary, max(primary.values(), default=""))
        unique = list(marked("unique", "uniqueConstraintName"))
        for column, name in unique:  # Columns that give one name share the constraint.
            shared = [other for other, same in unique if same == name] if name else [column]
            if column == shared[0]:
                self._editor.add_key(table, "UNIQUE", shared, name)

    def _change_key(self, table: Name, change: Element) -> bool:
        editor = self._editor
        name = self._name(change.get("constraintName") or change.get("indexName"))
        match change.kind:
            case "addPrimaryKey":
                editor.add_key(table, "PRIMARY KEY", self._names(change.get("columnNames")), name)
            case "addUniqueConstraint":
                editor.add_key(table, "UNIQUE", self._names(change.get("columnNames")), name)
            case "createIndex":
                columns = [self._name(each.get("name")) for each in change.all("column")]
                if change.has("unique") and "(" not in "".join(columns):
                    editor.add_key(table, "UNIQUE INDEX", columns, name)
            case "dropPrimaryKey":
                editor.drop_primary_key(table)
            case "dropUniqueConstraint" | "dropIndex":
                editor.drop_key(table if change.get("tableName") else None, name)
            case _:
                return False
        return True

    def _change_column(self, table: Name, change: Element) -> bool:
        editor, restates = self._editor, self._editor.pick("no|all|null|no")
        name = self._name(change.get("columnName") or change.get("oldColumnName"))
        written = change.get("newDataType") or change.get("columnDataType")
        spec = ColumnSpec(name, change.location)
        # MySQL's MODIFY and SQL Server's ALTER COLUMN reset what Liquibase does not say again.
        is_restated = restates == "all" or (restates == "null" and "DataType" in change.kind)
        if is_restated and "DefaultValue" not in change.kind:
            spec.type, spec.nullable = column_type(editor, written) if written else None, True
            spec.default, spec.numbering = ("NULL", "") if restates == "all" else (None, None)
        match change.kind:
            case "modifyDataType":
                spec.type = column_type(editor, written)
            case "addNotNullConstraint" | "dropNotNullConstraint":
                spec.nullable = change.kind.startswith("drop")
            case "addDefaultValue" | "dropDefaultValue":
                spec.default = self._default(change) or "NULL"
            case "addAutoIncrement":
                spec.numbering = "BY DEFAULT"
            case "renameColumn":
                spec.name = self._name(change.get("newColumnName"))
                editor.rename_column(table, name, spec.name)
            case _:
                return False
        editor.alter_column(table, spec)
        return True

    def _merge_columns(self, table: Name, change: Element) -> None:
        type_ = column_type(self._editor, change.get("finalColumnType"))
        merged = ColumnSpec(self._name(change.get("finalColumnName")), change.location, type_)
        self._editor.add_column(table, merged)
        parts = change.get("column1Name"), change.get("column2Name")
        self._editor.drop_columns(table, *map(self._name, parts))

    def _add_lookup_table(self, change: Element) -> None:
        editor = self._editor
        table, old = self._table(change, "new"), self._table(change, "existing")
        source = editor.column(old, self._name(change.get("existingColumnName")))
        name = self._name(change.get("newColumnName"))
        editor.create_table(table, [ColumnSpec(name, change.location, type_of(source))])
        editor.add_key(table, "PRIMARY KEY", [name])


def _all_of(truths: list[bool | None]) -> bool | None:
    return False if False in truths else None if None in truths else True
