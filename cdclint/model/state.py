"""A pipeline as the engine takes it, whether it was read from files or built some other way."""

from dataclasses import field

from cdclint.model.catalog import Catalog
from cdclint.model.config import Connector, Connectors
from cdclint.model.health import Health
from cdclint.model.location import Location
from cdclint.model.record import record
from cdclint.model.settings import Consumer
from cdclint.model.warehouse import Warehouse


@record
class Marker:
    """A `cdclint:ignore` comment."""

    location: Location
    covers: Location
    rules: tuple[str, ...]
    reason: str
    unknown_rules: tuple[str, ...] = ()
    follows: frozenset[tuple[str, ...]] = frozenset()
    """The `Finding.identity` of what it accepts in the files, and so in a running system too."""

    @property
    def valid(self) -> bool:
        return bool(self.rules and self.reason and not self.unknown_rules)


@record
class PipelineState:
    catalog: Catalog
    connectors: Connectors
    warehouses: tuple[Warehouse, ...] = ()
    consumers: tuple[Consumer, ...] = ()
    markers: tuple[Marker, ...] = ()
    health: Health = field(default_factory=Health)
    external_topics: tuple[str, ...] = ()


@record
class BaseState:
    """A pipeline's source database and source connectors at the base commit."""

    commit: str
    catalog: Catalog
    sources: tuple[Connector, ...]
