"""`cdclint check`."""

from cdclint.adoption.baseline import lint_past_baseline
from cdclint.cli.arguments import Arguments
from cdclint.cli.console import remark, show
from cdclint.cli.inputs import open_whole_pipelines
from cdclint.output.json_array import render_json
from cdclint.output.summary import notes
from cdclint.output.text import render_text


def run(arguments: Arguments) -> int:
    as_json = arguments.format == "json"
    report = lint_past_baseline(open_whole_pipelines(arguments))
    show(render_json(report) if as_json else render_text(report))
    for note in notes(report) if as_json else ():
        remark(note)
    return 1 if report.failed else 0
