"""`cdclint topics`."""

from cdclint.cli.arguments import Arguments
from cdclint.cli.console import remark_unknowns, show
from cdclint.cli.inputs import open_inputs
from cdclint.engine.analysis import predict
from cdclint.inputs.readers import reader_of
from cdclint.model.capture import Capture
from cdclint.output.topics import refusal, topics_json, topics_text
from cdclint.project.workspace import require_connectors


def run(arguments: Arguments) -> int:
    render = topics_json if arguments.format == "json" else topics_text
    workspace = open_inputs(arguments)
    require_connectors(workspace)
    captures: list[Capture] = []
    for pipeline in workspace.settings.pipelines:
        with reader_of(pipeline, workspace.files) as reader:
            captures += predict(reader.source_state())
    show(render(captures))
    unknowns = [unknown for capture in captures for unknown in capture.unknowns]
    sent = (each for capture in captures for each in capture.streams if not each.excluded)
    gaps = ((each.table.incomplete, each.unmodelled, each.topic_unknown) for each in sent)
    remark_unknowns([*unknowns, *(unknown for each in gaps for unknown in each)])
    return 1 if refusal(captures) else 0
