"""Prints a report in the format that was asked for."""

import os
from collections.abc import Callable
from functools import cache
from pathlib import Path

from cdclint.cli.console import on_terminal, paint, remark, show
from cdclint.model.errors import InputError
from cdclint.model.location import Location
from cdclint.model.report import Report
from cdclint.model.settings import Workspace
from cdclint.output.github import render_github
from cdclint.output.json_array import render_json
from cdclint.output.markdown import render_markdown
from cdclint.output.sarif import render_sarif
from cdclint.output.summary import notes
from cdclint.output.terminal import render_terminal
from cdclint.output.text import render_text

_RENDERERS: dict[str, Callable[[Report], str]] = {
    "text": render_text,
    "json": render_json,
    "sarif": lambda report: render_sarif(report, _from_checkout),
    "github": lambda report: render_github(report, _from_checkout),
    "markdown": render_markdown,
}
_WITHOUT_NOTES = ("json", "sarif")


def show_report(report: Report, format_name: str, workspace: Workspace) -> None:
    if format_name == "text" and on_terminal():
        show(render_terminal(report, _excerpts(workspace), paint))
    else:
        show(_RENDERERS[format_name](report))
    for note in notes(report) if format_name in _WITHOUT_NOTES else ():
        remark(note)


def _from_checkout(path: str) -> str:
    """GitHub finds a file from the root of its checkout, wherever the step ran."""
    checkout = os.environ.get("GITHUB_WORKSPACE")
    place = Path(path).resolve()
    if checkout and place.is_relative_to(root := Path(checkout).resolve()):
        return place.relative_to(root).as_posix()
    return path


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
