"""Hangs the user's assets below the added nodes, wherever that cannot change when they run.

An added node is never materialized, so a condition that saw it would wait for ever.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import dagster as dg

from cdclint_dagster import private_api
from cdclint_dagster.feeds import Assets, Feeds
from cdclint_dagster.lineage import SINK_GROUP, UpstreamSpecs
from cdclint_dagster.matching import reach
from cdclint_dagster.retries import asks_once, retrying

_STUB_MARK = "dagster/auto_created_stub_asset"


class Links:
    def __init__(self, lineage: UpstreamSpecs, feeds: Feeds, defs: dg.Definitions) -> None:
        self._lineage, self._assets, self._guarded = lineage, feeds.assets, feeds.guarded
        self._defaults = private_api.default_conditions(defs)
        self._watched = _watched(feeds.assets, defs, self._defaults)

    def stubs(self) -> list[dg.AssetSpec]:
        """Specs for the sink tables that are only named as dependencies, such as dbt's sources."""
        specs = [self._assets[key].spec for key in self._lineage.parents]
        return [self._linked(_defined(spec)) for spec in specs if _STUB_MARK in spec.metadata]

    def applied_to(self, definition: Any) -> Any:
        if isinstance(definition, dg.AssetSpec):
            return self._linked(definition)
        if isinstance(definition, dg.AssetsDefinition):
            specs = list(definition.specs)
            linked = [self._retried(self._linked(spec)) for spec in specs]
            if any(new is not old for new, old in zip(linked, specs, strict=True)):
                return private_api.rebuilt(definition, specs=linked)
        return definition

    def _retried(self, spec: dg.AssetSpec) -> dg.AssetSpec:
        if spec.key not in self._guarded or not asks_once(spec):
            return spec
        return spec.replace_attributes(automation_condition=retrying(spec.automation_condition))

    def _linked(self, spec: dg.AssetSpec) -> dg.AssetSpec:
        added = self._lineage.parents.get(spec.key, set()) - {dep.asset_key for dep in spec.deps}
        if not added:
            return spec
        if not self._assets[spec.key].materializable and spec.key in self._lineage.looks:
            spec = _dressed(spec, self._lineage.looks[spec.key])
        # A code version makes the data version a function of the dependencies.
        if spec.key in self._watched or spec.code_version:
            return spec
        selection = dg.AssetSelection.assets(*sorted(added))
        condition = spec.automation_condition
        if condition is not None and hasattr(condition, "ignore"):
            condition = condition.ignore(selection)
        deciding = self._defaults if condition is None else [condition]
        if any(private_api.looks_at_deps(each, selection) for each in deciding):
            return spec
        linked = spec.merge_attributes(deps=sorted(added))
        return linked.replace_attributes(automation_condition=condition)


def _watched(assets: Assets, defs: dg.Definitions, defaults: Sequence[Any]) -> set[dg.AssetKey]:
    """The assets at or above one whose condition, or whose check's, may see any ancestor."""
    if any(map(private_api.looks_past_parents, defaults)):
        return set(assets)
    conditions = [(key, asset.spec.automation_condition) for key, asset in assets.items()]
    conditions += [(check.asset_key, check.automation_condition) for check in _check_specs(defs)]
    watching = [
        key
        for key, condition in conditions
        if condition is not None and private_api.looks_past_parents(condition)
    ]
    return set(reach(watching, lambda key: assets[key].parents))


def _check_specs(defs: dg.Definitions) -> Iterable[dg.AssetCheckSpec]:
    for definition in [*(defs.assets or ()), *(defs.asset_checks or ())]:
        if isinstance(definition, dg.AssetsDefinition):
            yield from definition.check_specs


def _defined(stub: dg.AssetSpec) -> dg.AssetSpec:
    metadata = {name: value for name, value in stub.metadata.items() if name != _STUB_MARK}
    return dg.AssetSpec(stub.key, group_name=SINK_GROUP, metadata=metadata)


def _dressed(spec: dg.AssetSpec, node: dg.AssetSpec) -> dg.AssetSpec:
    """Give an external asset whatever it lacks of its table's kind, description and columns."""
    return spec.replace_attributes(
        description=spec.description or node.description,
        kinds=spec.kinds or node.kinds,
        metadata={**node.metadata, **spec.metadata},
    )
