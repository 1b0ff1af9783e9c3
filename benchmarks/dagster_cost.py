"""Measures what the contracts add to a code location of 500 assets."""

import multiprocessing
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any
from unittest import mock

from benchmarks.generate import generate

ASSETS = 500
TABLES = 50


@dataclass(frozen=True)
class DagsterCost:
    bare_load_seconds: float
    gated_load_seconds: float
    steps: int
    """Those that a run of every asset gains."""
    lints: int
    """In a process that loads the definitions, runs every check, then runs an asset."""


def measure(rounds: int) -> DagsterCost:
    """Medians of CPU time, each load in a new process that has already imported Dagster."""
    spawn = multiprocessing.get_context("spawn")
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, spawn, max_tasks_per_child=1) as pool,
    ):
        generate(Path(folder), TABLES)
        loads = [
            [pool.submit(_load_seconds, folder, gated).result() for gated in (False, True)]
            for _ in range(rounds)
        ]
        bare, gated = map(median, zip(*loads, strict=True))
        return DagsterCost(bare, gated, *pool.submit(_counts, folder).result())


def _load(folder: str, gated: bool) -> Any:
    """Every asset reads a sink table, so every asset is gated."""
    import dagster as dg

    assets = [
        dg.asset(name=f"asset_{n}", deps=[f"table_{n % TABLES}"])(lambda: None)
        for n in range(ASSETS)
    ]
    defs = dg.Definitions(assets)
    if gated:
        from cdclint_dagster import CdcLintResource, with_cdc_contracts

        cdc = CdcLintResource(
            project_dir=folder, migrations="migrations", connector="connector.json", sinks=["sink"]
        )
        defs = with_cdc_contracts(defs, cdc)
    defs.get_repository_def().load_all_definitions()
    return defs


def _load_seconds(folder: str, gated: bool) -> float:
    import dagster  # noqa: F401

    started = time.process_time()
    _load(folder, gated)
    return time.process_time() - started


def _counts(folder: str) -> tuple[int, int]:
    import dagster as dg

    from cdclint import Project

    quiet = {"loggers": {"console": {"config": {"log_level": "ERROR"}}}}
    with mock.patch.object(Project, "lint", autospec=True, side_effect=Project.lint) as lint:
        defs = _load(folder, gated=True)
        defs.resolve_job_def("cdclint_checks").execute_in_process(quiet)
        everything = defs.resolve_implicit_global_asset_job_def()
        everything.execute_in_process(quiet, asset_selection=[dg.AssetKey("asset_0")])
    return len(everything.nodes) - ASSETS, lint.call_count
