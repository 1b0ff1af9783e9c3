"""Prints a report in the format that was asked for."""

from collections.abc import Callable
from functools import cache
from importlib import import_module

from cdclint.cli.console import on_terminal, paint, remark, show
from cdclint.model.errors import InputError
from cdclint.model.location import Location
from cdclint.model.report import Report
from cdclint.model.settings import Workspace
from cdclint.output.summary import notes

_MODULES = {"json": "json_array"}
"""Any other format has its `render` in the module of its own name."""
_WITHOUT_NOTES = ("json", "sarif")


def show_report(report: Report, format_name: str, workspace: Workspace) -> None:
    if format_name == "text" and on_terminal():
        from cdclint.output.terminal import render

        show(render(report, _excerpts(workspace), paint))
    else:
        module = import_module(f"cdclint.output.{_MODULES.get(format_name, format_name)}")
        show(module.render(report))
    for note in notes(report) if format_name in _WITHOUT_NOTES else ():
        remark(note)


def _excerpts(workspace: Workspace) -> Callable[[Location], str]:
    """Only lines of connectors and of SQL are shown, since their secrets can be told."""
    from cdclint.adoption.sql_secrets import scrub_sql
    from cdclint.connect.secrets import redact
    from cdclint.sinks.registry import DEFAULT_DIALECT
    from cdclint.sources.layouts.plan import is_sql

    configs = {path for each in workspace.settings.pipelines for path in each.configs}

    @cache
    def lines(path: str) -> list[str]:
        try:
            if path in configs:
                return redact(workspace.files.read(path)).text.split("\n")
            return workspace.files.read(path).text.split("\n") if is_sql(path) else []
        except InputError:  # A finding may lie in a file that only the base has.
            return []

    def line_at(location: Location) -> str:
        path, number = location.file, None if location.running else location.line
        line = "".join(lines(path)[number - 1 : number]) if number else ""
        return line if path in configs else scrub_sql(line, DEFAULT_DIALECT)

    return line_at
