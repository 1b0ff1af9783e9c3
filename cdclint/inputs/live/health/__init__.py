"""Reads the condition of each running system. What a user may not see becomes an `Unknown`."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from cdclint.capture.kinds import is_debezium
from cdclint.inputs.live.health import (
    clickhouse,
    conduit,
    connect,
    kafka,
    mysql,
    postgres,
    sqlserver,
)
from cdclint.inputs.live.health.inquiry import Inquiry
from cdclint.inputs.live.ownership import by_database
from cdclint.model.config import Connector
from cdclint.model.files import Files
from cdclint.model.health import Health, RunningSource, SourceProgress
from cdclint.model.record import replace
from cdclint.model.settings import Pipeline

_SourceReader = Callable[[Inquiry, Sequence[SourceProgress]], Iterable[RunningSource]]
_SOURCES: Mapping[str, _SourceReader] = {
    "postgres": postgres.read,
    "mysql": mysql.read,
    "sqlserver": sqlserver.read,
}
_WAREHOUSES = {"clickhouse": clickhouse.read}
_DATABASE = ("database.hostname", "database.port", "database.dbname", "database.names")


def read_health(inquiry: Inquiry, pipeline: Pipeline, files: Files) -> Health:
    systems, connectors = inquiry.systems, inquiry.state.connectors
    addresses, health = systems.addresses, Health(pipeline.limits, connectors.debezium_version)
    readers = _on_the_source(inquiry) if addresses.source else ()
    sources = [SourceProgress(each) for each in readers]
    if addresses.connect:
        # Where files name the connectors, the worker's other ones are someone else's.
        others = () if pipeline.connectors else connectors.others
        statuses = connect.read_statuses(inquiry, (*connectors.sources, *connectors.sinks, *others))
        health = replace(health, worker=addresses.connect.at(), statuses=statuses)
        running = {each.connector.id for each in statuses if each.running}
        sources = [
            SourceProgress(each, connect.read_offset(inquiry, each), each.id in running)
            for each in readers
        ]
    if addresses.source:
        sources += conduit.slot_readers(inquiry)
        health = replace(health, sources=tuple(_SOURCES[addresses.source.system](inquiry, sources)))
    if addresses.warehouse and (read_consumers := _WAREHOUSES.get(addresses.warehouse.system)):
        health = replace(health, failing_consumers=tuple(read_consumers(inquiry)))
    if addresses.kafka:
        client = systems.kafka(kafka.client_properties(pipeline, files))
        health = replace(health, lags=tuple(kafka.read_lags(inquiry, client)))
        health = replace(health, history_topics=tuple(kafka.read_histories(inquiry, client)))
    return replace(health, unknowns=tuple(inquiry.notes))


def _on_the_source(inquiry: Inquiry) -> tuple[Connector, ...]:
    """Connectors that share migrations may each read a shard, with its own slot and log."""
    sources = tuple(filter(is_debezium, inquiry.state.connectors.sources))
    if len({tuple(map(each.text, _DATABASE)) for each in sources}) < 2:
        return sources
    ours, others = by_database(sources, inquiry.systems.source, None)
    for each in others:
        reason = f"{each.name} may read another database, so its log and grants are not checked."
        inquiry.note(each.location, reason, "give it a [[pipeline]] with its source-url")
    return ours
