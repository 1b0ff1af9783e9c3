"""Faults of a real Postgres server, read as a user with no privilege but to log in."""

import json

import pytest

from tests.health.pipeline import ORDERS, POSTGRES, TABLES, USERS, commands, impacted, repair
from tests.support.postgres import postgres_server


@pytest.fixture(scope="module")
def server():
    with postgres_server() as running, running.connect() as connection:
        connection.execute("CREATE ROLE watcher LOGIN")
        yield running


@pytest.fixture
def sql(server, name, pipeline, worker):
    """A database that is ready to be captured, by a connector that has yet to start."""
    server.create_database(name)
    with server.connect(name) as connection:
        connection.execute(
            f"""{TABLES} CREATE ROLE {name} LOGIN REPLICATION;
            GRANT SELECT ON orders, users TO {name};
            CREATE PUBLICATION dbz_publication FOR TABLE orders, users"""
        )
        own = dict.fromkeys(("database.dbname", "database.user", "slot.name"), name)
        worker.configs["shop"] = POSTGRES | own
        pipeline.with_warehouse("shop.public")
        url = f"postgresql://watcher@{server.host}:{server.port}/{name}"
        pipeline.arguments |= {"source_url": url, "connect_url": worker.url}
        yield connection.execute
        connection.execute("SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots")


def create_slot(sql, name, plugin="pgoutput"):
    query = "SELECT (lsn - '0/0')::bigint FROM pg_create_logical_replication_slot(%s, %s)"
    return sql(query, [name, plugin]).fetchone()[0]


def commit_offset(worker, prefix="shop", **offset):
    worker.offsets["shop"] = {"offsets": [{"partition": {"server": prefix}, "offset": offset}]}


def test_a_connector_that_has_yet_to_create_its_slot_is_healthy(sql, pipeline):
    assert pipeline.findings() == []
    assert pipeline.notes("slot") == []


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ("ALTER ROLE {0} NOREPLICATION", "lacks REPLICATION"),
        ("ALTER ROLE {0} NOLOGIN", "lacks LOGIN"),
        (
            "REVOKE CONNECT ON DATABASE {0} FROM PUBLIC; GRANT ALL ON DATABASE {0} TO watcher",
            "CONN",
        ),
        ("REVOKE USAGE ON SCHEMA public FROM PUBLIC", "cannot read public.orders and public.users"),
        ("DROP PUBLICATION dbz_publication", "is no superuser"),
    ],
)
def test_the_printed_statement_gives_the_role_what_it_lacks(sql, name, pipeline, fault, said):
    sql(fault.format(name))
    finding = pipeline.only("source-not-ready", "error")
    assert said in finding.message
    assert impacted(finding) == ORDERS | USERS
    repair(finding, sql)
    assert pipeline.findings() == []


def test_a_missing_grant_affects_that_table_alone(sql, name, pipeline, worker):
    sql(f"REVOKE SELECT ON users FROM {name}")
    finding = pipeline.only("source-not-ready", "error")
    assert (finding.table, impacted(finding)) == ("public.users", USERS)
    for option in ({"snapshot.mode": "no_data"}, {"table.exclude.list": "public.users"}):
        config = worker.configs["shop"]
        worker.configs["shop"] = config | option
        assert pipeline.findings() == []
        worker.configs["shop"] = config


def test_names_are_quoted_in_a_grant(sql, pipeline, worker):
    sql('''CREATE SCHEMA "user"; CREATE TABLE "user"."a""; DROP %s" (id int PRIMARY KEY);
        CREATE ROLE "Odd ' name" LOGIN REPLICATION''')  # fmt: skip
    worker.configs["shop"]["database.user"] = "Odd ' name"
    repair(pipeline.only("source-not-ready", "error"), sql)
    assert pipeline.findings() == []


def test_a_managed_service_has_roles_in_place_of_attributes(sql, name, pipeline):
    sql(f"ALTER ROLE {name} NOREPLICATION; CREATE ROLE rds_replication ROLE {name}")
    assert pipeline.findings() == []
    sql(f"DROP PUBLICATION dbz_publication; CREATE ROLE cloudsqlsuperuser ROLE {name}")
    assert pipeline.findings() == []


def test_a_missing_role_is_proven_only_where_no_task_runs_as_it(sql, pipeline, worker):
    worker.configs["shop"]["database.user"] = "nobody"
    assert "no such user" in pipeline.only("source-not-ready", "warning").message
    file = pipeline.file("shop.json", json.dumps(worker.configs["shop"]))
    pipeline.only("source-not-ready", "error", connect_url=None, connectors=file)


def test_a_filtered_publication_needs_create_and_ownership(sql, name, pipeline, worker):
    worker.configs["shop"]["publication.autocreate.mode"] = "filtered"
    assert pipeline.findings() == []
    sql("ALTER PUBLICATION dbz_publication DROP TABLE users")
    finding = pipeline.only("source-not-ready", "error")
    assert "cannot add public.users" in finding.message
    repair(finding, sql)
    assert pipeline.findings() == []
    sql("DROP PUBLICATION dbz_publication")
    assert "lacks CREATE" in pipeline.only("source-not-ready", "error").message
    sql(f"GRANT CREATE ON DATABASE {name} TO {name}; ALTER TABLE users OWNER TO {name}")
    assert "not own public.orders." in pipeline.only("source-not-ready", "error").message
    sql(f"ALTER TABLE orders OWNER TO {name}")
    assert pipeline.findings() == []


def test_a_slot_of_another_kind_cannot_be_read(sql, server, name, pipeline):
    def said():
        (finding,) = (each for each in pipeline.findings() if each.severity == "error")
        sql("SELECT pg_drop_replication_slot(%s)", [name])
        return finding.message

    create_slot(sql, name, "test_decoding")
    assert "decodes with test_decoding" in said()
    sql("SELECT pg_create_physical_replication_slot(%s)", [name])
    assert "is physical" in said()
    with server.connect() as other:
        create_slot(other.execute, name)
    assert "belongs to the database postgres" in said()


def test_no_slot_is_free(sql, name, pipeline):
    sql(
        """SELECT pg_create_physical_replication_slot('other' || n)
        FROM generate_series(1, current_setting('max_replication_slots')::int) n"""
    )
    assert "max_replication_slots are in use" in pipeline.only("source-not-ready", "error").message
    sql("SELECT pg_drop_replication_slot('other1')")
    create_slot(sql, name)
    pipeline.only("log-retention", "warning")


def test_wal_level_and_senders(pipeline, worker):
    worker.configs["shop"] = POSTGRES
    for option, said in (("wal_level=replica", "wal_level"), ("max_wal_senders=0", "senders")):
        with postgres_server(f"-c {option}") as server, server.connect() as connection:
            pipeline.arguments = {"source_url": server.dsn(), "connect_url": worker.url}
            finding = pipeline.only("source-not-ready", "error")
            assert said in finding.message
            repair(finding, connection.execute)
            worker.configs["shop"] = POSTGRES | {"snapshot.mode": "initial_only"}
            assert pipeline.findings() == []
            worker.configs["shop"] = POSTGRES


def test_an_idle_slot_holds_wal_until_it_is_lost(sql, name, pipeline, worker):
    commit_offset(worker, lsn=create_slot(sql, name))
    finding = pipeline.only("log-retention", "warning")
    assert "is inactive" in finding.message
    assert "max-slot-lag" not in finding.message
    for number in range(5):
        sql("INSERT INTO orders VALUES (%s)", [number])
        sql("SELECT pg_switch_wal()")
    held = pipeline.measured("slot_lag_bytes")
    assert held.keys() == ORDERS | USERS
    assert 60e6 < held["orders"] < 90e6
    finding = pipeline.only("log-retention", "warning", max_slot_lag="16MB")
    assert "max-slot-lag is 16 MB" in finding.message
    try:
        sql("ALTER SYSTEM SET max_slot_wal_keep_size = '16MB'")
        sql("SELECT pg_reload_conf(), pg_sleep(0.5)")
        sql("CHECKPOINT")
    finally:
        sql("ALTER SYSTEM RESET max_slot_wal_keep_size")
        sql("SELECT pg_reload_conf()")
    finding = pipeline.only("log-position-lost", "error")
    assert impacted(finding) == ORDERS | USERS
    assert finding.file.endswith(f"/{name}")
    assert "new snapshot is needed" in finding.fix
    assert f"SELECT pg_drop_replication_slot('{name}');" in commands(finding)
    assert pipeline.measured("slot_lag_bytes") == {}


def test_a_slot_is_gone_only_if_the_connector_has_read_from_it(sql, pipeline, worker):
    commit_offset(worker, lsn=1000)
    assert "is gone" in pipeline.only("log-position-lost", "error").message
    commit_offset(worker, lsn=1000, snapshot="INITIAL", snapshot_completed=False)
    assert pipeline.findings() == []
    commit_offset(worker, "earlier_prefix", lsn=1000)
    assert pipeline.findings() == []


def test_without_offsets_a_missing_slot_is_gone_only_under_a_running_task(sql, pipeline, worker):
    worker.offsets["shop"] = None
    pipeline.only("log-position-lost", "error")
    assert "Kafka 3.5" in pipeline.notes("The offset of shop")[0].fix
    alone = {
        "connect_url": None,
        "connectors": pipeline.file("c.json", json.dumps(worker.configs["shop"])),
    }
    assert pipeline.findings(**alone) == []
    assert len(pipeline.notes("There is no slot", **alone)) == 1


def test_a_slot_that_was_created_again_begins_past_the_offset(sql, name, pipeline, worker):
    commit_offset(worker, lsn=create_slot(sql, name))
    sql("SELECT pg_drop_replication_slot(%s)", [name])
    sql("INSERT INTO orders VALUES (1)")
    create_slot(sql, name)
    assert "log-position-lost" in {each.rule for each in pipeline.findings()}
    worker.configs["shop"]["offset.mismatch.strategy"] = "trust_slot"
    pipeline.only("log-retention", "warning")


def test_a_slot_that_was_advanced_may_have_skipped_changes(sql, server, name, pipeline, worker):
    commit_offset(worker, lsn=create_slot(sql, name))
    with server.connect(name) as writer, writer.transaction():  # It holds restart_lsn back.
        writer.execute("INSERT INTO users VALUES (1)")
        sql("INSERT INTO orders VALUES (1)")
        sql("SELECT pg_replication_slot_advance(%s, pg_current_wal_lsn())", [name])
    found = {each.rule: each.severity for each in pipeline.findings()}
    assert found["log-position-lost"] == "warning"
    worker.version = "3.0.8.Final"
    pipeline.only("log-retention", "warning")


def test_more_tables_take_no_more_queries(sql, pipeline):
    few = pipeline.queries()
    sql(";".join(f"CREATE TABLE t{n} (id int PRIMARY KEY)" for n in range(20)))
    assert pipeline.queries() == few > 0


def test_what_the_user_cannot_see_is_one_note_with_the_grant(sql, name, pipeline, worker):
    commit_offset(worker, lsn=1000)
    sql("REVOKE SELECT ON pg_replication_slots, pg_stat_replication FROM PUBLIC")
    assert pipeline.findings() == []
    (note,) = pipeline.notes("This user cannot read")
    sql(note.fix)
    pipeline.only("log-position-lost", "error")


def test_a_placeholder_hides_the_slot(sql, pipeline, worker):
    commit_offset(worker, lsn=1000)
    worker.configs["shop"]["slot.name"] = "${file:/secrets:slot}"
    assert pipeline.findings() == []
    assert pipeline.notes("slot.name of shop")


def test_a_placeholder_hides_the_captured_tables(sql, name, pipeline, worker):
    sql(f"REVOKE SELECT ON users FROM {name}")
    worker.configs["shop"]["table.include.list"] = "${file:/settings:tables}"
    assert pipeline.findings() == []


def test_the_slot_of_another_shard_is_not_looked_for_here(sql, pipeline, worker):
    own = worker.configs["shop"]
    worker.configs["east"] = own | {"database.dbname": "east", "slot.name": "east"}
    worker.offsets["east"] = {"offsets": [{"partition": {"server": "shop"}, "offset": {"lsn": 9}}]}
    files = [
        pipeline.file(f"{each}.json", json.dumps({"name": each, "config": config}))
        for each, config in worker.configs.items()
    ]
    assert pipeline.findings(connectors=files) == []
    assert pipeline.notes("east may read another database", connectors=files)
