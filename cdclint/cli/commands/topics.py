"""`cdclint topics`."""

from cdclint.cli.arguments import Arguments
from cdclint.cli.console import remark_unknowns, show
from cdclint.cli.inputs import open_inputs
from cdclint.engine.analysis import predict
from cdclint.inputs.files import FileReader
from cdclint.output.topics import refusal, topics_json, topics_text
from cdclint.project.workspace import require_connectors


def run(arguments: Arguments) -> int:
    render = topics_json if arguments.format == "json" else topics_text
    workspace = open_inputs(arguments)
    require_connectors(workspace)
    captures = [
        capture
        for pipeline in workspace.settings.pipelines
        for capture in predict(FileReader(pipeline, workspace.files).source_state())
    ]
    show(render(captures))
    unknowns = [unknown for capture in captures for unknown in capture.unknowns]
    sent = (each for capture in captures for each in capture.streams if not each.excluded)
    gaps = ((each.table.incomplete, each.unmodelled, each.topic_unknown) for each in sent)
    remark_unknowns([*unknowns, *(unknown for each in gaps for unknown in each)])
    return 1 if refusal(captures) else 0
