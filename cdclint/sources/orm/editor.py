"""Writes each operation of a migration tool as a located statement, and has it replayed."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass

from cdclint.model.errors import InputError
from cdclint.model.files import SourceFile
from cdclint.model.location import Location
from cdclint.model.record import record, replace
from cdclint.sources.orm.values import Written
from cdclint.sources.replay import Replay
from cdclint.sources.state import unknowns
from cdclint.sources.state.tables import ColumnBuilder, Name, resolved
from cdclint.sources.state.values import UNKNOWN
from cdclint.sql.quoting import literal

_SERIALS = {"smallint": "smallserial", "integer": "serial", "bigint": "bigserial"}


@dataclass(slots=True)
class ColumnSpec:
    """A column as an operation states it. In a change, None leaves that part as it is."""

    name: str
    location: Location
    type: str | None = None
    nullable: bool | None = None
    default: str | None = None
    numbering: str | None = None
    """`SERIAL`, or an identity's `BY DEFAULT` or `ALWAYS`."""
    computed: str | None = None
    stored: bool = True
    after: str | None = None
    """The column that it follows in MySQL, or an empty name to come first."""


@record
class _Spelling:
    """How one database spells the clauses that differ."""

    retype: str
    set_null: str
    set_default: str = "ALTER {name} SET DEFAULT {default}"
    identity: str = "GENERATED {} AS IDENTITY"
    computed: str = "{type} GENERATED ALWAYS AS ({}) {storage}"
    rename_column: str = "ALTER TABLE {table} RENAME COLUMN {old} TO {new}"
    rename_table: str = "ALTER TABLE {table} RENAME TO {new}"
    drop_index: str = "DROP INDEX {schema}.{index}"
    drop_primary_key: str = "DROP CONSTRAINT {}"
    has_serials: bool = False
    has_enum_types: bool = False
    places_columns: bool = False


_SPELLINGS = {
    "postgres": _Spelling(
        "ALTER {name} TYPE {type}",
        "ALTER {name} {verb} NOT NULL",
        has_serials=True,
        has_enum_types=True,
    ),
    "mysql": _Spelling(
        "MODIFY {definition}",
        "MODIFY {definition}",
        identity="AUTO_INCREMENT",
        rename_table="ALTER TABLE {table} RENAME TO {schema}.{new}",
        drop_index="DROP INDEX {index} ON {table}",
        places_columns=True,
    ),
    "sqlserver": _Spelling(
        "ALTER COLUMN {name} {type} {null}",
        "ALTER COLUMN {name} {type} {null}",
        "ADD DEFAULT {default} FOR {name}",
        identity="IDENTITY",
        computed="AS ({})",
        rename_column="EXEC sp_rename {column_text}, {new_text}, 'COLUMN'",
        rename_table="EXEC sp_rename {table_text}, {new_text}",
        drop_index="DROP INDEX {index} ON {table}",
    ),
    "oracle": _Spelling(
        "MODIFY {name} {type}",
        "MODIFY {name} {null}",
        "MODIFY {name} DEFAULT {default}",
        drop_primary_key="DROP PRIMARY KEY",
    ),
}


def type_of(column: ColumnBuilder | None) -> str | None:
    type_ = column and resolved(column.type)
    return type_.sql if type_ else None


class SchemaEditor:
    """Names are as the server stores them. Foreign keys and plain indexes shape no message."""

    def __init__(self, replay: Replay) -> None:
        self.replay = replay
        self.database = replay.database
        self.dialect = replay.database.dialect
        self.spelling = _SPELLINGS[self.dialect.name]
        self._place = list(_SPELLINGS).index(self.dialect.name)
        self._quote = "`" if self.dialect.quotes_names_with("`") else '"'
        self.location = Location("")
        """Of the operation now being read."""

    def pick(self, choices: str) -> str:
        """This database's part of `postgres|mysql|sqlserver|oracle`, or else the first."""
        parts = choices.split("|")
        return "".join(parts[self._place : self._place + 1]) or parts[0]

    def quoted(self, *name: str) -> str:
        mark = self._quote
        return ".".join(mark + (part or UNKNOWN).replace(mark, mark * 2) + mark for part in name)

    def literal(self, value: object) -> str:
        if isinstance(value, str):
            escaped = value.replace("\\", "\\\\") if self.dialect.backslash_escapes else value
            return literal(escaped)
        if isinstance(value, list):
            return ", ".join(self.literal(each) for each in value if not isinstance(each, list))
        if isinstance(value, int | float):
            return str(value).upper()
        return "NULL" if value is None else UNKNOWN

    def execute(self, sql: str) -> None:
        """In SQL that a file spells out, each statement keeps its own line."""
        try:
            if isinstance(sql, Written) and not sql.lstrip().startswith(UNKNOWN):
                before = "\n" * ((sql.start.line or 1) - 1)
                self.replay.run_file(SourceFile(sql.start.file, before + sql))
            else:
                self.replay.origin = self.location
                self.replay.run_built(sql, self.location)
        except InputError:
            self.database.lose(unknowns.built_at_run_time(self.location), sql)

    def start(self, location: Location) -> None:
        """Each migration has the replay's whole allowance of steps, and no temporary table."""
        self.location = location
        self.replay.run_file(SourceFile(location.file, ""))

    def undecided(
        self, is_so: bool = True, at: Location | None = None
    ) -> AbstractContextManager[None]:
        return self.database.conditionally(is_so, at or self.location)

    def lose(self, what: str, tables: Iterable[Name] = ()) -> None:
        """Marks these tables incomplete. With none of them there, any table may have been made."""
        unknown = unknowns.not_followed(self.location, what)
        found = list(filter(None, map(self.database.find, tables)))
        self.database.note(unknown, hides_tables=not found)
        for table in found:
            table.incomplete = table.incomplete or unknown

    def column(self, table: Name, name: str) -> ColumnBuilder | None:
        found = self.database.find(table)
        return found.column(name) if found else None

    def has_column(self, table: Name, column: str | None = None) -> bool | str:
        """UNKNOWN where the replay cannot tell. With no column, whether the table is there."""
        found = self.database.find(table)
        if UNKNOWN in "".join((*table, column or "")) or (found and found.presumed):
            return UNKNOWN
        if found is None:
            return UNKNOWN if self.database.may_have_other_tables else False
        if column is None or found.column(column):
            return True
        return UNKNOWN if found.incomplete else False

    def _alter(self, table: Name, clause: str) -> None:
        self.execute(f"ALTER TABLE {self.quoted(*table)} {clause}")
        if UNKNOWN in table[-1] and (unnamed := self.database.find(table)):
            self.database.touch(unnamed, self.location)  # Marks each table that it could be.

    def _definition(self, column: ColumnSpec, placed: bool = True) -> str:
        type_, spelling = column.type or UNKNOWN, self.spelling
        if column.computed:
            storage = "STORED" if column.stored else "VIRTUAL"
            type_ = spelling.computed.format(column.computed, type=type_, storage=storage)
        elif column.numbering == "SERIAL" and spelling.has_serials:
            type_ = _SERIALS.get(type_, type_)
        elif column.numbering:
            when = column.numbering.replace("SERIAL", "BY DEFAULT")
            type_ += " " + spelling.identity.format(when)
        elif column.default:
            type_ += f" DEFAULT {column.default}"
        parts = [self.quoted(column.name), type_, "NOT NULL" if column.nullable is False else ""]
        if placed and spelling.places_columns and column.after is not None:
            parts.append(f"AFTER {self.quoted(column.after)}" if column.after else "FIRST")
        return " ".join(parts)

    def create_table(self, table: Name, columns: Sequence[ColumnSpec], suffix: str = "") -> None:
        """The `suffix` is for Postgres alone."""
        suffix = suffix if self.spelling.has_serials else ""
        earlier = self.database.find(table)
        definitions = ", ".join(self._definition(each, placed=False) for each in columns)
        self.execute(f"CREATE TABLE {self.quoted(*table)} ({definitions}) {suffix}")
        made = self.database.find(table)
        for column in columns:
            if made and made is not earlier and (own := made.column(column.name)):
                own.location = column.location

    def drop_table(self, table: Name) -> None:
        self.execute(f"DROP TABLE {self.quoted(*table)}")

    def rename_table(self, table: Name, name: str) -> None:
        self._rename(self.spelling.rename_table, table, "", name)

    def rename_column(self, table: Name, old: str, new: str) -> None:
        self._rename(self.spelling.rename_column, table, old, new)

    def _rename(self, form: str, table: Name, old: str, new: str) -> None:
        statement = form.format(
            table=self.quoted(*table),
            schema=self.quoted(self.database.home(table)[0]),
            old=self.quoted(old),
            new=self.quoted(new),
            table_text=self.literal(self.quoted(*table)),
            column_text=self.literal(self.quoted(*table, old)),
            new_text=self.literal(new),
        )
        self.execute(statement)

    def add_column(self, table: Name, column: ColumnSpec) -> None:
        self.location = column.location
        self._alter(table, f"ADD {self._definition(column)}")

    def drop_columns(self, table: Name, *columns: str) -> None:
        for column in columns:
            self._alter(table, f"DROP COLUMN {self.quoted(column)}")

    def alter_column(self, table: Name, change: ColumnSpec) -> None:
        """What the change leaves unstated stays, also where the database wants it said again."""
        whole, spelling = replace(change), self.spelling
        if now := self.column(table, change.name):
            whole.type = change.type or type_of(now)
            whole.nullable = now.nullable if change.nullable is None else change.nullable
            whole.default = change.default or (now.default.sql if now.default else None)
            if change.numbering is None and now.auto_increment:
                whole.numbering = "BY DEFAULT"
        forms = (
            spelling.retype if change.type else "",
            spelling.set_null if change.nullable is not None else "",
            spelling.set_default if change.default else "",
        )
        for form in filter(None, dict.fromkeys(forms)):
            clause = form.format(
                name=self.quoted(change.name),
                type=whole.type or UNKNOWN,
                definition=self._definition(whole),
                verb="DROP" if whole.nullable else "SET",
                null="NULL" if whole.nullable else "NOT NULL",
                default=change.default,
            )
            self._alter(table, clause)

    def add_key(self, table: Name, kind: str, columns: Iterable[str], name: str = "") -> None:
        """`kind` is `PRIMARY KEY`, `UNIQUE` or `UNIQUE INDEX`."""
        listed = ", ".join(map(self.quoted, columns))
        if not listed or (kind != "PRIMARY KEY" and UNKNOWN in listed):  # An index on expressions.
            return
        if kind == "UNIQUE INDEX" and name:
            self.execute(f"CREATE {kind} {self.quoted(name)} ON {self.quoted(*table)} ({listed})")
            return
        if kind == "PRIMARY KEY":  # The old one may have been dropped by a name that is not seen.
            self.drop_primary_key(table)
        named = f"CONSTRAINT {self.quoted(name)} " if name else ""
        self._alter(table, f"ADD {named}{kind.removesuffix(' INDEX')} ({listed})")

    def drop_primary_key(self, table: Name) -> None:
        if (found := self.database.find(table)) and found.primary_key:
            name = self.quoted(found.primary_key.name)
            self._alter(table, self.spelling.drop_primary_key.format(name))

    def drop_key(self, table: Name | None, name: str, columns: Sequence[str] = ()) -> None:
        """By its name, or as the unique key of these columns."""
        found = [self.database.find(table)] if table else self.database.key_owners(name)
        for owner in filter(None, found):
            unique = (key for key in owner.keys if key.identifies and key is not owner.primary_key)
            alike = [key for key in unique if [each.name for each in key.columns] == [*columns]]
            for key in (owner.named_keys(name) or (alike if columns else []))[:1]:
                own, index = (owner.schema, owner.name), self.quoted(key.name)
                if key.constraint:
                    self._alter(own, f"DROP CONSTRAINT {index}")
                else:
                    form, schema = self.spelling.drop_index, self.quoted(owner.schema)
                    self.execute(form.format(schema=schema, index=index, table=self.quoted(*own)))

    def enum_type(self, name: Name, labels: Sequence[str]) -> str:
        """The type of such a column. Postgres is first given the enum, if it lacks it."""
        listed = self.literal(list(labels))
        if not self.spelling.has_enum_types:
            return f"enum({listed})" if listed and UNKNOWN not in listed else UNKNOWN
        if UNKNOWN not in listed:
            self.execute(f"CREATE TYPE {self.quoted(*name)} AS ENUM ({listed})")
        return self.quoted(*name)
