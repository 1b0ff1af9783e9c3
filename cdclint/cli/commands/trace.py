"""`cdclint trace`."""

from cdclint.adoption.trace import trace
from cdclint.cli.arguments import Arguments
from cdclint.cli.console import paint, show
from cdclint.cli.inputs import open_whole_pipelines
from cdclint.model.errors import InputError
from cdclint.output.trace import render_trace


def run(arguments: Arguments) -> int:
    if not arguments.subject:
        raise InputError("name a source or sink column, as in: cdclint trace public.orders.total")
    show(render_trace(trace(open_whole_pipelines(arguments), arguments.subject), paint))
    return 0
