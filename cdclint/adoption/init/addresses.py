"""Tries the addresses that `init` is given, and spells them for a settings file."""

from dataclasses import fields

from cdclint.inputs.live import open_reader
from cdclint.model.catalog import Catalog
from cdclint.model.config import Connectors
from cdclint.model.files import Files
from cdclint.model.record import record
from cdclint.model.settings import Pipeline, Urls


@record
class Reached:
    urls: Urls
    """Without their passwords."""
    catalog: Catalog | None
    password_variables: tuple[str, ...]
    """The environment variables that must hold those passwords."""


def reach(urls: Urls, files: Files) -> Reached:
    with open_reader(Pipeline(None, (), urls=urls), files) as reader:
        systems = reader.systems
        if urls.connect:
            systems.connect.get("connectors")
        if urls.warehouse:
            systems.warehouse.value("SELECT 1")
    sources_only = Pipeline(None, (), urls=Urls(source=urls.source))
    with open_reader(sources_only, files) as reader:
        catalog = reader.catalog(Connectors(())) if urls.source else None
    addresses = [getattr(systems.addresses, part.name) for part in fields(Urls)]
    return Reached(
        Urls(*(each and each.without_password() for each in addresses)),
        catalog,
        tuple(each.password_variable for each in addresses if each and each.password),
    )
