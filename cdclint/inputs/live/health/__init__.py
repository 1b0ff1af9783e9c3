"""Reads the condition of each running system. What a user may not see becomes an `Unknown`."""

from collections.abc import Sequence
from dataclasses import replace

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
from cdclint.inputs.live.health.passwords import Passwords
from cdclint.inputs.live.ownership import by_database
from cdclint.model.config import Connector
from cdclint.model.files import Files
from cdclint.model.health import Health, SourceProgress
from cdclint.model.settings import Pipeline
from cdclint.model.state import PipelineState
from cdclint.model.unknown import Unknown
from cdclint.systems import Systems
from cdclint.systems.session import Session

_SOURCES = {"postgres": postgres.read, "mysql": mysql.read, "sqlserver": sqlserver.read}
_DATABASE = ("database.hostname", "database.port", "database.dbname", "database.names")
_WAREHOUSES = {"clickhouse": clickhouse.read}


def read_health(
    state: PipelineState,
    systems: Systems,
    pipeline: Pipeline,
    files: Files,
    absent: Sequence[Connector],
) -> Health:
    """`absent` are the connectors of the files that the worker lacks."""
    addresses, connectors = systems.addresses, state.connectors
    passwords = Passwords(state, systems)
    notes: list[Unknown] = []
    health = Health(pipeline.limits, connectors.debezium_version, absent_connectors=tuple(absent))
    debezium = tuple(filter(is_debezium, connectors.sources))
    readers = _on_the_source(debezium, systems.source, notes) if addresses.source else ()
    sources = [SourceProgress(each) for each in readers]
    if addresses.connect:
        # Where files name the connectors, the worker's other ones are someone else's.
        others = () if pipeline.connectors else connectors.others
        ours = (*connectors.sources, *connectors.sinks, *others)
        statuses = connect.read_statuses(systems.connect, ours, passwords, notes)
        health = replace(health, worker=addresses.connect.at(), statuses=statuses)
        database = addresses.source.database if addresses.source else ""
        sources = connect.read_progress(systems.connect, readers, database, statuses, notes)
    if addresses.source and addresses.source.system in _SOURCES:
        read_source = _SOURCES[addresses.source.system]
        sources += conduit.slot_readers(connectors.sources, notes)
        health = read_source(health, systems.source, sources, state.catalog, notes)
    if addresses.warehouse and addresses.warehouse.system in _WAREHOUSES:
        read_warehouse = _WAREHOUSES[addresses.warehouse.system]
        health = read_warehouse(health, systems.warehouse, state.warehouses, passwords, notes)
    if addresses.kafka:
        properties = files.read(pipeline.kafka_properties) if pipeline.kafka_properties else None
        client = systems.kafka(kafka.client_properties(properties, pipeline.variables))
        health = kafka.read(health, client, state, notes)
    return replace(health, unknowns=tuple(notes))


def _on_the_source(
    sources: tuple[Connector, ...], session: Session, notes: list[Unknown]
) -> tuple[Connector, ...]:
    """Connectors that share migrations may each read a shard, with its own slot and log."""
    if len({tuple(map(each.text, _DATABASE)) for each in sources}) < 2:
        return sources
    ours, others = by_database(sources, session, None)
    for each in others:
        reason = f"{each.name} may read another database, so its log and grants are not checked."
        notes.append(Unknown(each.location, reason, "give it a [[pipeline]] with its source-url"))
    return ours
