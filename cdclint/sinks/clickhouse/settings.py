"""ClickHouse settings, as a table's SETTINGS or a connector's options give them."""

from collections.abc import Mapping, Sequence

from cdclint.model.mapping import NameMatch
from cdclint.warehouses.clickhouse.releases import Release


def is_on(settings: Mapping[str, str], name: str, default: bool = False) -> bool:
    value = settings.get(name)
    return default if value is None else value.lower() not in ("0", "false")


def name_match(settings: Mapping[str, str], releases: Sequence[Release]) -> NameMatch:
    """How a JSON input format finds a column's key."""
    mode = settings.get("input_format_column_name_matching_mode")
    if mode is not None:
        ignores_case = {mode.lower() != "match_case"}
    else:
        ignores_case = {release >= Release.V26_5 for release in releases}
    if len(ignores_case) > 1:
        return NameMatch.DEPENDS_ON_VERSION
    return NameMatch.TOP_LEVEL_IGNORES_CASE if True in ignores_case else NameMatch.EXACT
