"""The parts of dbt's `manifest.json` that say what each model reads."""

import re
from functools import cached_property
from pathlib import PurePosixPath

from pydantic import AliasChoices, BaseModel, Field, ValidationError

from cdclint.model.errors import InputError
from cdclint.model.files import SourceFile
from cdclint.model.location import Location
from cdclint.warehouses.queries.names import Name

_ADAPTERS = {"glue": "spark", "fabricspark": "spark", "sqlserver": "tsql", "mariadb": "mysql"}
_REPLACE_BY_KEY = (None, "default", "merge", "delete+insert", "delete_insert", "legacy")
# A statement that removes rows, or a macro or procedure that may hold one.
_MAY_DELETE = re.compile(r"delete|merge|update|truncate|call\s|\{\{[^}]*\(|\{%", re.IGNORECASE)
_HINT = "pass the manifest.json that dbt parse or dbt compile writes"


class _Dependencies(BaseModel):
    nodes: list[str] = []


class _Config(BaseModel):
    post_hook: list[object] | None = Field(default=None, alias="post-hook")
    pre_hook: list[object] | None = Field(default=None, alias="pre-hook")
    materialized: str | None = None
    incremental_strategy: str | None = None
    unique_key: str | list[str] | None = None

    @property
    def merged_by(self) -> tuple[str, ...] | None:
        """None unless the model is incremental, and empty unless it replaces rows by key."""
        if self.materialized != "incremental":
            return None
        if not self.unique_key or self.incremental_strategy not in _REPLACE_BY_KEY:
            return ()
        names = self.unique_key.split(",") if isinstance(self.unique_key, str) else self.unique_key
        return tuple(name.strip(' "`') for name in names)

    @property
    def hook_may_delete(self) -> bool:
        hooks = (*(self.pre_hook or ()), *(self.post_hook or ()))
        return any(_MAY_DELETE.search(str(hook)) for hook in hooks)


class _Metadata(BaseModel):
    dbt_schema_version: str = Field(pattern="manifest")
    adapter_type: str | None = None
    project_name: str | None = None


class DbtNode(BaseModel):
    """A model, snapshot, seed, test or source."""

    unique_id: str
    resource_type: str
    name: str
    package_name: str = ""
    original_file_path: str = ""
    database: str | None = None
    schema_name: str | None = Field(None, alias="schema")
    identifier: str | None = Field(None, validation_alias=AliasChoices("alias", "identifier"))
    source_name: str = ""
    version: str | int | float | None = None
    language: str = "sql"
    raw_code: str = Field("", validation_alias=AliasChoices("raw_code", "raw_sql"))
    compiled_code: str | None = Field(
        None, validation_alias=AliasChoices("compiled_code", "compiled_sql")
    )
    depends_on: _Dependencies = _Dependencies()
    config: _Config = _Config()

    @cached_property
    def relation(self) -> Name:
        return (*filter(None, (self.database, self.schema_name)), self.identifier or self.name)


class Manifest(BaseModel):
    metadata: _Metadata
    nodes: dict[str, DbtNode]
    sources: dict[str, DbtNode] = {}

    @property
    def dialect(self) -> str:
        adapter = self.metadata.adapter_type or ""
        return _ADAPTERS.get(adapter, adapter)

    @cached_property
    def models(self) -> list[DbtNode]:
        return [node for node in self.nodes.values() if node.resource_type in ("model", "snapshot")]

    def parents(self, node: DbtNode) -> list[DbtNode]:
        found = (self.nodes.get(key) or self.sources.get(key) for key in node.depends_on.nodes)
        return [parent for parent in found if parent is not None]

    def locate(self, node: DbtNode, manifest_path: str) -> Location:
        """A manifest names files from the project's folder, and lies in its `target`."""
        folder = PurePosixPath(manifest_path).parent
        root = next(
            (each.parent for each in (folder, *folder.parents) if each.name == "target"), folder
        )
        if self.metadata.project_name not in (None, node.package_name):
            root = root / "dbt_packages" / node.package_name
        line = None if node.resource_type == "source" else 1
        return Location(str(root / node.original_file_path.replace("\\", "/")), line)


def read_manifest(file: SourceFile) -> Manifest:
    try:
        return Manifest.model_validate_json(file.text)
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        cause = f"{'.'.join(map(str, first['loc']))}: {first['msg']}".removeprefix(": ")
        raise InputError.at(file.path, f"this is not a dbt manifest ({cause}); {_HINT}") from None
