"""A Postgres server's WAL settings and slots, and the privileges of each connector's role."""

from collections.abc import Iterator, Sequence

from cdclint.inputs.live.health.inquiry import Inquiry
from cdclint.model.health import PostgresSource, Role, Slot, SourceProgress
from cdclint.systems.session import Row

_SERVER = """
    SELECT current_database(), current_setting('wal_level'),
        current_setting('rds.logical_replication', true) IS NOT NULL, pg_is_in_recovery(),
        current_setting('max_replication_slots')::int, current_setting('max_wal_senders')::int"""
# Later releases add columns, which the row's JSON lets one query ask for on all of them.
_SLOTS = """
    SELECT slot_name, coalesce(plugin, ''), coalesce(database, ''), active,
        coalesce(j ->> 'wal_status', ''),
        coalesce(j ->> 'invalidation_reason',
            CASE WHEN j ->> 'conflicting' = 'true' THEN 'conflict with recovery' END, ''),
        coalesce(restart_lsn - '0/0', 0)::bigint, coalesce(confirmed_flush_lsn - '0/0', 0)::bigint,
        greatest(CASE WHEN pg_is_in_recovery() THEN pg_last_wal_replay_lsn()
            ELSE pg_current_wal_lsn() END - restart_lsn, 0)::bigint
    FROM pg_catalog.pg_replication_slots s, to_jsonb(s) j"""
_SENDERS = "SELECT count(*) FROM pg_catalog.pg_stat_replication"
_QUOTED = "SELECT name, quote_ident(name) FROM unnest(%s::text[]) name"
_ROLES = """
    WITH tables AS (
        SELECT c.oid, relowner, relnamespace, nspname || '.' || relname AS name
        FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace
        WHERE relkind IN ('r', 'p') AND nspname !~ '^(pg_|information_schema$)')
    SELECT rolname, rolcanlogin,
        has_database_privilege(r.oid, current_database(), 'CONNECT'),
        has_database_privilege(r.oid, current_database(), 'CREATE'),
        rolsuper OR rolreplication OR groups && '{rds_replication,rds_superuser,rdsrepladmin,
            cloudsqlreplica,alloydbreplica}',
        rolsuper OR groups && '{rds_superuser,cloudsqlsuperuser,alloydbsuperuser,azure_pg_admin,
            neon_superuser,supabase_privileged_role}',
        ARRAY(SELECT name FROM tables t
            WHERE NOT has_schema_privilege(r.oid, relnamespace, 'USAGE')
                OR NOT has_any_column_privilege(r.oid, t.oid, 'SELECT')),
        ARRAY(SELECT nspname::text FROM pg_catalog.pg_namespace n
            WHERE NOT has_schema_privilege(r.oid, n.oid, 'USAGE')),
        ARRAY(SELECT name FROM tables
            WHERE NOT pg_has_role(r.oid, relowner, 'USAGE')),
        ARRAY(SELECT pubname::text FROM pg_catalog.pg_publication
            WHERE NOT pg_has_role(r.oid, pubowner, 'USAGE'))
    FROM pg_catalog.pg_roles r, LATERAL (
        SELECT array_agg(g.rolname::text) AS groups FROM pg_catalog.pg_roles g
        WHERE pg_has_role(r.oid, g.oid, 'MEMBER')) g
    WHERE rolname = ANY(%s)"""


def read(inquiry: Inquiry, sources: Sequence[SourceProgress]) -> Iterator[PostgresSource]:
    session, tables = inquiry.systems.source, inquiry.state.catalog.tables.values()
    ((database, wal_level, rds, standby, max_slots, max_senders),) = session.rows(_SERVER)
    users = [inquiry.stated(each.connector, "database.user") for each in sources]
    views = {
        "pg_replication_slots": session.rows_if_allowed(_SLOTS),
        "pg_stat_replication": session.rows_if_allowed(_SENDERS),
        "pg_roles": session.rows_if_allowed(_ROLES, [users]),
    }
    if hidden := ", ".join(name for name, rows in views.items() if rows is None):
        reason = f"This user cannot read {hidden}, so what that shows is not checked."
        reader = session.value("SELECT quote_ident(current_user)")
        inquiry.note(session.address.at(), reason, f"GRANT SELECT ON {hidden} TO {reader};")
    slot_rows, senders, role_rows = views.values()
    slots = {row[0]: Slot(*row[1:]) for row in slot_rows or ()}
    roles = {row[0]: _role(row[1:]) for row in role_rows or ()}
    names = {name for each in tables for name in (each.schema, each.name)}
    sql = {row[0]: row[1] for row in session.rows(_QUOTED, [[database, *users, *names]])}
    use = {
        "max_replication_slots": (len(slots), max_slots),
        "max_wal_senders": (senders[0][0] if senders else 0, max_senders),
    }
    exhausted = {name: most for name, (used, most) in use.items() if used >= most}
    for progress, user in zip(sources, users, strict=True):
        checked = progress.streams and slot_rows is not None
        name = inquiry.stated(progress.connector, "slot.name", "debezium") if checked else ""
        source = PostgresSource(
            progress=progress,
            location=session.address.at(),
            database=database,
            wal_level=wal_level,
            rds=rds,
            standby=standby,
            exhausted=exhausted,
            slot_name=name,
            slot=slots.get(name),
            user="" if role_rows is None else user,
            sql=sql,
            role=roles.get(user),
        )
        if name and not source.slot:
            _note_absence(inquiry, source)
        yield source


def _role(row: Row) -> Role:
    values: Row = [frozenset(each) if isinstance(each, list) else each for each in row]
    return Role(*values)


def _note_absence(inquiry: Inquiry, source: PostgresSource) -> None:
    """Where nothing tells why the slot is not there."""
    progress, name = source.progress, source.slot_name
    if source.standby:
        reason = f"This server is a standby and has no slot {name}, so the slot is not checked."
        inquiry.note(source.location, reason, "point --source-url at the slot's server")
    elif progress.offset is None and not progress.running:
        reason = (
            f"There is no slot {name}. Only the offset of {progress.connector.name} would tell"
            " whether it is gone or not created yet."
        )
        fix = "give --connect-url, of Kafka 3.5 or later, once the connector is deployed"
        inquiry.note(source.location, reason, "" if progress.connector.embedded else fix)
