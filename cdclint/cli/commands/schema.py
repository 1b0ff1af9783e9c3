"""`cdclint schema`."""

from cdclint.cli.arguments import Arguments
from cdclint.cli.console import remark_unknowns, show
from cdclint.cli.inputs import only_pipeline, open_inputs
from cdclint.output.catalog import catalog_json, catalog_text
from cdclint.sources import read_catalog


def run(arguments: Arguments) -> int:
    render = catalog_json if arguments.format == "json" else catalog_text
    workspace = open_inputs(arguments)
    pipeline = only_pipeline(workspace)
    if pipeline.connectors:
        from cdclint.engine.source import read_source_catalog

        catalog = read_source_catalog(pipeline, workspace.files)
    else:
        schema, variables = pipeline.default_schema, pipeline.variables
        catalog = read_catalog(workspace.files, pipeline.migrations, schema, variables)
    show(render(catalog))
    remark_unknowns(catalog.unknowns)
    return 0
