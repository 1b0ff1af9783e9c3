"""The options that the resource and the component share."""

from typing import Any

import dagster as dg
from pydantic import Field


def _address(description: str) -> Any:
    secret = {"dagster__is_secret": True}
    return Field(None, description=description, repr=False, json_schema_extra={**secret})


class CdcLintOptions(dg.Config):
    """The options that the resource and the component share."""

    migrations: str | None = Field(None, description="The source's migrations: [dialect:]PATH.")
    connector: str | None = Field(None, description="The Debezium connector's config file.")
    connectors: list[str] = Field([], description="Further Debezium connectors.")
    sinks: list[str] = Field([], description="The warehouse's DDL: [dialect:]PATH each.")
    sink_connectors: list[str] = Field([], description="The sink connectors' config files.")
    worker: str | None = Field(None, description="The Connect worker's properties file.")
    dbt: str | None = Field(None, description="A dbt manifest, whose models count as reads.")
    default_schema: str | None = Field(None, description="The schema of unqualified tables.")
    debezium_version: str | None = Field(None, description="Such as 3.6.")
    clickhouse_version: str | None = Field(None, description="Such as 26.11.")
    variables: dict[str, str] = Field({}, description="Values for ${NAME} in the files.")
    env_files: list[str] = Field([], description="Files of NAME=VALUE lines, for ${NAME}.")
    base: str | None = Field(None, description="The git ref that the diff rules compare with.")
    baseline: str | None = Field(None, description="A file of accepted findings.")
    disable: list[str] = Field([], description="Rules to turn off.")
    fail_on: str | None = Field(None, description="What blocks: error, warning or info.")
    branch_fail_on: str | None = Field(None, description="fail_on in a branch deployment.")
    block_by_column: bool = Field(
        False, description="Build a model or view that provably reads no broken column."
    )
    source_url: str | None = _address("The source database's address.")
    connect_url: str | None = _address("The root of Kafka Connect's REST API.")
    warehouse_url: str | None = _address("The warehouse's address.")
    kafka_url: str | None = _address("A Kafka broker, as host:port, for consumer lag.")
    kafka_properties: str | None = Field(None, description="A Kafka client's properties file.")
    max_slot_lag: str | None = Field(None, description="The WAL that a slot may hold, such as 1GB.")
    max_outage: str | None = Field(
        None, description="The stop that a log must outlast, such as 3d."
    )
    max_lag: int | None = Field(None, description="The records that a sink may be behind.")
    settle: str | None = Field(None, description="The wait before rows are compared again.")
    block_unreachable: bool = Field(False, description="Block while a system cannot be reached.")
    block_on_rows: bool = Field(False, description="Block while the last cdc_rows check is red.")
    block_downstream: bool = Field(
        False, description="Block all below a blocked asset, even in a run that leaves it out."
    )
