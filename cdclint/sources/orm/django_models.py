"""Django's models as its migrations track them, and the tables that they stand for."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from cdclint.model.record import record, replace
from cdclint.sources.orm.editor import ColumnSpec, SchemaEditor
from cdclint.sources.orm.values import Symbol, items, names, sized, text
from cdclint.sources.state.tables import Name
from cdclint.sources.state.values import UNKNOWN

# By class, without its `Field`: the type in Postgres and in MySQL.
_TYPES = {
    **dict.fromkeys(("Auto", "Integer"), "integer"),
    **dict.fromkeys(("BigAuto", "BigInteger"), "bigint"),
    **dict.fromkeys(("SmallAuto", "SmallInteger"), "smallint"),
    **dict.fromkeys(("Boolean", "NullBoolean"), "boolean"),
    **dict.fromkeys(("Char", "CommaSeparatedInteger"), "varchar"),
    **dict.fromkeys(("File", "Image", "FilePath"), "varchar(100)"),
    **dict.fromkeys(("CIChar", "CIEmail", "CIText"), "citext"),
    **dict.fromkeys(("Point", "LineString", "Polygon", "Geometry"), "geometry"),
    **dict.fromkeys(("MultiPoint", "MultiLineString", "MultiPolygon"), "geometry"),
    "PositiveInteger": "integer|integer unsigned",
    "PositiveBigInteger": "bigint|bigint unsigned",
    "PositiveSmallInteger": "smallint|smallint unsigned",
    "Email": "varchar(254)",
    "Slug": "varchar(50)",
    "URL": "varchar(200)",
    "Text": "text|longtext",
    "Binary": "bytea|longblob",
    "Date": "date",
    "DateTime": "timestamptz|datetime(6)",
    "Time": "time|time(6)",
    "Duration": "interval|bigint",
    "Decimal": "numeric",
    "Float": "double precision",
    "IPAddress": "inet|char(15)",
    "GenericIPAddress": "inet|char(39)",
    "JSON": "jsonb|json",
    "UUID": "uuid|char(32)",
    "HStore": "hstore",
    "SearchVector": "tsvector",
    "IntegerRange": "int4range",
    "BigIntegerRange": "int8range",
    "DecimalRange": "numrange",
    "DateRange": "daterange",
    "DateTimeRange": "tstzrange",
}
# Well-known packages' fields, as the class of Django's that they extend.
_EXTENDS = {
    "model_utils": {"AutoCreated": "DateTime", "AutoLastModified": "DateTime", "Status": "Char"},
    "django_extensions": {"CreationDateTime": "DateTime", "ModificationDateTime": "DateTime"},
    "django_countries": {"Country": "Char"},
    "phonenumber_field": {"PhoneNumber": "Char"},
    "djmoney": {"Money": "Decimal", "Currency": "Char"},
    "wagtail": {"RichText": "Text"},
}
_CONTRIB_TABLES = {
    "auth.user": "auth_user",
    "auth.group": "auth_group",
    "auth.permission": "auth_permission",
    "contenttypes.contenttype": "django_content_type",
    "sites.site": "django_site",
}
"""The models of Django's own apps that others refer to. Each has an integer key."""
_DEEPEST = 8


@dataclass(eq=False)
class ModelField:
    call: Symbol
    target: str | None = None
    """For a relation, the model as `app.model`."""
    identity: object = field(default_factory=object)
    """The same through every change and rename."""

    @cached_property
    def kind(self) -> str:
        return (self.call.base or self.call).name

    @cached_property
    def is_many(self) -> bool:
        return "ManyToMany" in self.kind or self.kind.endswith(("Manager", "M2MField"))

    def has(self, option: str) -> bool:
        return self.call.options.get(option) is True

    def column_name(self, name: str) -> str:
        return text(self.call.options.get("db_column") or name + "_id" * bool(self.target))


@record
class Model:
    fields: Mapping[str, ModelField]
    options: Mapping[str, Any]
    identity: object = field(default_factory=object)

    @property
    def unique_together(self) -> list[list[str]]:
        """One set of fields may stand alone."""
        sets = items(self.options.get("unique_together") or [])
        return list(map(names, [sets] if sets and isinstance(sets[0], str) else sets))

    def column_names(self, fields: object) -> tuple[str, ...]:
        return tuple(
            self.fields[name].column_name(name) if name in self.fields else name
            for name in names(fields)
        )


@dataclass(slots=True)
class ModelTable:
    name: Name
    columns: dict[object, ColumnSpec]
    primary_key: tuple[str, ...]
    unique: list[tuple[str, ...]]


@dataclass(slots=True)
class ProjectState:
    """The models at one point of the history, from which it works out their tables."""

    editor: SchemaEditor
    auto_field: Symbol
    models: dict[str, Model] = field(default_factory=dict)
    """By `app.model`, in lower case."""
    _columns: dict[tuple[str, ModelField], ColumnSpec] = field(default_factory=dict)
    """Those that no other model bears on, which are the same in every state."""

    def copy(self) -> "ProjectState":
        return replace(self, models=dict(self.models))

    def rename_model(self, old: str, new: str) -> None:
        self.models[new] = self.models.pop(old)
        for key, model in self.models.items():
            moved = {n: replace(f, target=new) for n, f in model.fields.items() if f.target == old}
            self.models[key] = replace(model, fields={**model.fields, **moved})

    def table_name(self, key: str) -> Name:
        stated = self.models[key].options.get("db_table") if key in self.models else None
        name = text(stated or _CONTRIB_TABLES.get(key) or self._shortened(key.replace(".", "_")))
        return tuple(name.strip('"`').split('"."'))

    def _shortened(self, name: str) -> str:
        most = int(self.editor.pick("63|64"))
        digest = hashlib.md5(name.encode(errors="replace"), usedforsecurity=False).hexdigest()
        return name if len(name) <= most else name[: most - 4] + digest[:4]

    def tables(self, keys: list[str]) -> dict[object, ModelTable]:
        """The models' tables and those of their many-to-many fields, each under its identity."""
        return dict(pair for key in keys for pair in self._tables_of(key))

    def key_types(self, key: str) -> list[str]:
        """Of the model's columns that others can refer to."""
        fields = self.models[key].fields.values()
        return [self._type(f) for f in fields if f.has("primary_key") or f.has("unique")]

    def _tables_of(self, key: str) -> Iterator[tuple[object, ModelTable]]:
        model = self.models.get(key)
        if model is None or model.options.get("proxy") or model.options.get("managed") is False:
            return
        table = ModelTable(self.table_name(key), {}, (), [])
        yield model.identity, table
        for name, each in model.fields.items():
            if each.kind == "CompositePrimaryKey":
                table.primary_key = model.column_names(each.call.arguments)
            elif each.is_many and "through" not in each.call.options:
                yield each.identity, self._junction(key, name, each)
            elif not each.is_many and each.kind != "ForeignObject":
                column = table.columns[each.identity] = self._column(name, each)
                if each.has("primary_key"):
                    table.primary_key = (column.name,)
                elif each.has("unique") or "OneToOne" in each.kind:
                    table.unique.append((column.name,))
        table.unique += map(model.column_names, model.unique_together)

    def _junction(self, key: str, name: str, many: ModelField) -> ModelTable:
        target, at = many.target or UNKNOWN, many.call.location
        *schema, owner = self.table_name(key)
        table = text(many.call.options.get("db_table") or self._shortened(f"{owner}_{name}"))
        ends = [each.partition(".")[2] or UNKNOWN for each in (key, target)]
        ends = [f"from_{ends[0]}", f"to_{ends[1]}"] if ends[0] == ends[1] else ends
        columns: dict[object, ColumnSpec] = {
            "id": replace(self._column("id", ModelField(self.auto_field)), location=at),
            "from": ColumnSpec(f"{ends[0]}_id", at, self._key_type(key), False),
            "to": ColumnSpec(f"{ends[1]}_id", at, self._key_type(target), False),
        }
        if many.kind.startswith("Sorted"):
            columns["sort"] = ColumnSpec("sort_value", at, "integer", False)
        return ModelTable((*schema, table), columns, ("id",), [(f"{ends[0]}_id", f"{ends[1]}_id")])

    def _column(self, name: str, declared: ModelField) -> ColumnSpec:
        if not declared.target and (name, declared) in self._columns:
            return self._columns[name, declared]
        column = ColumnSpec(declared.column_name(name), declared.call.location)
        self._columns[name, declared] = column
        column.type = self._type(declared)
        column.nullable = declared.has("null") or declared.kind == "NullBooleanField"
        column.default = self.editor.literal(declared.call.options.get("db_default"))
        is_auto = declared.kind in ("AutoField", "BigAutoField", "SmallAutoField")
        column.numbering = "BY DEFAULT" if is_auto else ""
        if declared.kind == "GeneratedField":
            column.computed, column.stored = UNKNOWN, declared.has("db_persist")
            column.nullable = True
        return column

    def _type(self, declared: ModelField, depth: int = 0) -> str:
        call, kind = declared.call, declared.kind.removesuffix("Field")
        given, package = call.given("base_field"), (call.base or call).path[0]
        if depth > _DEEPEST or {"db_type", "get_internal_type"} & call.members.keys():
            return UNKNOWN
        if declared.target:
            return self._key_type(declared.target, given.get("to_field"), depth)
        inner = given.get({"Array": "base_field", "Generated": "output_field"}.get(kind, ""))
        if isinstance(inner, Symbol):
            return self._type(ModelField(inner), depth + 1) + "[]" * (kind == "Array")
        kind = kind if package == "django" else _EXTENDS.get(package, {}).get(kind, "")
        sql = self.editor.pick(_TYPES.get(kind, UNKNOWN))
        if sql.startswith("varchar") and "max_length" in given:
            return sized("varchar", given["max_length"])
        if kind == "Decimal":
            return sized(sql, given.get("max_digits"), given.get("decimal_places"))
        return "geography" if declared.has("geography") else sql

    def _key_type(self, key: str, to_field: object = None, depth: int = 0) -> str:
        """The type of a column that refers to this model."""
        model = self.models.get(key)
        if model is None or depth > _DEEPEST:
            return "integer" if key in _CONTRIB_TABLES and to_field in (None, "id") else UNKNOWN
        if model.options.get("proxy"):
            return self._key_type(text(model.options.get("parent")), to_field, depth + 1)
        keys = (each for each in model.fields.values() if each.has("primary_key"))
        found = model.fields.get(text(to_field)) or next(keys, None)
        return self._type(found, depth + 1) if found else UNKNOWN


def change_tables(
    editor: SchemaEditor, old: dict[object, ModelTable], new: dict[object, ModelTable]
) -> None:
    """Writes the statements that make the old tables into the new."""
    for identity, table in (old | new).items():
        if identity in new:
            _change_table(editor, old.get(identity), table)
        else:
            editor.drop_table(table.name)


def _change_table(editor: SchemaEditor, old: ModelTable | None, new: ModelTable) -> None:
    if old is None:
        editor.create_table(new.name, list(new.columns.values()))
        old = replace(new, primary_key=(), unique=[])
    if old.name != new.name:
        editor.rename_table(old.name, new.name[-1])
    at, renamed = editor.location, {}
    for identity, before in old.columns.items():
        if (after := new.columns.get(identity)) is None:
            editor.drop_columns(new.name, before.name)
        elif after is not before:
            renamed[before.name] = after.name
            _change_column(editor, new.name, before, after)
    for identity in (each for each in new.columns if each not in old.columns):
        editor.add_column(new.name, replace(new.columns[identity], location=at))
    primary, *unique = (
        tuple(renamed.get(name, name) for name in key) for key in (old.primary_key, *old.unique)
    )
    if primary != new.primary_key:
        editor.drop_primary_key(new.name)
        editor.add_key(new.name, "PRIMARY KEY", new.primary_key)
    for key in (each for each in unique if each not in new.unique):
        editor.drop_key(new.name, "", key)
    for key in (each for each in new.unique if each not in unique):
        editor.add_key(new.name, "UNIQUE", key)


def _change_column(editor: SchemaEditor, table: Name, old: ColumnSpec, new: ColumnSpec) -> None:
    """Only what differs, since RunSQL may have changed the rest."""
    if old.name != new.name:
        editor.rename_column(table, old.name, new.name)
    parts = ("type", "nullable", "default")
    if changed := {p: getattr(new, p) for p in parts if getattr(old, p) != getattr(new, p)}:
        editor.alter_column(table, ColumnSpec(new.name, new.location, **changed))
