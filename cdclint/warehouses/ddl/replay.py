"""Replays the DDL of BigQuery, Snowflake, Spark or Trino."""

import re
from collections.abc import Iterable

from cdclint.model.files import SourceFile
from cdclint.model.location import Location
from cdclint.model.record import replace
from cdclint.model.warehouse import Warehouse
from cdclint.sql.cursor import Cursor
from cdclint.sql.dialects import dialect_named
from cdclint.sql.headings import refuse_misspelling
from cdclint.sql.statements import Statement, split
from cdclint.sql.tokens import Kind, Unreadable
from cdclint.warehouses.ddl import create, jobs, syntax
from cdclint.warehouses.ddl.alter import alter_table
from cdclint.warehouses.ddl.misspelt_tables import misspelt_sources
from cdclint.warehouses.ddl.warehouse_builder import WarehouseBuilder
from cdclint.warehouses.queries.names import Name
from cdclint.warehouses.registry import Ddl

_REMARKS = re.compile(r"--[^\n]*|'[^'\n]*'")
_IGNORED = re.compile(
    r"""[!(]|\w+\s*:=|(GRANT|REVOKE|DENY|COMMENT|SELECT|WITH|TRUNCATE|COPY|LOAD|EXPORT|PUT|GET
    |LIST|LS|REMOVE|SHOW|DESC|DESCRIBE|EXPLAIN|SET|UNSET|RESET|DECLARE|LET|RETURN|RAISE|ASSERT|CALL
    |START|COMMIT|ROLLBACK|ANALYZE|REFRESH|OPTIMIZE|VACUUM|MSCK|CACHE|UNCACHE|ADD|LEAVE|BREAK
    |OPEN|FETCH|CLOSE|NULL|UNTIL|CONTINUE|ITERATE|EXECUTE\s+(TASK|ALERT))\b""",
    re.IGNORECASE | re.VERBOSE,
)
_MODIFIERS = frozenset(
    {
        *("OR", "REPLACE", "ALTER", "LOCAL", "GLOBAL", "TEMP", "TEMPORARY", "VOLATILE", "SECURE"),
        *("TRANSIENT", "EXTERNAL", "ICEBERG", "HYBRID", "DYNAMIC", "MATERIALIZED", "RECURSIVE"),
        "SNAPSHOT",
    }
)
_TEMPORARY = frozenset({"TEMP", "TEMPORARY", "VOLATILE"})
_NAMESPACES = ("DATABASE", "CATALOG", "SCHEMA", "NAMESPACE")
_KINDS = ("TABLE", "VIEW", "STREAM", "TASK", "PROCEDURE", "PIPE", *_NAMESPACES)
_BLOCKS = ("IF", "ELSEIF", "ELSE", "WHILE", "FOR", "LOOP", "REPEAT", "CASE", "WHEN", "EXCEPTION")
_ONE_OFFS = ("INSERT", "UPDATE")
_MOST_NESTING = 8


def read_warehouse(ddl: Ddl) -> Warehouse:
    builder = WarehouseBuilder(dialect_named(ddl.dialect))
    engines = builder.dialect.engines
    dialect = engines[0][0] if engines else builder.dialect
    for file in ddl.scripts():
        # A file that shows no engine is taken to be for that of the file before.
        code = _REMARKS.sub("", file.text) if engines else ""
        dialect = next((each for each, words in engines if re.search(words, code, re.I)), dialect)
        builder.namespace = ()
        _DdlScript(builder).run(split(file, dialect))
    warehouse, declared = builder.warehouse(), {each.full_name for each in builder.tables.values()}
    return replace(warehouse, view_faults=tuple(misspelt_sources(warehouse, declared)))


class _DdlScript:
    """Applies the statements of one file, or of one body in quotes."""

    def __init__(
        self, builder: WarehouseBuilder, job: Name | None = None, nesting: int = 0
    ) -> None:
        self._builder = builder
        self._nesting = nesting
        self._own_job = self._job = job
        """The task or procedure whose body the statements lie in."""
        self._depth = 0
        self._declares = False
        """Among the variables that a DECLARE lists before its BEGIN."""
        self._subject: Name | None = None

    def run(self, statements: Iterable[Statement]) -> None:
        for statement in statements:
            word = statement.text[:7].upper()
            if self._depth <= 0 and not self._declares:
                self._job = self._own_job
            if self._builder.dialect.declare_section and word.startswith(("DECLARE", "BEGIN")):
                self._declares = word == "DECLARE"
            one_off = self._job is None and word.startswith(_ONE_OFFS)
            if one_off or self._declares or _IGNORED.match(statement.text):
                continue
            self._subject = None
            try:
                self._statement(Cursor.of(statement))
            except Unreadable as error:
                reason = f"This statement is not checked, because it could not be read: {error}."
                self._builder.salvage(statement, reason, syntax.table_name, self._subject)

    def _statement(self, cursor: Cursor) -> None:
        self._enter_blocks(cursor)
        at, verb = cursor.location, cursor.peek()
        if verb == "MERGE" or (verb in _ONE_OFFS and self._job):
            jobs.add_write(self._builder, self._job, cursor)
        elif verb == "DELETE":
            jobs.add_delete(self._builder, cursor)
        elif cursor.accept("END"):
            self._depth -= cursor.peek() not in _BLOCKS
        elif cursor.accept("USE"):
            self._use(cursor)
        elif cursor.accept_any("CREATE", "REPLACE", "ALTER", "DROP", "UNDROP"):
            self._definition(verb, at, cursor)
        elif cursor.accept("EXECUTE", "IMMEDIATE"):
            self._quoted(self._job, cursor)
        elif not (cursor.done or verb in _ONE_OFFS or _IGNORED.match(cursor.text)):
            raise cursor.unexpected("a statement such as CREATE or ALTER")

    def _enter_blocks(self, cursor: Cursor) -> None:
        """Statements are cut at semicolons, so a block's opening words lead its first statement."""
        while word := cursor.accept_any("BEGIN", *_BLOCKS):
            if word == "BEGIN" and cursor.peek() in ("", "TRANSACTION", "WORK", "NAME"):
                cursor.rest()
            elif word == "BEGIN":
                self._depth += 1
            elif word not in ("ELSE", "LOOP", "REPEAT"):
                cursor.until(("THEN", "DO", "LOOP"))
                cursor.skip()

    def _use(self, cursor: Cursor) -> None:
        if cursor.peek() in ("ROLE", "WAREHOUSE", "SECONDARY") and cursor.peek(1):
            return
        kind = cursor.accept_any(*_NAMESPACES) if cursor.peek(1) not in ("", ".") else ""
        self._enter(kind, syntax.table_name(cursor))

    def _enter(self, kind: str, name: Name) -> None:
        builder = self._builder
        if builder.dialect.default_schema and kind != "SCHEMA" and len(name) == 1:
            builder.namespace = (*name, builder.dialect.default_schema)
        elif kind == "CATALOG":
            builder.namespace = ()
        else:
            builder.namespace = (*builder.namespace[: -len(name)], *name)

    def _definition(self, verb: str, at: Location, cursor: Cursor) -> None:
        words = {verb}
        while cursor.peek() in _MODIFIERS:
            words.add(cursor.take().key)
        kind = cursor.accept_any(*_KINDS)
        if not kind:
            refuse_misspelling(cursor)
            return
        if kind == "TABLE" and cursor.accept("FUNCTION"):
            return
        if cursor.accept("IF", "NOT", "EXISTS") or cursor.accept("IF", "EXISTS"):
            words.add("IF")
        name = syntax.table_name(cursor)
        self._subject = name if kind == "TABLE" else None
        if verb in ("CREATE", "REPLACE"):
            self._create(kind, words, name, at, cursor)
        elif self._job is not None:
            # A procedure tidies up after itself, and may never be called.
            return
        elif verb == "ALTER":
            self._alter(kind, words, name, at, cursor)
        else:
            self._drop(verb, kind, name)

    def _create(self, kind: str, words: set[str], name: Name, at: Location, cursor: Cursor) -> None:
        builder = self._builder
        if kind in _NAMESPACES:
            if builder.dialect.create_enters_namespace:
                self._enter(kind, name)
        elif kind in ("TASK", "PROCEDURE"):
            jobs.drop_job(builder, name)
            self._body(name, cursor)
        elif kind == "PIPE":
            if cursor.seek("COPY", "INTO") and (table := builder.find(syntax.table_name(cursor))):
                table.pipe = name[-1]
        elif "IF" in words and builder.holds(name):
            return
        elif kind == "STREAM":
            if cursor.seek("ON") and (cursor.seek("TABLE") or cursor.accept("VIEW")):
                create.create_mirror(builder, name, at, syntax.table_name(cursor))
        elif kind == "VIEW" or "DYNAMIC" in words:
            create.create_view(builder, name, at, cursor)
        else:
            recurs = "REPLACE" in words or self._job is not None
            create.create_table(builder, name, at, cursor, recurs)
        if words & _TEMPORARY and kind in ("TABLE", "VIEW"):
            builder.tables[builder.qualify(name)].temporary = True

    def _alter(self, kind: str, words: set[str], name: Name, at: Location, cursor: Cursor) -> None:
        builder = self._builder
        exists = builder.find(name) is not None
        stored = kind == "TABLE" and "DYNAMIC" not in words and (exists or "IF" not in words)
        moved = kind in ("TABLE", "VIEW") and exists and cursor.peek(1) in ("TO", "WITH")
        if stored or moved:
            alter_table(builder, name, at, cursor)
        elif kind == "VIEW" and cursor.at("AS"):
            create.create_view(builder, name, at, cursor)
        elif kind == "TASK" and cursor.at("MODIFY", "AS"):
            jobs.drop_job(builder, name)
            self._body(name, cursor)

    def _drop(self, verb: str, kind: str, name: Name) -> None:
        if verb == "UNDROP":
            self._builder.undrop(name)
        elif kind in _NAMESPACES:
            self._builder.drop_namespace(name)
        elif kind in ("TASK", "PROCEDURE"):
            jobs.drop_job(self._builder, name)
        elif kind == "PIPE":
            for table in self._builder.tables.values():
                if table.pipe == name[-1]:
                    table.pipe = ""
        else:
            self._builder.drop(name)

    def _body(self, job: Name, cursor: Cursor) -> None:
        """Read a task or procedure. Its body is one statement, a block, or a string of them."""
        language = cursor.copy()
        if language.seek("LANGUAGE") and not language.at("SQL"):
            raise Unreadable("it is not written in SQL")
        cursor.until(("AS", "BEGIN"))
        if cursor.accept("AS") and cursor.accept_any("OWNER", "CALLER", "RESTRICTED"):
            cursor.seek("AS")
        if cursor.kind is Kind.STRING:
            self._quoted(job, cursor)
            return
        self._job, self._depth = job, 0
        self._declares = cursor.at("DECLARE")
        self._statement(cursor)

    def _quoted(self, job: Name | None, cursor: Cursor) -> None:
        if cursor.kind is not Kind.STRING or cursor.peek(1):
            raise Unreadable("it is put together at run time")
        if self._nesting >= _MOST_NESTING:
            raise Unreadable("it is nested too deeply")
        first = cursor.location
        body = SourceFile(first.file, "\n" * ((first.line or 1) - 1) + cursor.string())
        _DdlScript(self._builder, job, self._nesting + 1).run(split(body, cursor.statement.dialect))
