"""Decides, from the sink DDL alone, which assets each table feeds and so which are gated."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass

import dagster as dg

from cdclint_dagster.matching import WarehouseTables, no_such, reach
from cdclint_dagster.private_api import Asset
from cdclint_dagster.translator import CdcLintTranslator

_Key = str | Sequence[str] | dg.AssetKey
Overrides = Mapping[str, Sequence[_Key]]
Assets = Mapping[dg.AssetKey, Asset]


@dataclass(frozen=True, slots=True)
class Feeds:
    named: Mapping[str, Sequence[dg.AssetKey]]
    """For each table, the assets that are named after it."""
    fed: Mapping[str, Sequence[dg.AssetKey]]
    """The same after overrides. An asset here may be external."""
    gated: Mapping[dg.AssetKey, set[str]]
    """For each asset to gate, the tables whose findings concern it."""
    unfed: Sequence[str]
    """The sink tables that protect no asset, and that no override accounts for."""
    guarded: Set[dg.AssetKey]
    """The gated assets, and those below them, which have no check but may have to wait."""
    assets: Assets

    def above(self, keys: Iterable[dg.AssetKey]) -> set[dg.AssetKey]:
        """The gated assets at or above these."""
        return self.gated.keys() & reach(keys, lambda key: self.assets[key].parents)

    def below(self, keys: Iterable[dg.AssetKey]) -> set[dg.AssetKey]:
        return _at_or_below(keys, self.assets)

    @property
    def idleness(self) -> str:
        """What to tell a user whose definitions gate nothing."""
        tables = f" ({', '.join(self.unfed)})" if self.unfed else ""
        return (
            "cdclint gates no asset, so a broken contract would block nothing. Name an asset, or "
            f"one of its deps, after a sink table{tables}, or map them with "
            'feeds={"table": ["asset"]}.'
        )


def plan_feeds(
    tables: WarehouseTables,
    assets: Assets,
    overrides: Overrides,
    translator: CdcLintTranslator,
    only: Container[dg.AssetKey] | None,
) -> Feeds:
    named: dict[str, list[dg.AssetKey]] = {name: [] for name in tables.by_name}
    for key, asset in assets.items():
        for name in tables.behind(key, asset.spec.metadata):
            named[name].append(key)
    stated = {table: keys for name, keys in overrides.items() for table in tables.spelt(name)}
    specs = [asset.spec for asset in assets.values()]
    fed = {}
    for name, table in tables.by_name.items():
        chosen = stated[name] if name in stated else translator.get_fed_assets(table, specs)
        fed[name] = named[name] if chosen is None else _known(chosen, assets)
    gated = _gated(tables, assets, fed)
    gated = {key: names for key, names in gated.items() if only is None or key in only}
    covered = {name for names in gated.values() for name in names}
    below = (key for key in _at_or_below(gated, assets) if only is None or key in only)
    guarded = {key for key in below if assets[key].materializable}
    return Feeds(named, fed, gated, _unfed(tables, covered | stated.keys()), guarded, assets)


def _at_or_below(keys: Iterable[dg.AssetKey], assets: Assets) -> set[dg.AssetKey]:
    return set(reach(keys, lambda key: assets[key].children))


def _known(keys: Iterable[_Key], assets: Assets) -> list[dg.AssetKey]:
    keys = [keys] if isinstance(keys, str | dg.AssetKey) else keys
    paths = (key.split("/") if isinstance(key, str) else key for key in keys)
    found = list(map(dg.AssetKey.from_coercible, paths))
    for key in found:
        if key not in assets:
            raise no_such("asset", key.to_user_string(), (each.to_user_string() for each in assets))
    return found


def _gated(
    tables: WarehouseTables, assets: Assets, fed: Mapping[str, Sequence[dg.AssetKey]]
) -> dict[dg.AssetKey, set[str]]:
    def below_external(key: dg.AssetKey) -> Iterable[dg.AssetKey]:
        return () if assets[key].materializable else assets[key].children

    def in_same_step(key: dg.AssetKey) -> Iterable[dg.AssetKey]:
        """Dagster holds back only other steps, and a dbt model may be a view that is never run."""
        asset = assets[key]
        return [child for child in asset.children if assets[child].definition is asset.definition]

    feeders: dict[dg.AssetKey, set[str]] = defaultdict(set)
    for name, keys in fed.items():
        nearest = [key for key in reach(keys, below_external) if assets[key].materializable]
        # A finding already names each model that it reaches.
        is_model = tables.by_name[name].kind == "model"
        for key in nearest if is_model else reach(nearest, in_same_step):
            feeders[key].add(name)
    return {key: tables.with_stores(_last(tables, feeders[key])) for key in sorted(feeders)}


def _last(tables: WarehouseTables, names: set[str]) -> set[str]:
    """Leave out what a model reads: its own findings say which of those columns matter."""
    models = {name for name in names if tables.by_name[name].kind == "model"}
    return names - (set(reach(models, tables.filled_from)) - models)


def _unfed(tables: WarehouseTables, covered: set[str]) -> list[str]:
    protected = set(reach(covered, tables.filled_from))
    landing = [name for name in tables.landing if name not in protected]
    stores = [name for name in tables.with_stores(landing) if name not in protected]
    return sorted(name for name in stores if not tables.forwards_to(name))
