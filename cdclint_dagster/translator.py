"""The hooks for changing which assets a table feeds, and how the added nodes look."""

from collections.abc import Iterable, Sequence

import dagster as dg

from cdclint import Node, WarehouseTable


class CdcLintTranslator:
    """Subclass this and pass an instance to `with_cdc_contracts`."""

    def get_fed_assets(
        self, table: WarehouseTable, default: Sequence[dg.AssetKey]
    ) -> Iterable[dg.AssetKey]:
        """The assets that a table feeds. `default` holds those that are named after it."""
        return default

    def get_asset_spec(self, node: Node, default: dg.AssetSpec) -> dg.AssetSpec:
        """The spec of a source table, topic or sink table that is added to the graph."""
        return default
