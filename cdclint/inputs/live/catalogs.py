"""A running relational database's catalog, whichever server holds it."""

from collections.abc import Sequence
from importlib import import_module

from cdclint.inputs.live import mysql
from cdclint.model.catalog import Catalog
from cdclint.sql.dialects import dialect_named
from cdclint.systems.session import Session


def read_catalog(session: Session, databases: Sequence[str]) -> Catalog:
    """`databases` limits a session that sees several. With none, it reads them all."""
    if dialect_named(session.dialect).schemas_are_databases:
        return mysql.read_catalog(session, databases)
    catalog: Catalog = import_module(f"{__package__}.{session.dialect}").read_catalog(session)
    return catalog
