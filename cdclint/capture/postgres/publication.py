"""The publication that the connector reads, after `publication.autocreate.mode` is applied."""

import re
from functools import partial

from cdclint.capture.options import SourceOptions
from cdclint.capture.postgres.partitions import Partitions
from cdclint.capture.postgres.routes import MODE, VIA_ROOT, LogRoutes, listed_in
from cdclint.capture.releases import since
from cdclint.capture.source_connector import Selection
from cdclint.model.capture import FaultKind
from cdclint.model.catalog import Catalog, Publication
from cdclint.model.record import replace
from cdclint.model.unknown import Unknown
from cdclint.sql.quoting import quoted, quoted_table

_REWRITES = since(1, 9)
_REWRITES_ONLY_IF_NEEDED = since(3, 3)


def publication_in_force(
    options: SourceOptions, catalog: Catalog, selection: Selection, partitions: Partitions
) -> LogRoutes | None:
    """The routes of the publication that the connector reads, or None if they are not known."""
    routes = partial(LogRoutes, options, selection, partitions)
    name, mode = options.text("publication.name", "dbz_publication"), options.mode(MODE)
    if name is None and mode in ("all_tables", "filtered") and not catalog.publications:
        name = "dbz_publication"
    if name is None or mode is None:
        return None
    if name != name.lower() and name.isascii():
        problem = f"publication.name is {name}, and Postgres reads that as {name.lower()}."
        options.refuse("publication.name", problem, "give the publication a lower-case name")
    declared = catalog.publications.get(name) or catalog.publications.get(name.lower())
    if declared is None:
        made = _made_at_start(options, catalog, selection, name, mode)
        return routes(made, by_connector=True, follows_lists=mode == "filtered") if made else None
    if declared.incomplete is not None:
        options.note(declared.incomplete)
        return None
    if mode != "filtered" or not _REWRITES.covers(options.release):
        return routes(declared)
    if declared.all_tables:
        problem = f"{MODE} is filtered, and {declared.location} makes {name} FOR ALL TABLES."
        options.refuse(MODE, problem, f"set {MODE} to disabled, or list the publication's tables")
        return routes(declared)
    kept = _REWRITES_ONLY_IF_NEEDED.covers(options.release) and not selection.undecided
    if kept and _tables_of(declared, catalog, partitions) == selection.captured.keys():
        return routes(declared, follows_lists=True)
    _refuse_unpublishable(options, selection)
    return routes(replace(declared, schemas=(), tables={}), follows_lists=True)


def report_unread_publication(options: SourceOptions, catalog: Catalog) -> None:
    """Reports a publication that goes unused: only `pgoutput`, not the default, reads one."""
    name = options.text("publication.name")
    if name in catalog.publications and options.get("plugin.name") is None:
        message = (
            f"publication.name is ignored: with no plugin.name Debezium uses decoderbufs, which"
            f" does not read {name}."
        )
        fix = "set plugin.name to pgoutput"
        options.report(FaultKind.OPTION_IGNORED, "publication.name", message, fix)


def _made_at_start(
    options: SourceOptions, catalog: Catalog, selection: Selection, name: str, mode: str
) -> Publication | None:
    if mode == "disabled":
        reason = (
            f"{MODE} is disabled, and no migration creates the publication {name}. Debezium does"
            " not start without it, and which tables and columns it has is not checked."
        )
        fix = f"create it in a migration: CREATE PUBLICATION {quoted(name)} FOR TABLE ..."
        options.note(Unknown(options.where(MODE), reason, fix))
        return None
    if not re.fullmatch(r"[^\W\d][\w$]*", name):
        problem = (
            f"No migration creates the publication {name}, and Debezium cannot: it writes the"
            " name without quotes."
        )
        fix = "use only lower-case letters, digits and _ in publication.name"
        options.refuse("publication.name", problem, fix, proven=False)
    via_root = options.mode(VIA_ROOT)
    if via_root is None:
        return None
    if mode == "filtered":
        _refuse_unpublishable(options, selection)
        if not (selection.captured or selection.undecided or catalog.may_have_other_tables):
            problem = f"{MODE} is filtered, and the table lists leave no table to publish."
            options.refuse(MODE, problem, "correct the lists")
    where = options.where(MODE)
    return Publication(name, where, mode == "all_tables", via_partition_root=via_root == "true")


def _refuse_unpublishable(options: SourceOptions, selection: Selection) -> None:
    for name, table in selection.captured.items():
        if table.unlogged:
            problem = f"{MODE} is filtered, and Postgres cannot publish the unlogged table {name}."
            alter = f"ALTER TABLE {quoted_table(table)} SET LOGGED"
            options.refuse(MODE, problem, f"stop capturing it, or add a migration: {alter}")


def _tables_of(publication: Publication, catalog: Catalog, partitions: Partitions) -> set[str]:
    """The publication's tables, as `pg_publication_tables` lists them."""
    names = set()
    for table in catalog.tables.values():
        listed = listed_in(publication, partitions.lineage(table))
        if listed and publication.via_partition_root:
            names.add(listed[-1].qualified_name)
        elif listed and not table.partitioned and not table.unlogged:
            names.add(table.qualified_name)
    return names
