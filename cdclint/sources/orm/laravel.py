"""Laravel's schema builder and blueprints."""

import re

from cdclint.sources.orm.interpreter import Closure, Interpreter
from cdclint.sources.orm.laravel_columns import DROPPED, column_spec, declared_columns, raw_sql
from cdclint.sources.orm.php import PHP
from cdclint.sources.orm.values import Symbol, is_settled, names, qualified, text
from cdclint.sources.state.tables import Name
from cdclint.sources.state.values import UNKNOWN

_RESTATES_SINCE = 11
"""From this version on, `change()` drops the modifiers that it does not state."""
_SCHEMA = frozenset({"schema", "getschemabuilder", "$schema"})
_STOCK_CONNECTIONS = (None, "pgsql", "mysql", "mariadb")
_HARMLESS = re.compile(
    r"(drop|rename|raw|spatial|vector)*(index|foreign|fulltext)|engine|innodb|charset|collation"
    r"|comment|temporary|create|get\w+"
)


class LaravelReader(Interpreter):
    parse = staticmethod(PHP.parse)

    def migrate(self) -> None:
        self._commands: list[Symbol] = []
        self._version = int(self.program.settings.get("version") or self._evident_version())
        self._configured: set[str] = set()
        """The defaults of settings, which may name tables."""
        dump = self.program.modules.get(("schema",))
        if dump:
            self.editor.replay.run_file(dump)
        dumped = set(re.findall(r"\w+", dump.text if dump else ""))
        for file in self.program.migrations:
            if file.path.removesuffix(".php").rpartition("/")[2] in dumped:
                continue
            with self.reading(file):
                migration = self.call(self.module(file).get("Migration"))
                connection = getattr(migration, "members", {}).get("connection")
                with self.editor.undecided(not _is_default(connection)):
                    self.call(self.attribute(migration, "up"))

    def _evident_version(self) -> int:
        """Without composer.json: 11 brought these file names, and dropped Doctrine."""
        files = self.program.migrations
        if any("0001_01_01_" in file.path for file in files):
            return _RESTATES_SINCE
        code = "".join(file.text for file in files)
        is_old = "Doctrine" in code or not re.search(r"\bnew\s+class\b", code)
        return _RESTATES_SINCE - 1 if is_old else 0

    def invoked(self, call: Symbol) -> object:
        name, owner = call.name.lower(), call.owner
        first, usual = call.first, call.argument(1, "usual")
        if call.path[0] == "blueprint" and owner:
            return self._command(name, call, owner)
        if name == "getdrivername" or first in ("database.default", "DB_CONNECTION"):
            return self.editor.pick("pgsql|mysql")
        if name in ("statement", "unprepared"):
            self.editor.execute(raw_sql(first))
        elif name in ("gettableprefix", "wraptable", "wrap"):
            return self.editor.quoted(*qualified(first)) if first else ""
        elif name in ("config", "env") and isinstance(usual, str):
            self._configured.add(usual)
            return usual
        elif _SCHEMA.intersection(map(str.lower, call.path[:-1])):
            connection = owner.argument(0, "name") if owner else None
            is_unsure = text(first) in self._configured or not _is_default(connection)
            with self.editor.undecided(is_unsure):
                return self._schema(name, qualified(first), call)
        else:
            self._enter_closures(call, is_sure=name == "transaction")
        return call

    def _enter_closures(self, call: Symbol, is_sure: bool) -> None:
        for closure in (each for each in call.arguments if isinstance(each, Closure)):
            with self.editor.undecided(not is_sure):
                self.call(closure, UNKNOWN, UNKNOWN)

    def _schema(self, method: str, table: Name, call: Symbol) -> object:
        editor, second = self.editor, call.argument(1, "second")
        match method:
            case "create" | "table" if isinstance(second, Closure):
                outer, self._commands = self._commands, []
                self.call(second, Symbol(("blueprint", table[-1]), call.location))
                commands, self._commands = self._commands, outer
                editor.location = call.location
                self._build(table, commands, is_new=method == "create")
            case "create" | "table":
                editor.lose("This blueprint is not in these files", [table])
            case "drop" | "dropifexists":
                editor.drop_table(table)
            case "rename":
                editor.rename_table(table, text(second))
            case "dropcolumns":
                editor.drop_columns(table, *names(second))
            case "hastable" | "hascolumn" | "hascolumns":
                found = {editor.has_column(table, each) for each in [None, *names(second)]}
                return False not in found and (UNKNOWN if UNKNOWN in found else True)
            case "getcolumnlisting" if (own := editor.database.find(table)) and not own.incomplete:
                return [column.name for column in own.columns.values()]
            case _:
                self._enter_closures(call, is_sure=method == "withoutforeignkeyconstraints")
        return call

    def _command(self, name: str, call: Symbol, owner: Symbol) -> object:
        """Notes a call on the blueprint, or a modifier on what such a call gave."""
        value = next(iter(call.values), True)
        if owner.called:
            # From `constrained()` on, a chain modifies the foreign key and not its column.
            if owner.name.startswith("foreign") and name in ("constrained", "references"):
                return Symbol(("foreign key",), call.location)
            owner.members[f"->{name}"] = value
            return owner
        if name == "gettable":
            return owner.name
        start = len(self._commands)
        if name == "after":
            self.call(call.argument(1, "block"), owner)
            for each in self._commands[start:]:
                each.members["->after"], value = value, next(iter(each.arguments), value)
        else:
            call.members["undecided"] = self.editor.database.unknown
            self._commands.append(call)
        return call

    def _build(self, table: Name, commands: list[Symbol], is_new: bool) -> None:
        editor = self.editor
        declared = {each: declared_columns(each) for each in commands}
        columns = [column for each in commands for column in declared[each]]
        if is_new:
            with editor.undecided(any(each.members["undecided"] for each in columns)):
                editor.create_table(table, [column_spec(editor, c, self._version) for c in columns])
        elif self._version < _RESTATES_SINCE:  # These versions take the columns first.
            commands.sort(key=lambda each: not self._goes_first(table, declared[each]))
        for command in commands:
            editor.location = command.location
            with editor.undecided(bool(command.members["undecided"])):
                for column in () if is_new else declared[command]:
                    self._column(table, column)
                if not declared[command]:
                    self._run(table, command)
        has_primary = any(each.name.lower() == "primary" for each in commands)
        for column in columns:
            editor.location, name = column.location, text(column.options.get("column"))
            is_key = column.options.get("autoincrement") and not column.options.get("change")
            if column.options.get("primary") or (is_key and not has_primary):
                editor.add_key(table, "PRIMARY KEY", [name])
            elif unique := column.options.get("unique"):
                editor.add_key(table, "UNIQUE", [name], _key_name(table, [name], unique))

    def _goes_first(self, table: Name, columns: list[Symbol]) -> bool:
        return any(
            self.editor.has_column(table, text(each.options.get("column")))
            is bool(each.options.get("change"))
            for each in columns
        )

    def _column(self, table: Name, column: Symbol) -> None:
        editor, spec = self.editor, column_spec(self.editor, column, self._version)
        if not column.options.get("change"):
            return editor.add_column(table, spec)
        if self._version < _RESTATES_SINCE:
            spec.nullable = spec.nullable if "nullable" in column.options else None
            spec.default = spec.default if "default" in column.options else None
            spec.numbering, spec.after = spec.numbering or None, None
        editor.alter_column(table, spec)
        now = editor.column(table, spec.name)
        if not self._version and spec.nullable is None and now and now.nullable:
            what = "What change() keeps depends on Laravel's version, and no composer.json gives it"
            editor.lose(what, [table])
        return None

    def _run(self, table: Name, command: Symbol) -> None:
        editor, method = self.editor, command.name.lower()
        given = command.given("columns name")
        first = given.get("columns", given.get("from"))
        listed, second = names(first), given.get("name")
        match method:
            case "primary":
                editor.add_key(table, "PRIMARY KEY", listed)
            case "unique":
                editor.add_key(table, "UNIQUE", listed, _key_name(table, listed, second))
            case "dropprimary":
                editor.drop_primary_key(table)
            case "dropunique" | "dropindex" if method == "dropunique" or isinstance(first, str):
                editor.drop_key(table, _key_name(table, listed, first))
            case "renamecolumn":
                old = "".join(listed).strip('`"')  # Doctrine wanted some names quoted.
                editor.rename_column(table, old, text(given.get("to", second)))
            case "rename":
                editor.rename_table(table, "".join(listed))
            case "drop" | "dropifexists":
                editor.drop_table(table)
            case _ if method in DROPPED:
                editor.drop_columns(table, *DROPPED[method](command))
            case _ if not _HARMLESS.fullmatch(method):
                editor.lose(f"{command.name} is not one of Laravel's own commands", [table])


def _is_default(connection: object) -> bool:
    """A connection that is spelt out, and not after its driver, may be to another database."""
    return not is_settled(connection) or connection in _STOCK_CONNECTIONS


def _key_name(table: Name, columns: list[str], stated: object) -> str:
    usual = "_".join((*table, *columns, "unique")).lower().replace("-", "_")
    return stated if isinstance(stated, str) else usual
