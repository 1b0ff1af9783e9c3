"""A pipeline's connector files, read and sorted by role."""

from collections.abc import Iterator, Sequence

from cdclint.capture.kinds import source_dialect
from cdclint.connect.config import read_connectors, read_worker
from cdclint.connect.config.altinity import with_its_sink
from cdclint.connect.roles import is_source
from cdclint.model.config import Connector, ConnectorId, Connectors
from cdclint.model.errors import InputError
from cdclint.model.files import Files
from cdclint.model.record import replace
from cdclint.model.settings import Pipeline
from cdclint.model.unknown import Unknown


def read_pipeline_connectors(pipeline: Pipeline, files: Files) -> Connectors:
    """One file may hold both roles, as Strimzi manifests often do."""
    found = [
        *_with_roles(pipeline.connectors, True, pipeline, files),
        *_with_roles(pipeline.sink_connectors, False, pipeline, files),
    ]
    distinct = {each.id: (each, source) for each, source in found}.values()
    file = files.read(pipeline.worker) if pipeline.worker else None
    worker = read_worker(file, pipeline.variables, files, pipeline.env_files) if file else None
    sources = [_overridden(connector, worker) for connector, source in distinct if source]
    notes = unmodelled_sources(sources)
    return Connectors(
        tuple(each for each in sources if each.id not in notes),
        tuple(connector for connector, source in distinct if not source),
        worker,
        pipeline.debezium_version,
        tuple(each for each in sources if each.id in notes),
        notes,
    )


def _overridden(source: Connector, worker: Connector | None) -> Connector:
    """Debezium Server prefers its container's variables to its properties file."""
    container = source.container_with(worker)
    if container is None or not source.embedded or source.is_conduit:
        return source
    # Variables that name a class of their own may be another server's.
    own = container.environment.get("connector.class")
    if own and own.value != source.class_name:
        return source
    return replace(source, options={**source.options, **container.environment})


def unmodelled_sources(sources: Sequence[Connector]) -> dict[ConnectorId, Unknown]:
    """Raises InputError where that is all of them, since nothing is then left to check."""
    notes: dict[ConnectorId, Unknown] = {}
    for each in sources:
        try:
            source_dialect(each)
        except InputError:
            if len(notes) == len(sources) - 1:
                raise
            reason = (
                f"The source connector {each.name} has the class {each.class_name}, which cdclint"
                " does not model. Its topics count as produced, and what they carry is not checked."
            )
            notes[each.id] = Unknown(each.location, reason)
    return notes


def _with_roles(
    paths: Sequence[str], as_source: bool, pipeline: Pipeline, files: Files
) -> Iterator[tuple[Connector, bool]]:
    for path in paths:
        file = files.read(path)
        declared = read_connectors(file, pipeline.variables, files, pipeline.env_files)
        connectors = [part for each in declared for part in with_its_sink(each)]
        roles = [as_source if (role := is_source(each)) is None else role for each in connectors]
        if as_source not in roles:
            kind, option = ("sink", "--sink-connector") if as_source else ("source", "--connector")
            raise InputError.at(file.path, f"this is a {kind} connector; pass it with {option}")
        yield from zip(connectors, roles, strict=True)
