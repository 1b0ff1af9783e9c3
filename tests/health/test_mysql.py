"""Faults of a real MySQL or MariaDB server."""

import pytest

from tests.health.pipeline import MYSQL, ORDERS, TABLES, USERS, impacted, repair
from tests.support.mysql import mysql_server
from tests.support.systems import wait_for

SNAPSHOTS = "RELOAD, REPLICATION SLAVE, REPLICATION CLIENT"


@pytest.fixture(scope="module")
def server():
    with mysql_server() as running:
        yield running


@pytest.fixture
def sql(server, name, pipeline, worker):
    """A database that is ready to be captured, and a user who can only read."""
    server.create_database(name)
    with server.connect(name) as connection, connection.cursor() as cursor:

        def execute(script):
            cursor.execute(script)
            rows = cursor.fetchall()
            while cursor.nextset():
                pass
            return rows

        execute(
            f"""{TABLES} CREATE USER {name}, {name}_watcher;
            GRANT {SNAPSHOTS} ON *.* TO {name}; GRANT SELECT ON {name}.* TO {name};
            GRANT SELECT, REPLICATION CLIENT ON *.* TO {name}_watcher;
            DELETE FROM mysql.user WHERE user = ''; FLUSH PRIVILEGES"""
        )
        worker.configs["shop"] = MYSQL | {"database.user": name, "database.include.list": name}
        pipeline.with_warehouse(f"shop.{name}")
        url = f"mysql://{name}_watcher@{server.host}:{server.port}/{name}"
        pipeline.arguments |= {"source_url": url, "connect_url": worker.url}
        yield execute
        execute(f"DROP DATABASE {name}")


def commit_offset(worker, **offset):
    worker.offsets["shop"] = {"offsets": [{"partition": {"server": "shop"}, "offset": offset}]}


def purge(sql):
    """Leaves one empty binlog file, and gives its name."""
    sql("FLUSH BINARY LOGS")
    last = sql("SHOW BINARY LOGS")[-1][0]

    def purged():  # MariaDB keeps a file until its checkpoint is written.
        sql(f"PURGE BINARY LOGS TO '{last}'")
        return len(sql("SHOW BINARY LOGS")) == 1

    wait_for(purged, "the purge")
    return last


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ("SET GLOBAL binlog_format = 'MIXED'", "binlog_format is MIXED"),
        ("SET GLOBAL binlog_row_image = 'MINIMAL'", "binlog_row_image is MINIMAL"),
        ("SET GLOBAL binlog_row_image = 'NOBLOB'", "binlog_row_image is NOBLOB"),
        ("REVOKE REPLICATION SLAVE ON *.* FROM {0}", "lacks REPLICATION SLAVE"),
        ("REVOKE REPLICATION CLIENT ON *.* FROM {0}", "lacks REPLICATION CLIENT"),
        ("REVOKE RELOAD ON *.* FROM {0}; GRANT LOCK TABLES ON *.* TO {0}", "lacks RELOAD"),
        ("REVOKE SELECT ON {0}.* FROM {0}", "cannot read"),
    ],
)
def test_the_printed_statement_makes_the_server_ready(sql, name, pipeline, fault, said):
    sql(fault.format(name))
    finding = pipeline.only("source-not-ready", "error")
    repair(finding, sql)
    assert said in finding.message
    assert impacted(finding) == ORDERS | USERS
    assert pipeline.findings() == []


def test_a_setting_of_one_product_alone(sql, server, pipeline):
    sql("ALTER TABLE users ADD profile json")
    fault = "log_bin_compress = ON" if server.mariadb else "binlog_row_value_options = PARTIAL_JSON"
    sql(f"SET GLOBAL {fault}")
    finding = pipeline.only("source-not-ready", "error")
    repair(finding, sql)
    assert impacted(finding) == (ORDERS | USERS if server.mariadb else USERS)
    assert pipeline.findings() == []


def test_the_binlog_is_off(pipeline, worker):
    worker.configs["shop"] = MYSQL
    with mysql_server("--skip-log-bin") as server:
        url = f"mysql://root@{server.host}:{server.port}"
        finding = pipeline.only("source-not-ready", "error", source_url=url, connect_url=worker.url)
    assert "log_bin is OFF" in finding.message


@pytest.mark.parametrize(
    "grants",
    [
        "GRANT ALL ON *.* TO {0}",
        "GRANT SELECT, {1} ON *.* TO {0}",
        "GRANT {1} ON *.* TO {0}; GRANT SELECT ON `t%`.* TO {0}",
        "GRANT {1} ON *.* TO {0}; GRANT SELECT ON users TO {0}; GRANT SELECT (id) ON orders TO {0}",
        "GRANT {1} ON *.* TO {0}; GRANT ALL ON {0}.* TO {0}",
        "CREATE ROLE {0}_a, {0}_b; GRANT SELECT, {1} ON *.* TO {0}_a; GRANT {0}_a TO {0}_b;"
        " GRANT {0}_b TO {0}",
    ],
)
def test_each_way_to_grant_enough(sql, name, pipeline, grants):
    sql(f"REVOKE ALL PRIVILEGES, GRANT OPTION FROM {name}; {grants.format(name, SNAPSHOTS)}")
    assert pipeline.findings() == []
    assert pipeline.notes("This user") == []


def test_a_missing_grant_blocks_its_table_until_the_snapshot_is_over(sql, name, pipeline, worker):
    sql(f"REVOKE SELECT ON {name}.* FROM {name}; GRANT SELECT ON orders TO {name}")
    assert impacted(pipeline.only("source-not-ready", "error")) == USERS
    commit_offset(worker, file=purge(sql), pos=4)
    assert impacted(pipeline.only("source-not-ready", "warning")) == USERS


def test_more_tables_take_no_more_queries(sql, pipeline):
    few = pipeline.queries()
    sql(";".join(f"CREATE TABLE t{n} (id int PRIMARY KEY)" for n in range(20)))
    assert pipeline.queries() == few > 0


def test_the_user_does_not_exist(sql, name, pipeline):
    sql(f"DROP USER {name}")
    assert "no such user" in pipeline.only("source-not-ready", "warning").message


def test_the_connectors_own_login_sees_its_grants(sql, name, pipeline):
    pipeline.arguments["source_url"] = pipeline.arguments["source_url"].replace("_watcher", "")
    assert pipeline.findings() == []
    sql(f"REVOKE REPLICATION SLAVE ON *.* FROM {name}")
    pipeline.only("source-not-ready", "error")


def test_what_the_user_cannot_see_is_a_note_with_the_grant(sql, name, pipeline, worker):
    commit_offset(worker, file="binlog.000000", pos=4)
    sql(f"REVOKE REPLICATION SLAVE ON *.* FROM {name}")
    sql(f"REVOKE SELECT, REPLICATION CLIENT ON *.* FROM {name}_watcher")
    sql(f"GRANT SELECT ON {name}.* TO {name}_watcher")
    assert pipeline.findings() == []
    for note in pipeline.notes("This user cannot see"):
        sql(note.fix)
    assert {each.rule for each in pipeline.findings()} == {"source-not-ready", "log-position-lost"}


def test_the_binlog_is_kept_too_briefly(sql, pipeline):
    sql("SET GLOBAL binlog_expire_logs_seconds = 3600")
    assert pipeline.findings(max_outage="1h") == []
    finding = pipeline.only("log-retention", "warning")
    assert "kept for 1 hour, and max-outage is 3 days" in finding.message
    repair(finding, sql)
    assert pipeline.findings() == []
    sql("SET GLOBAL binlog_expire_logs_seconds = 0")
    assert pipeline.findings() == []


def test_the_binlog_that_the_offset_names_is_purged(sql, pipeline, worker):
    commit_offset(worker, file=(file := purge(sql)), pos=4)
    assert pipeline.findings() == []
    purge(sql)
    finding = pipeline.only("log-position-lost", "error")
    assert f"needs {file}" in finding.message
    assert impacted(finding) == ORDERS | USERS


def test_with_gtids_only_the_purged_transactions_count(sql, server, pipeline, worker):
    if not server.mariadb:
        sql("SET GLOBAL enforce_gtid_consistency = ON")
        for mode in ("OFF_PERMISSIVE", "ON_PERMISSIVE", "ON"):
            sql(f"SET GLOBAL gtid_mode = {mode}")
    file = purge(sql)
    sql("INSERT INTO orders VALUES (1)")
    executed = sql(f"SELECT @@GLOBAL.{'gtid_binlog_pos' if server.mariadb else 'gtid_executed'}")
    commit_offset(worker, file=file, pos=4, gtids=executed[0][0])
    purge(sql)
    assert pipeline.findings() == []
    sql("INSERT INTO orders VALUES (2)")
    purge(sql)
    pipeline.only("log-position-lost", "error")
