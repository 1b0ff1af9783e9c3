"""The hooks for changing which assets a table feeds, and how the added nodes look."""

from collections.abc import Iterable, Sequence

import dagster as dg

from cdclint import Node, WarehouseTable


class CdcLintTranslator:
    """Subclass this and pass an instance to `with_cdc_contracts`."""

    def get_asset_key(self, table: WarehouseTable) -> dg.AssetKey | None:
        """The one asset that a stored table feeds, or None for those that are named after it."""
        return None

    def get_fed_assets(
        self, table: WarehouseTable, specs: Sequence[dg.AssetSpec]
    ) -> Iterable[dg.AssetKey] | None:
        """Which of `specs` any table, queue, view or model feeds. None is as above."""
        key = self.get_asset_key(table) if table.kind == "table" else None
        return None if key is None else [key]

    def get_asset_spec(self, node: Node, default: dg.AssetSpec) -> dg.AssetSpec:
        """The spec of a source table, topic or sink table that is added to the graph."""
        return default
