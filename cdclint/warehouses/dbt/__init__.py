"""Adds the dbt models that lie downstream of a warehouse's tables to it, as queries."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from sqlglot.dialects import DIALECT_MODULE_NAMES

from cdclint.model.errors import InputError
from cdclint.model.files import Files
from cdclint.model.location import Location
from cdclint.model.record import replace
from cdclint.model.unknown import Unknown
from cdclint.model.warehouse import TableKind, Warehouse
from cdclint.sql.dialect import Dialect
from cdclint.sql.dialects import dialect_named
from cdclint.warehouses.dbt.manifest import DbtNode, Manifest, read_manifest
from cdclint.warehouses.dbt.selects import EPHEMERAL, ModelSelect, code_start, select_of
from cdclint.warehouses.dbt.sources import Match, match_sources
from cdclint.warehouses.dbt.templates import stand_in
from cdclint.warehouses.ddl.builders import QueryBuilder
from cdclint.warehouses.ddl.warehouse_builder import WarehouseBuilder
from cdclint.warehouses.lineage.graph import Graph
from cdclint.warehouses.queries.names import Name, lowered
from cdclint.warehouses.queries.ordering import postorder
from cdclint.warehouses.queries.parsing import Parsed
from cdclint.warehouses.registry import READERS

_AFTER_A_DOT = re.compile(r"\.[\"`]?(\w+)")


def add_models(
    warehouses: Sequence[Warehouse], files: Files, path: str, creates_tables: bool = False
) -> list[Warehouse]:
    """Each warehouse, with the models that read it.

    With `creates_tables`, a connector may load a dbt source that no DDL declares, so such a source
    becomes a table of the warehouse that dbt runs on.
    """
    manifest = read_manifest(files.read(path))
    if not warehouses and manifest.dialect not in READERS:
        cause = f"no known sink loads {manifest.dialect!r}"
        raise InputError.at(path, f"{cause}; pass the DDL of the sink tables with --sink")
    warehouses = warehouses or [Warehouse(manifest.dialect, ())]
    matches = [match_sources(manifest.sources.values(), each) for each in warehouses]
    home = max(
        range(len(warehouses)),
        key=lambda index: (warehouses[index].dialect == manifest.dialect, len(matches[index])),
    )
    warehouse = warehouses[home]
    project = _Project(manifest, files, path, warehouse, creates_tables or not warehouse.tables)
    linked = project.linked(matches[home])
    if len(plausible := _plausible(matches[home], linked)) < len(matches[home]):
        linked = project.linked(plausible)
    if len(linked.queries) == len(warehouse.queries):
        reason = "No dbt model reads a sink table, so none is checked."
        fix = "name the sink tables as sources in dbt, or pass their DDL with --sink"
        unknown = Unknown(Location(path), reason, fix)
        linked = replace(linked, unknowns=(*linked.unknowns, unknown))
    return [linked if each is warehouse else each for each in warehouses]


def _plausible(matches: Mapping[str, Match], linked: Warehouse) -> dict[str, Match]:
    """A namesake in another schema is not the sink table if models read other columns from it."""
    graph = Graph(linked)
    return {
        key: match
        for key, match in matches.items()
        if not (match.loose and graph.undeclared_columns(graph.tables[".".join(match.table)]))
    }


@dataclass
class _Project:
    manifest: Manifest
    files: Files
    path: str
    warehouse: Warehouse
    adopts_sources: bool
    _selects: dict[str, ModelSelect] = field(default_factory=dict, init=False)

    @cached_property
    def _dialect(self) -> Dialect:
        if self.manifest.dialect in DIALECT_MODULE_NAMES:
            return dialect_named(self.manifest.dialect)
        dialect = dialect_named(self.warehouse.dialect)
        return dialect.engines[0][0] if dialect.engines else dialect

    def linked(self, matches: Mapping[str, Match]) -> Warehouse:
        builder = WarehouseBuilder.of(self.warehouse)
        tables = {key: match.table for key, match in matches.items()}
        children: dict[str, list[str]] = defaultdict(list)
        for model in self.manifest.models:
            for parent in model.depends_on.nodes:
                children[parent].append(model.unique_id)
        for key, source in self.manifest.sources.items():
            if self.adopts_sources and key not in tables and key in children:
                tables[key] = self._adopt(builder, source)
        spelt = {model.unique_id: self._spelt_out(builder, model) for model in self.manifest.models}
        starts = [*tables, *(key for key, names in spelt.items() if names)]
        below = set(postorder(starts, lambda key: children.get(key, ())))
        models = [model for model in self.manifest.models if model.unique_id in below]
        for model in models:
            tables[model.unique_id] = self._declare(builder, model)
        for model in models:
            builder.add_query(self._query(model, tables, spelt[model.unique_id]))
        return builder.warehouse()

    def _select(self, model: DbtNode) -> ModelSelect:
        if model.unique_id not in self._selects:
            at = code_start(model, self.manifest.locate(model, self.path), self.files)
            parents = self.manifest.parents(model)
            self._selects[model.unique_id] = select_of(model, parents, at, self._dialect)
        return self._selects[model.unique_id]

    def _adopt(self, builder: WarehouseBuilder, source: DbtNode) -> Name:
        name = tuple(builder.dialect.fold(part, "." in part) for part in source.relation)
        at = self.manifest.locate(source, self.path)
        reason = (
            f"No DDL was given for the dbt source {source.source_name}.{source.name}, so only the"
            " columns that models name are checked, and not their types."
        )
        if name not in builder.tables:
            builder.new_table(name, at).incomplete = Unknown(at, reason, sink_table=".".join(name))
        return name

    def _declare(self, builder: WarehouseBuilder, model: DbtNode) -> Name:
        name = model.relation
        if name in builder.tables:
            # An ephemeral model is never built, so it may share a name with a table.
            name = (*name[:-1], f"{name[-1]} ({model.unique_id})")
        at = self.manifest.locate(model, self.path)
        table = builder.new_table(name, at, TableKind.MODEL)
        table.deleted_from = "a hook" if model.config.hook_may_delete else ""
        return name

    def _spelt_out(self, builder: WarehouseBuilder, model: DbtNode) -> dict[Name, Name]:
        """The sink tables that a model names itself, without `source`."""
        if self._bare_names.isdisjoint(_AFTER_A_DOT.findall(model.raw_code.lower())):
            return {}
        query = self._select(model).query
        named = (name for name, _ in query.tables()) if isinstance(query, Parsed) else ()
        dbts = {lowered(each.relation) for each in (model, *self.manifest.parents(model))}
        found = (
            (name, builder.find(name)) for name in named if name[1:] and lowered(name) not in dbts
        )
        return {
            lowered(name): table.name
            for name, table in found
            if table is not None and not name[0].lower().startswith("__parent_")
        }

    @cached_property
    def _bare_names(self) -> set[str]:
        return {table.bare_name.lower() for table in self.warehouse.tables}

    def _query(
        self, model: DbtNode, tables: Mapping[str, Name], spelt: dict[Name, Name]
    ) -> QueryBuilder:
        known = dict(spelt)
        for number, parent in enumerate(self.manifest.parents(model)):
            if (table := tables.get(parent.unique_id)) is not None:
                relation = parent.relation
                pasted = [(EPHEMERAL + name,) for name in (parent.name, relation[-1])]
                for name in (relation, relation[-2:], stand_in(number, parent), *pasted):
                    known[lowered(name)] = table
        name, select = tables[model.unique_id], self._select(model)
        at = self.manifest.locate(model, self.path)
        query = QueryBuilder(name, at, name, select.query, tables=known, gap=select.gap)
        query.unique_key = model.config.merged_by
        return query
