"""What Debezium requires of a Postgres server and of its role."""

from collections.abc import Iterable, Iterator

from cdclint.model import advice
from cdclint.model.analysis import Analysis
from cdclint.model.catalog import Publication, Table
from cdclint.model.health import PostgresSource, Role
from cdclint.model.wording import listing
from cdclint.rules.connect_commands import steps
from cdclint.rules.source_not_ready.requirements import Unmet, captured, no_user, unreadable

_MODE = "publication.autocreate.mode"


def unmet(analysis: Analysis, source: PostgresSource) -> Iterator[Unmet]:
    progress, role, user = source.progress, source.role, source.sql.get(source.user)
    if progress.streams:
        yield from _server(source)
        yield from _slot(source)
    if role is None:
        if source.user:
            yield no_user(source, source.user, f"CREATE ROLE {user} LOGIN REPLICATION;")
        return
    who = f"{source.user}, the user of {source.connector.name},"
    yield from _login(who, source, role)
    read = captured(analysis, source, in_snapshot=True)
    tables = [each for each in read if each.qualified_name in role.unreadable]
    schemas = sorted(role.unusable_schemas & {each.schema for each in tables})
    grants = [f"GRANT USAGE ON SCHEMA {source.sql[each]} TO {user};" for each in schemas]
    grants.append(f"GRANT SELECT ON {_sql(source, tables)} TO {user};")
    streaming = bool(progress.offset and source.slot and source.slot.active)
    yield from unreadable(who, tables, grants, streaming)
    if progress.streams and progress.connector.text("plugin.name").lower() == "pgoutput":
        yield from _publication(analysis, source, role)


def _server(source: PostgresSource) -> Iterator[Unmet]:
    name = source.connector.name
    if source.wal_level != "logical":
        fix = steps("set it, and restart Postgres", "ALTER SYSTEM SET wal_level = logical;")
        if source.rds:
            fix = "set rds.logical_replication to 1 in the parameter group, and reboot"
        message = f"wal_level is {source.wal_level}, and {name} needs logical."
        yield Unmet(message, fix, loses_changes=True)
    elif source.slot_name and source.slot is None and not source.standby:
        for setting, most in source.exhausted.items():
            statement = f"ALTER SYSTEM SET {setting} = {most + 5};"
            message = f"All {most} of {setting} are in use, so {name} cannot create its slot."
            yield Unmet(message, steps("free one, or raise it and restart Postgres", statement))


def _slot(source: PostgresSource) -> Iterator[Unmet]:
    slot, connector = source.slot, source.connector
    if slot is None:
        return
    plugin = connector.text("plugin.name", "decoderbufs").lower()
    subject = f"The slot {source.slot_name}"
    fix = f"give {connector.name} another {advice.SLOT_NAME}"
    if slot.database != source.database:
        kind = f"belongs to the database {slot.database}" if slot.database else "is physical"
        message = f"{subject} {kind}, so {connector.name} cannot read {source.database} from it."
        yield Unmet(message, fix, loses_changes=True)
    elif not plugin.startswith(slot.plugin) and "${" not in plugin:  # As wal2json_rds does.
        message = f"{subject} decodes with {slot.plugin}, and {connector.name} with {plugin}."
        proven = "plugin.name" in connector.options  # Vendors' builds have other defaults.
        yield Unmet(message, advice.OR_THE_PLUGIN + fix, proven, loses_changes=True)


def _login(who: str, source: PostgresSource, role: Role) -> Iterator[Unmet]:
    user = source.sql[source.user]
    replicate = f"ALTER ROLE {user} REPLICATION;"
    if source.rds:
        replicate = f"GRANT rds_replication TO {user};"
    connect = f"GRANT CONNECT ON DATABASE {source.sql[source.database]} TO {user};"
    needs = {
        "LOGIN": (role.can_log_in, f"ALTER ROLE {user} LOGIN;"),
        "CONNECT": (role.can_connect, connect),
        "REPLICATION": (role.replicates or not source.progress.streams, replicate),
    }
    if lacking := {name: statement for name, (held, statement) in needs.items() if not held}:
        yield Unmet(f"{who} lacks {listing(lacking)}.", steps("grant it", *lacking.values()))


def _publication(analysis: Analysis, source: PostgresSource, role: Role) -> Iterator[Unmet]:
    connector = source.connector
    name = connector.text("publication.name", "dbz_publication")
    mode = connector.text(_MODE, "all_tables").lower()
    if not name.isidentifier() or name != name.lower():  # Hidden, or refused by another rule.
        return
    tables = captured(analysis, source)
    unowned = listing(each.qualified_name for each in tables if each.qualified_name in role.unowned)
    disable = f", and set {_MODE} to disabled" if mode == "filtered" else ""
    publication = analysis.catalog.publications.get(name)
    if publication is None:
        if obstacle := _obstacle(mode, source.user, role, unowned):
            listed = tables and mode != "all_tables"
            scope = f"TABLE {_sql(source, tables)}" if listed else "ALL TABLES"
            message = f"The publication {name} does not exist, and {connector.name} cannot"
            fix = steps(f"create it{disable}", f'CREATE PUBLICATION "{name}" FOR {scope};')
            yield Unmet(f"{message} create it: {obstacle}.", fix)
    elif mode == "filtered" and not role.superuser:
        new = [each for each in tables if _lacks(publication, each)]
        if new and (unowned or name in role.unowned_publications):
            message = (
                f"{connector.name} cannot add {listing(each.qualified_name for each in new)} to the"
                f" publication {name}: {source.user} does not own {unowned or 'that'}."
            )
            alter = f'ALTER PUBLICATION "{name}" ADD TABLE {_sql(source, new)};'
            yield Unmet(message, steps(f"add what it lacks{disable}", alter))


def _obstacle(mode: str, user: str, role: Role, unowned: str) -> str:
    """What keeps Debezium from creating its publication."""
    if mode == "disabled":
        return f"{_MODE} is disabled"
    if role.superuser:
        return ""
    if mode == "all_tables":
        return f"{user} is no superuser"
    if mode in ("filtered", "no_tables") and not role.can_create:
        return f"{user} lacks CREATE on the database"
    return f"{user} does not own {unowned}" if mode == "filtered" and unowned else ""


def _lacks(publication: Publication, table: Table) -> bool:
    """A child table may be published through its parent."""
    implied = publication.all_tables or publication.schemas or table.partition_of or table.inherits
    return not implied and table.qualified_name not in publication.tables


def _sql(source: PostgresSource, tables: Iterable[Table]) -> str:
    return ", ".join(f"{source.sql[each.schema]}.{source.sql[each.name]}" for each in tables)
