"""Django's migration graph and operations."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

from cdclint.model.files import SourceFile
from cdclint.model.location import Location
from cdclint.model.record import replace
from cdclint.sources.orm.django_models import Model, ModelField, ProjectState, change_tables
from cdclint.sources.orm.graph import in_running_order
from cdclint.sources.orm.interpreter import Interpreter
from cdclint.sources.orm.values import Symbol, items, mapping, names, text
from cdclint.sources.state import unknowns
from cdclint.sources.state.values import UNKNOWN

_Key = tuple[str, ...]
"""A migration's app and name."""
_Members = dict[str, Any]
"""What its class states."""

_PARAMETERS = {
    "CreateModel": "name fields options bases",
    "DeleteModel": "name",
    "RenameModel": "old_name new_name",
    "AlterModelTable": "name table",
    "AlterModelOptions": "name options",
    "AlterUniqueTogether": "name unique_together",
    "AlterOrderWithRespectTo": "name order_with_respect_to",
    "AddField": "model_name name field",
    "RemoveField": "model_name name",
    "AlterField": "model_name name field",
    "RenameField": "model_name old_name new_name",
    "AddConstraint": "model_name constraint",
    "RemoveConstraint": "model_name name",
    "RunSQL": "sql reverse_sql state_operations",
    "RunPython": "code",
    "SeparateDatabaseAndState": "database_operations state_operations",
}
_HARMLESS = re.compile("Index|Constraint|Trigger|Extension|Collation|Managers|Comment|Ignore")
_EDITING = re.compile(r"(create|delete)_model|(add|remove|alter)_field|alter_db_table")
_USER = "auth.user"
_UNSEEN_USER = f"{UNKNOWN}.user"


class DjangoReader(Interpreter):
    def migrate(self) -> None:
        settings = self.program.settings
        auto_field = tuple(settings.get("DEFAULT_AUTO_FIELD", UNKNOWN).split("."))
        self._state = ProjectState(self.editor, Symbol(auto_field, Location("")))
        self._app = ""
        self._referred: dict[str, Location] = {}
        self._user = settings.get("AUTH_USER_MODEL", _USER if "INSTALLED_APPS" in settings else "")
        members = {
            file: getattr(module.get("Migration"), "members", {})
            for file, module in self.read_migrations().items()
        }
        files = _by_key(members, settings)
        migrations = {key: members[file] for key, file in files.items()}
        self._user = (self._user or _user_model(migrations)).lower()
        for key in in_running_order(_parents(migrations, self._user.partition(".")[0])):
            self._app = key[0]
            with self.reading(files[key]):
                self._apply_all(migrations[key].get("operations"), in_database=True)
        self._presume_other_tables()

    def named(self, attribute: Symbol) -> object:
        if attribute.name == "vendor":
            return self.editor.pick("postgresql|mysql")
        if attribute.path[-2:] == ("connection", "alias"):
            return "default"
        model = attribute.owner and attribute.owner.owner
        if attribute.path[-3:] == ("get_model", "_meta", "db_table") and model:
            key = self._model_key(".".join(map(text, model.arguments)))
            return self._state.table_name(key)[-1] if key in self._state.models else UNKNOWN
        return attribute

    def invoked(self, call: Symbol) -> object:
        first = call.first
        if call.name == "execute" and {"schema_editor", "cursor"}.intersection(call.path):
            self._execute(call.argument(0, "sql"))
        elif call.name == "quote_name":
            return self.editor.quoted(text(first))
        elif call.name == "import_string" and getattr(first, "name", "") == "DEFAULT_AUTO_FIELD":
            return self._state.auto_field
        elif call.path == ("swapper", "get_model_name"):
            return ".".join(map(text, call.arguments))
        elif call.path[0] == "schema_editor" and _EDITING.fullmatch(call.name):
            key = self._model_key(".".join(map(text, getattr(first, "arguments", []))))
            self.editor.lose("This edits the schema from Python", [self._state.table_name(key)])
        return call

    def _execute(self, sql: object) -> None:
        for each in sql if isinstance(sql, list) else [sql]:
            statement = each[0] if isinstance(each, list) and each else each
            if getattr(statement, "name", "") != "noop":
                self.editor.execute(text(statement))

    def _model_key(self, reference: object) -> str:
        if isinstance(reference, Symbol):
            return self._user if reference.name == "AUTH_USER_MODEL" else UNKNOWN
        app, _, model = text(reference).rpartition(".")
        return f"{app or self._app}.{model.lower()}"

    def _apply_all(self, operations: object, in_database: bool) -> None:
        listed = items(operations or [])
        known = [each for each in listed if isinstance(each, Symbol)]
        if listed and not known:
            self.editor.lose("These operations are put together at run time")
        for operation in known:
            self.editor.location = operation.location
            name = (operation.base or operation).name
            if name not in _PARAMETERS and _HARMLESS.search(name):
                continue
            kind = next((each for each in _PARAMETERS if each in name), "")
            given = operation.given(_PARAMETERS.get(kind, "model_name"))
            is_plain = name == kind and "database_forwards" not in operation.members
            if kind:
                with self.editor.undecided(not is_plain or len(known) < len(listed)):
                    self._apply(kind, given, in_database)
            elif in_database:
                key = self._model_key(given.get("model_name", given.get("name")))
                what = f"{operation.name} is not one of Django's own operations"
                self.editor.lose(what, [self._state.table_name(key)])

    def _apply(self, kind: str, given: dict[str, Any], in_database: bool) -> None:
        at = self.editor.location
        if kind in ("RunSQL", "SeparateDatabaseAndState"):
            state = self._state.copy()
            if in_database and kind == "RunSQL":
                self._execute(given.get("sql"))
            elif in_database:
                self._apply_all(given.get("database_operations"), in_database=True)
            self._state = state
            self._apply_all(given.get("state_operations"), in_database=False)
        elif kind == "RunPython":
            if in_database:
                self.call(given.get("code"), Symbol(("apps",), at), Symbol(("schema_editor",), at))
        else:
            name = given.get("model_name") or given.get("name") or given.get("old_name")
            self._change_model(kind, self._model_key(name), given, in_database)

    def _change_model(self, kind: str, key: str, given: dict[str, Any], in_database: bool) -> None:
        state, keys = self._state, [key]
        if key not in state.models and kind != "CreateModel":
            what = f"No migration here creates the model {key}"
            return self.editor.lose(what, [state.table_name(key)])
        if kind.endswith("Constraint"):
            return self._constrain(key, given) if in_database else None
        if kind == "AddField":  # A field that it replaces leaves its column behind.
            state.models[key] = self._changed("RemoveField", state.models[key], given)
        before = state.copy()
        if kind == "CreateModel":
            state.models[key] = self._new_model(given)
            self._referred.setdefault(key, self.editor.location)
        elif kind == "RenameModel":
            state.rename_model(key, self._model_key(given.get("new_name")))
            keys += state.models
        elif kind == "DeleteModel":
            del state.models[key]
        else:
            state.models[key] = self._changed(kind, state.models[key], given)
            # A key's new type also shows in the tables that refer to the model.
            if kind == "AlterField" and before.key_types(key) != state.key_types(key):
                keys += state.models
        if in_database and kind != "AlterModelOptions":
            change_tables(self.editor, before.tables(keys), state.tables(keys))
            for constraint in items(mapping(given.get("options")).get("constraints", [])):
                self._constrain(key, {"constraint": constraint})
        return None

    def _constrain(self, key: str, given: dict[str, Any]) -> None:
        table, added = self._state.table_name(key), given.get("constraint")
        if not isinstance(added, Symbol):
            self.editor.drop_key(table, text(given.get("name")))
        elif added.name == "UniqueConstraint" and "condition" not in added.options:
            columns = self._state.models[key].column_names(added.options.get("fields"))
            self.editor.add_key(table, "UNIQUE", columns, text(added.options.get("name")))

    def _field(self, call: object) -> ModelField:
        if not isinstance(call, Symbol):
            return ModelField(Symbol((UNKNOWN,), self.editor.location))
        made = ModelField(call)
        if made.is_many or "to" in call.options or re.search("ForeignKey|OneToOne", made.kind):
            made.target = self._model_key(call.argument(0, "to"))
            self._referred.setdefault(made.target, call.location)
        return made

    def _own_field(self, kind: Symbol, **options: object) -> ModelField:
        return self._field(replace(kind, location=self.editor.location, options=options))

    def _new_model(self, given: dict[str, Any]) -> Model:
        pairs = (items(pair) + [UNKNOWN] * 2 for pair in items(given.get("fields")))
        fields = {text(pair[0]): self._field(pair[1]) for pair in pairs}
        parents = [self._model_key(b) for b in items(given.get("bases", [])) if isinstance(b, str)]
        options = {"parent": next(iter(parents), None)} | mapping(given.get("options"))
        keys = (f.has("primary_key") or f.kind == "CompositePrimaryKey" for f in fields.values())
        if not any(keys):
            fields["id"] = self._own_field(
                self._state.auto_field, primary_key=True, auto_created=True
            )
        # Django counts the fields that it made itself downwards, so that they come first.
        first = [name for name in reversed(fields) if fields[name].has("auto_created")]
        model = Model({name: fields[name] for name in (*first, *fields)}, options)
        return self._changed("AlterOrderWithRespectTo", model, options)

    def _changed(self, kind: str, model: Model, given: dict[str, Any]) -> Model:
        fields, options = dict(model.fields), dict(model.options)
        name = text(given.get("name"))
        match kind:
            case "AddField" | "AlterField":
                new, old = self._field(given.get("field")), fields.get(name)
                fields[name] = replace(new, identity=old.identity) if old else new
            case "RemoveField":
                fields.pop(name, None)
            case "RenameField":
                renames = {text(given.get("old_name")): text(given.get("new_name"))}
                fields = {renames.get(own, own): each for own, each in fields.items()}
                together = [[renames.get(n, n) for n in each] for each in model.unique_together]
                options["unique_together"] = together
            case "AlterModelTable":
                options["db_table"] = given.get("table")
            case "AlterModelOptions":
                options["managed"] = mapping(given.get("options")).get("managed")
            case "AlterUniqueTogether":
                options["unique_together"] = given.get("unique_together")
            case "AlterOrderWithRespectTo" if given.get("order_with_respect_to"):
                integer = Symbol(("django", "IntegerField"), self.editor.location)
                fields.setdefault("_order", self._own_field(integer))
            case "AlterOrderWithRespectTo" if "name" in given:
                fields.pop("_order", None)
        return replace(model, fields=fields, options=options)

    def _presume_other_tables(self) -> None:
        """Unmanaged models and other apps' have tables, which no migration here makes."""
        database, models = self.editor.database, self._state.models
        own = {key.partition(".")[0] for key in models}
        start = Location(self.program.migrations[0].path, 1)
        for key, location in ({self._user: start} | self._referred).items():
            name = self._state.table_name(_USER if key == _UNSEEN_USER else key)
            is_elsewhere = key.partition(".")[0] not in own and UNKNOWN not in name[-1]
            is_unmanaged = key in models and models[key].options.get("managed") is False
            if (is_elsewhere or is_unmanaged) and not database.find(name):
                table = database.altered(name, location)
                if table and is_elsewhere:
                    table.incomplete = unknowns.of_another_app(table)


def _keys(listed: object) -> list[_Key]:
    return [tuple(names(each)) for each in items(listed or []) if len(names(each)) == 2]


def _by_key(
    members: dict[SourceFile, _Members], labels: Mapping[str, str]
) -> dict[_Key, SourceFile]:
    folders: dict[str, dict[str, SourceFile]] = defaultdict(dict)
    for file in members:
        folder, name = posixpath.split(file.path.removesuffix(".py"))
        folders[folder][name] = file
    files: dict[_Key, SourceFile] = {}
    for folder, own in folders.items():
        label = labels.get(folder) or _label(folder, own, members)
        files.update({(label, name): file for name, file in own.items()})
    return files


def _label(folder: str, own: dict[str, SourceFile], members: dict[SourceFile, _Members]) -> str:
    """The label by which the app's migrations name each other, or else its folder's name."""
    package = posixpath.basename(posixpath.dirname(folder))
    votes = Counter({package: 0} if package.isidentifier() else {})
    for name, file in own.items():
        named = _keys(members[file].get("dependencies")) + _keys(members[file].get("replaces"))
        votes.update(app for app, other in named if other in own and other != name)
    if not votes:
        code = "".join(file.text for file in own.values())
        votes.update(re.findall(r"""\bto=["'](?!auth\.|contenttypes\.)(\w+)\.""", code))
    return max(votes, key=votes.__getitem__, default=UNKNOWN)


def _user_model(migrations: dict[_Key, _Members]) -> str:
    """With no settings in sight, a model with the fields of AbstractBaseUser is the user."""
    for (app, _), members in migrations.items():
        for operation in items(members.get("operations")):
            fields = operation.argument(1, "fields") if isinstance(operation, Symbol) else None
            if {"password", "last_login"} <= {n for each in items(fields) for n in names(each)}:
                return f"{app}.{text(operation.argument(0, 'name'))}"
    return _UNSEEN_USER


def _parents(migrations: dict[_Key, _Members], user_app: str) -> dict[_Key, list[_Key]]:
    """A new database takes a squashed migration in place of those that it replaces."""
    members = {key: migrations[key] for key in sorted(migrations)}
    squashed = {old: key for key, own in members.items() for old in _keys(own.get("replaces"))}
    aliases: dict[_Key, _Key] = {(key[0], "__first__"): key for key in reversed(members)}
    aliases |= {(key[0], "__latest__"): key for key in members} | squashed

    def current(key: _Key) -> _Key:
        for _ in range(len(squashed) + 1):
            if key not in aliases:
                break
            key = aliases[key]
        return key

    parents: dict[_Key, set[_Key]] = {current(key): set() for key in members}
    for key in (each for each in members if each == current(each)):
        dependencies = members[key].get("dependencies")
        parents[key].update(map(current, _keys(dependencies)))
        if any(getattr(each, "name", "") == "swappable_dependency" for each in items(dependencies)):
            parents[key].add(current((user_app, "__first__")))
        for later in _keys(members[key].get("run_before")):
            parents.get(current(later), set()).add(key)
    return {key: sorted(each) for key, each in parents.items() if key in members}
