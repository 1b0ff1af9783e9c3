"""The rules. Each is a module named as the rule, with a `RULE` and a `check`."""

from collections.abc import Iterator
from importlib import import_module
from typing import Protocol, cast

from cdclint.model.analysis import Analysis
from cdclint.model.finding import Finding
from cdclint.rules import rows_extra, rows_missing, values_differ
from cdclint.rules.rule import Rule

_OF_RUNNING_SYSTEMS = (
    "source_drift",
    "connector_drift",
    "sink_drift",
    "source_not_ready",
    "log_position_lost",
    "log_retention",
    "connector_stopped",
    "consumer_lag",
)
_NAMES = (
    "sink_column_not_captured",
    "sink_table_not_captured",
    "sink_column_unknown",
    "source_column_not_captured",
    "captured_column_missing",
    "captured_table_missing",
    "topic_table_mapping",
    "sink_column_flattened",
    "mv_column_match",
    "schema_before_connector",
    "replica_identity",
    "migration_numbering",
    "ignore_marker",
    "sink_envelope_mismatch",
    "sink_column_type",
    "sink_field_rejected",
    "snapshot_only",
    "connector_invalid",
    "breaking_source_change",
    "deletes_lost",
    "sink_key_mismatch",
    "connector_option_ignored",
    "mask_ineffective",
    "toast_placeholder",
    "null_becomes_default",
    "delivery_unsafe",
    "offsets_not_durable",
    *_OF_RUNNING_SYSTEMS,
    "not_checked",
)


class _RuleModule(Protocol):
    RULE: Rule

    def check(self, analysis: Analysis) -> Iterator[Finding]: ...


_MODULES = tuple(cast(_RuleModule, import_module(f"{__name__}.{name}")) for name in _NAMES)
ROW_RULES = (rows_missing.RULE, rows_extra.RULE, values_differ.RULE)
"""Those of `reconcile`, which judges rows and so has no `check` of an analysis."""
RULES = (*(module.RULE for module in _MODULES), *ROW_RULES)
LIVE_RULES = frozenset(name.replace("_", "-") for name in _OF_RUNNING_SYSTEMS) | {
    rule.name for rule in ROW_RULES
}
"""The names of those that files alone never raise."""


def run_rules(analysis: Analysis) -> list[Finding]:
    return [finding for module in _MODULES for finding in module.check(analysis)]
