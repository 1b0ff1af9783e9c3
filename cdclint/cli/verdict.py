"""Ends a command that has findings: prints them or accepts them all, and gives the exit code."""

from collections.abc import Callable
from pathlib import Path

from cdclint.cli.arguments import Arguments
from cdclint.cli.console import remark
from cdclint.cli.reporting import show_report
from cdclint.model.errors import InputError
from cdclint.model.record import replace
from cdclint.model.report import Report
from cdclint.model.settings import Workspace
from cdclint.project.baseline import write_baseline

Run = Callable[[Workspace], Report]


def baseline_to_write(arguments: Arguments) -> str | None:
    path = arguments.last("write-baseline")
    if path == "":
        raise InputError("--write-baseline: the path is empty")
    return path


def give_verdict(run: Run, workspace: Workspace, format_name: str, baseline: str | None) -> int:
    report = _accept_all(run, workspace, baseline) if baseline else run(workspace)
    show_report(report, format_name, workspace)
    return 1 if report.failed else 0


def _accept_all(run: Run, workspace: Workspace, path: str) -> Report:
    report = run(replace(workspace, settings=replace(workspace.settings, baseline=None)))
    write_baseline(report.findings, Path(), path)
    in_use = workspace.settings.baseline == path
    use = (
        "" if in_use else f'; use it with --baseline {path}, or baseline = "{path}" in the settings'
    )
    remark(f"wrote {len(report.findings)} finding(s) to {path}{use}")
    return replace(report, findings=(), baselined=len(report.findings))
