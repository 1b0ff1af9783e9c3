"""`cdclint generate`."""

from textwrap import TextWrapper

from cdclint.cli.arguments import Arguments
from cdclint.cli.console import remark, show
from cdclint.cli.inputs import only_pipeline, open_whole_pipelines
from cdclint.generate import WRITERS, generate
from cdclint.inputs.readers import reader_of
from cdclint.model.errors import InputError
from cdclint.output.printable import one_line
from cdclint.project.options import parse_choice
from cdclint.sinks.registry import DIALECT_ALIASES

_COMMENT = TextWrapper(100, "-- ", "-- ", break_long_words=False, break_on_hyphens=False)


def run(arguments: Arguments) -> int:
    asked = (arguments.last("for") or "").strip().lower()
    if not asked:
        raise InputError(f"name the warehouse: --for {'|'.join(WRITERS)}")
    dialect = parse_choice("for", DIALECT_ALIASES.get(asked, asked), WRITERS, "a warehouse")
    workspace = open_whole_pipelines(arguments)
    if workspace.bundle and not arguments.last("from-scratch"):
        cause = "a bundle lacks parts of the sink's DDL; use the repository, or --from-scratch"
        raise InputError.at(workspace.bundle, cause)
    pipeline = only_pipeline(workspace)
    with reader_of(pipeline, workspace.files) as reader:
        state = reader.source_state() if arguments.last("from-scratch") else reader.state()
    if state.catalog.presumed:
        raise InputError("the DDL needs the source's types; give --migrations or --source-url")
    scripts = generate(state, dialect, arguments.subjects, pipeline.urls.kafka)
    blocks: list[str] = []
    for script in scripts:
        notes = [one_line(" ".join(note.split("\n"))) for note in script.notes]
        comment = [line for note in notes for line in _COMMENT.wrap(note)]
        blocks += filter(None, ["\n".join(comment), *(f"{each};" for each in script.statements)])
        for note in notes:
            remark(note)
    if any(script.statements for script in scripts):
        show("\n\n".join(blocks) + "\n")
    elif all(script.is_whole for script in scripts):
        remark("nothing to do: the sink is up to date")
    return 0 if all(script.is_whole for script in scripts) else 1
