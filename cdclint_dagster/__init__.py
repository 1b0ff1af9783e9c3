"""Dagster asset checks that stop a warehouse asset from materializing on a broken CDC contract."""

from cdclint_dagster.component import CdcLintComponent
from cdclint_dagster.definitions import with_cdc_contracts
from cdclint_dagster.resource import CdcLintResource
from cdclint_dagster.translator import CdcLintTranslator

__all__ = ["CdcLintComponent", "CdcLintResource", "CdcLintTranslator", "with_cdc_contracts"]
