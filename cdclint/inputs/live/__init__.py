"""Reads each part of a pipeline from its running system, or from its files if it has no address."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from cdclint.capture.kinds import source_dialect
from cdclint.inputs.files import FileReader, presumed_catalog
from cdclint.inputs.live.catalogs import read_catalog, with_history
from cdclint.inputs.live.health import read_health
from cdclint.inputs.live.health.inquiry import Inquiry
from cdclint.inputs.live.ownership import by_database
from cdclint.inputs.live.warehouses import read_running_warehouse
from cdclint.inputs.live.worker import Worker
from cdclint.model.catalog import Catalog
from cdclint.model.config import Connectors
from cdclint.model.errors import InputError
from cdclint.model.files import Files
from cdclint.model.health import Health
from cdclint.model.location import Location
from cdclint.model.record import replace
from cdclint.model.settings import Pipeline
from cdclint.model.state import PipelineState
from cdclint.model.unknown import Unknown
from cdclint.model.warehouse import Warehouse
from cdclint.sql.dialects import dialect_named
from cdclint.systems import Systems
from cdclint.systems.address import Addresses
from cdclint.systems.session import STATEMENT_SECONDS


@contextmanager
def open_reader(
    pipeline: Pipeline, files: Files, timeout: float = STATEMENT_SECONDS
) -> Iterator["LiveReader"]:
    with Systems(Addresses.of(pipeline), timeout) as systems:
        yield LiveReader(pipeline, files, systems)


class LiveReader(FileReader):
    """Each system is read once, however often its part is asked for."""

    def __init__(self, pipeline: Pipeline, files: Files, systems: Systems) -> None:
        super().__init__(pipeline, files)
        self.systems = systems
        self._addresses = systems.addresses

    def declared_state(self) -> PipelineState:
        """What the files say. A part that has no files is the very record that `state` holds."""
        connectors, running = self._declared_connectors, self.connectors()
        connectors = replace(
            running,
            sources=connectors.sources or running.sources,
            sinks=connectors.sinks or running.sinks,
        )
        catalog = self._declared_catalog or self._catalog
        return self._with_sinks(PipelineState(catalog, connectors), self.declared_warehouses())

    def declared_warehouses(self) -> tuple[Warehouse, ...]:
        declared = {each.dialect: each for each in self._declared_warehouses}
        return self._with_models(tuple(declared.get(e.dialect, e) for e in self.warehouses()))

    def health(self, state: PipelineState) -> Health:
        """What the systems say of their own condition."""
        health = read_health(Inquiry(state, self.systems), self.pipeline, self._files)
        return replace(health, absent_connectors=self._worker.absent) if health.worker else health

    def connectors(self) -> Connectors:
        return self._connectors

    def catalog(self, connectors: Connectors) -> Catalog:
        return replace(self._catalog, unknowns=(*self._catalog.unknowns, *self._unchecked()))

    def warehouses(self) -> tuple[Warehouse, ...]:
        return self._warehouses

    def _unchecked(self) -> Iterator[Unknown]:
        found = self.connectors()
        for each in () if self._declared_connectors.sources else found.others:
            reason = (
                f"Nothing shows that the connector {each.name} reads this source database,"
                " so its topics are not checked."
            )
            fix = "give it a run or a [[pipeline]] with its --source-url"
            yield Unknown(each.location, reason, fix)
        if not (found.sources or found.others):
            at = next((each.at() for each in self._addresses if each), Location(""))
            reason = "No connector was given, so no topic is checked."
            yield Unknown(at, reason, "give --connect-url or --connector")

    def _no_tables(self) -> Unknown:
        if not self._addresses.source:
            return super()._no_tables()
        reason = "This user sees no table there, so no topic or column is checked."
        return Unknown(self._addresses.source.at(), reason, "check the database and the grants")

    @cached_property
    def _declared_connectors(self) -> Connectors:
        return super().connectors()

    @cached_property
    def _worker(self) -> Worker:
        return Worker(self.systems, self._declared_connectors, self.pipeline.variables)

    @cached_property
    def _connectors(self) -> Connectors:
        if not self._addresses.connect:
            return self._declared_connectors
        found = self._worker.connectors()
        if self._declared_connectors.sources:
            return found
        source = self.systems.source if self._addresses.source else None
        ours, others = by_database(found.sources, source, self.pipeline.migrations)
        return replace(found, sources=ours, others=(*others, *found.others))

    @cached_property
    def _declared_catalog(self) -> Catalog | None:
        pipeline, source = self.pipeline, self._addresses.source
        if pipeline.migrations is None:
            return None
        sources = self._declared_connectors.sources or self.connectors().sources
        if source is None:
            return self._replay(pipeline.migrations, sources)
        dialect = pipeline.migrations.dialect or source.system
        migrations = replace(pipeline.migrations, dialect=dialect)
        qualifies = dialect_named(source.system).schemas_are_databases
        return self._replay(migrations, sources, (qualifies and source.database) or None)

    @cached_property
    def _catalog(self) -> Catalog:
        sources = self.connectors().sources
        if not self._addresses.source:
            return self._declared_catalog or presumed_catalog(sources)
        session = self.systems.source
        for connector in sources:
            if (dialect := source_dialect(connector)) not in (None, session.dialect):
                cause = f"this connector reads {dialect}, but {session.address} is not {dialect}"
                raise InputError.at(connector.location, cause)
        # A MySQL connector reads the whole server, whichever database the address names.
        only = session.address.database
        running = read_catalog(session, [only] if only and not sources else [])
        declared = self._declared_catalog
        return with_history(running, declared, session.address.at()) if declared else running

    @cached_property
    def _declared_warehouses(self) -> tuple[Warehouse, ...]:
        address = self._addresses.warehouse
        return self._read_warehouses(address.system if address else None)

    @cached_property
    def _warehouses(self) -> tuple[Warehouse, ...]:
        if not self._addresses.warehouse:
            return self._declared_warehouses
        session = self.systems.warehouse
        by_dialect = {each.dialect: each for each in self._declared_warehouses}
        declared = by_dialect.get(session.dialect)
        running = read_running_warehouse(session, declared, self.connectors().sinks)
        return tuple((by_dialect | {session.dialect: running}).values())
