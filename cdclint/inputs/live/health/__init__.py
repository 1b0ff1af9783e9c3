"""Reads the condition of each running system. What a user may not see becomes an `Unknown`."""

from collections.abc import Sequence
from dataclasses import replace

from cdclint.inputs.live.health import clickhouse, connect, kafka, mysql, postgres
from cdclint.inputs.live.health.passwords import Passwords
from cdclint.model.config import Connector
from cdclint.model.files import Files
from cdclint.model.health import Health, SourceProgress
from cdclint.model.settings import Pipeline
from cdclint.model.state import PipelineState
from cdclint.model.unknown import Unknown
from cdclint.systems import Systems

_SOURCES = {"postgres": postgres.read, "mysql": mysql.read}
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
    sources = [SourceProgress(each) for each in connectors.sources]
    if addresses.connect:
        # Where files name the connectors, the worker's other ones are someone else's.
        others = () if pipeline.connectors else connectors.others
        ours = (*connectors.sources, *connectors.sinks, *others)
        statuses = connect.read_statuses(systems.connect, ours, passwords, notes)
        health = replace(health, worker=addresses.connect.at(), statuses=statuses)
        if addresses.source:
            sources = connect.read_progress(systems.connect, connectors.sources, statuses, notes)
    if addresses.source and addresses.source.system in _SOURCES:
        read_source = _SOURCES[addresses.source.system]
        health = read_source(health, systems.source, sources, state.catalog, notes)
    if addresses.warehouse and addresses.warehouse.system in _WAREHOUSES:
        read_warehouse = _WAREHOUSES[addresses.warehouse.system]
        health = read_warehouse(health, systems.warehouse, state.warehouses, passwords, notes)
    if addresses.kafka:
        properties = files.read(pipeline.kafka_properties) if pipeline.kafka_properties else None
        client = systems.kafka(kafka.client_properties(properties, pipeline.variables))
        health = kafka.read(health, client, state, notes)
    return replace(health, unknowns=tuple(notes))
