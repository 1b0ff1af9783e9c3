"""A pipeline's connector files, read and sorted by role."""

from collections.abc import Iterator, Sequence

from cdclint.connect.config import read_connectors, read_worker
from cdclint.connect.config.altinity import with_its_sink
from cdclint.connect.roles import is_source
from cdclint.model.config import Connector, Connectors
from cdclint.model.errors import InputError
from cdclint.model.files import Files
from cdclint.model.settings import Pipeline


def read_pipeline_connectors(pipeline: Pipeline, files: Files) -> Connectors:
    """One file may hold both roles, as Strimzi manifests often do."""
    found = [
        *_with_roles(pipeline.connectors, True, pipeline, files),
        *_with_roles(pipeline.sink_connectors, False, pipeline, files),
    ]
    distinct = {each.id: (each, source) for each, source in found}.values()
    worker = pipeline.worker
    return Connectors(
        tuple(connector for connector, source in distinct if source),
        tuple(connector for connector, source in distinct if not source),
        read_worker(files.read(worker), pipeline.variables) if worker else None,
        pipeline.debezium_version,
    )


def _with_roles(
    paths: Sequence[str], as_source: bool, pipeline: Pipeline, files: Files
) -> Iterator[tuple[Connector, bool]]:
    for path in paths:
        file = files.read(path)
        declared = read_connectors(file, pipeline.variables)
        connectors = [part for each in declared for part in with_its_sink(each)]
        roles = [as_source if (role := is_source(each)) is None else role for each in connectors]
        if as_source not in roles:
            kind, option = ("sink", "--sink-connector") if as_source else ("source", "--connector")
            raise InputError.at(file.path, f"this is a {kind} connector; pass it with {option}")
        yield from zip(connectors, roles, strict=True)
