"""The kinds of capture: Debezium's connectors, and those that are told apart by their class."""

import re
from collections.abc import Mapping
from importlib import import_module
from typing import Protocol, cast

from cdclint.capture import candidates, classes, prediction
from cdclint.model.capture import Capture, VersionRange
from cdclint.model.catalog import Catalog
from cdclint.model.config import Connector, Connectors
from cdclint.model.record import replace
from cdclint.model.version import Version

_MODULES = {
    r"(io\.(confluent|aiven)\.connect\.jdbc\.)?JdbcSource(Connector)?": "cdclint.capture.polling",
    r"Conduit\w*Source": "cdclint.capture.conduit",
}
"""By a pattern for the whole of `connector.class`, the module that is its `CaptureKind`."""


class CaptureKind(Protocol):
    """A module that models a source connector other than Debezium's."""

    FIXES: Mapping[str, str]
    """By a phrase of `model.advice`, what to do instead of any fix that has it."""
    PHRASES: Mapping[str, str]
    """Its own words for the phrases that leave the rest of a fix true."""

    def source_dialect(self, connector: Connector) -> str | None:
        """None if the config does not say. Raises InputError for a database that has none."""

    def default_database(self, connector: Connector) -> str | None:
        """The schema or MySQL database in which unqualified tables lie, if the config says."""

    def capture(
        self, catalog: Catalog, connector: Connector, worker: Connector | None, version: Version
    ) -> Capture:
        """`version` is that of Debezium, whose transforms any connector may use."""


def is_debezium(connector: Connector) -> bool:
    return _kind(connector) is None


def source_dialect(connector: Connector) -> str | None:
    """The dialect of the database that `connector` reads, or None if its config does not say."""
    return (_kind(connector) or classes).source_dialect(connector)


def default_database(connector: Connector) -> str | None:
    return (_kind(connector) or classes).default_database(connector)


def capture(
    catalog: Catalog, connector: Connector, worker: Connector | None, version: Version
) -> Capture:
    """A stream for each table, captured or not, after the connector's transforms."""
    return (_kind(connector) or prediction).capture(catalog, connector, worker, version)


def own_advice(connector: Connector, fix: str) -> str:
    """A fix that was written with Debezium in mind, as it applies to `connector`."""
    if (kind := _kind(connector)) is None:
        return fix
    for phrase, own in kind.PHRASES.items():
        fix = fix.replace(phrase, own)
    return next((own for phrase, own in kind.FIXES.items() if phrase in fix), fix)


def version_ranges(connectors: Connectors, catalog: Catalog) -> tuple[VersionRange, ...]:
    """The ranges of Debezium releases that treat this pipeline differently, the likeliest first."""
    sources = tuple(filter(is_debezium, connectors.sources))
    return candidates.version_ranges(replace(connectors, sources=sources), catalog)


def _kind(connector: Connector) -> CaptureKind | None:
    for pattern, module in _MODULES.items():
        if re.fullmatch(pattern, connector.class_name):
            return cast(CaptureKind, import_module(module))
    return None
