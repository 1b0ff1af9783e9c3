"""`cdclint schema`."""

from functools import partial

from cdclint.cli.arguments import Arguments
from cdclint.cli.console import remark_unknowns, show
from cdclint.cli.inputs import only_pipeline, open_inputs
from cdclint.output.catalog import catalog_json, catalog_text
from cdclint.project.workspace import require_migrations
from cdclint.sources import read_catalog
from cdclint.sources.layouts import read_history


def run(arguments: Arguments) -> int:
    render = catalog_json if arguments.format == "json" else catalog_text
    workspace = open_inputs(arguments)
    pipeline = only_pipeline(workspace)
    if pipeline.connectors or pipeline.urls:
        from cdclint.inputs.readers import reader_of

        with reader_of(pipeline, workspace.files) as reader:
            catalog = reader.catalog(reader.connectors())
    else:  # Without the connectors' modules, which take longer to import than this takes to run.
        schema, variables = pipeline.default_schema, pipeline.variables
        catalog = read_catalog(
            partial(read_history, workspace.files), require_migrations(pipeline), schema, variables
        )
    show(render(catalog))
    remark_unknowns(catalog.unknowns)
    return 0
