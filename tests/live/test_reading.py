"""What `live` and the other commands make of addresses, with few files or none."""

import json
import shutil
from unittest.mock import patch

import pytest

from cdclint import Project
from cdclint.systems.session import Session
from tests.command_line.shop import MIGRATION, OPTIONS, WAREHOUSE, queue
from tests.live.deployment import deploy

NO_QUANTITY = {"column.include.list": r"public\.orders\.(id|note)"}
# The faults of what runs, without those of its health.
ABOUT_THE_STREAM = ("sink-", "topic-", "captured-", "connector-invalid")


@pytest.fixture
def deployed(shop, postgres, house, worker):
    """The shop runs, and its files are gone."""
    urls = deploy(shop.root, {"postgres": postgres, "clickhouse": house}.get, worker)
    shop.flags = [f"--{name.replace('_', '-')}={url}" for name, url in urls.items()]
    shop.urls, shop.database = urls, urls["source_url"].rpartition("/")[2]
    worker.configs["shop"]["database.dbname"] = shop.database
    for path in shop.root.iterdir():
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    return shop


def faults(shop, *more):
    found = shop.findings("live", *shop.flags, *more)
    return [e for e in found if e["severity"] != "info" and e["rule"].startswith(ABOUT_THE_STREAM)]


def test_three_addresses_and_no_file_give_a_verdict(deployed, worker):
    assert faults(deployed) == []
    worker.configs["shop"] |= NO_QUANTITY
    (finding,) = faults(deployed)
    assert (finding["rule"], finding["column"]) == ("sink-column-not-captured", "quantity")
    assert finding["file"] == "clickhouse://" + deployed.urls["warehouse_url"].rpartition("@")[2]
    assert "line" not in finding
    assert deployed.run("live", *deployed.flags).status == 1
    assert all(request.startswith("GET ") for request in worker.requests)


@pytest.mark.parametrize("part", ["source", "connect", "warehouse"])
def test_one_address_alone_says_what_it_could_not_check(deployed, part):
    outcome = deployed.run("live", f"--{part}-url", deployed.urls[f"{part}_url"])
    assert outcome.status == 0
    assert "fix: give --" in outcome.out
    assert "0 error(s), 0 warning(s)" in outcome.out


def test_every_format_shows_the_address_and_no_password(deployed, worker, monkeypatch):
    worker.configs["shop"] |= NO_QUANTITY
    monkeypatch.setenv("GITHUB_WORKSPACE", str(deployed.root))
    address = faults(deployed)[0]["file"]
    printed = {
        name: "".join(deployed.run("live", *deployed.flags, "--format", name)[1:])
        for name in ("text", "json", "sarif", "github", "markdown")
    }
    assert not any("hunter2" in text for text in printed.values())
    assert f"sink-column-not-captured {address}#warehouse.kafka_orders\n" in printed["text"]
    assert f"::error file={address.replace(':', '%3A')},title=sink-" in printed["github"]
    results = json.JSONDecoder().raw_decode(printed["sarif"])[0]["runs"][0]["results"]
    places = [each["locations"][0]["physicalLocation"]["artifactLocation"] for each in results]
    assert {"uri": address} in places


def test_a_connector_on_another_database_gets_a_note_and_no_error(deployed, worker, house):
    worker.configs["billing"] = OPTIONS | {
        "topic.prefix": "billing",
        "database.dbname": "billing",
        "table.include.list": "public.orders,public.invoices",
    }
    worker.configs["events"] = {"connector.class": "io.debezium.connector.mongodb.MongoDbConnector"}
    worker.configs["mirror"] = {"connector.class": "org.example.MirrorSourceConnector"}
    theirs = queue("orders", "id", "total").replace("shop.", "billing.").replace("kafka_", "b_")
    house.run("warehouse", theirs.rstrip(";\n"))
    assert faults(deployed) == []
    notes = " ".join(each["message"] for each in deployed.findings("live", *deployed.flags))
    assert all(name in notes for name in ("connector billing", "connector events", "b_orders"))
    assert "mirror" not in notes


def test_of_two_servers_the_one_at_the_address_is_checked(deployed, worker, postgres):
    ours = {"database.hostname": "127.0.0.1", "database.port": str(postgres.server.port)}
    worker.configs["shop"] |= ours
    worker.configs["staging"] = worker.configs["shop"] | {
        "database.hostname": "staging.invalid",
        "topic.prefix": "staging",
        "table.include.list": "public.drafts",
    }
    assert faults(deployed) == []
    worker.configs["staging"] |= ours
    assert [each["rule"] for each in faults(deployed)].count("captured-table-missing") == 1


@pytest.mark.parametrize("hidden", ["${file:/etc/shop.properties:columns}", "********"])
def test_a_value_that_the_worker_hides_is_unknown(deployed, worker, hidden):
    worker.configs["shop"]["column.include.list"] = hidden
    assert faults(deployed) == []
    name = "columns" if "file" in hidden else "column.include.list"
    assert f"--var {name}=" in deployed.run("live", *deployed.flags).out
    assert len(faults(deployed, "--var", f"{name}=public.orders.id")) == 1


def test_the_workers_version_replaces_the_stated_one(shop, worker):
    worker.configs["shop"] = OPTIONS
    assert "connector-invalid" not in shop.rules("live", "--connect-url", worker.url)
    worker.version = "1.9.7.Final"  # It knows no topic.prefix.
    assert "connector-invalid" in shop.rules("live", "--connect-url", worker.url)


def test_a_file_with_no_name_finds_its_connector_on_a_shared_worker(shop, worker):
    shop.write("connector.json", json.dumps(OPTIONS, indent=1))
    worker.configs["a/b c"] = OPTIONS | {"snapshot.mode": "never"}
    worker.configs["theirs"] = OPTIONS | {
        "topic.prefix": "theirs",
        "slot.name": "{{ .Values.slot }}",
    }
    found = shop.findings("live", "--connect-url", worker.url)
    (drift,) = (each["message"] for each in found if each["rule"] == "connector-drift")
    assert "snapshot.mode of connector a/b c" in drift
    assert not any("theirs" in json.dumps(each) for each in found)


def test_schema_topics_and_trace_take_addresses(deployed):
    source, connect = (f"--{n}-url={deployed.urls[f'{n}_url']}" for n in ("source", "connect"))
    assert list(deployed.findings("schema", source)["tables"]) == ["public.orders"]
    topic = deployed.findings("topics", source, connect)["topics"]["shop.public.orders"]
    assert topic["value"] == {"id": "int64", "quantity": "int32", "note": "int32"}
    assert "sink warehouse.orders.units" in deployed.run("trace", "quantity", *deployed.flags).out


@pytest.mark.parametrize("with_files", [False, True])
def test_init_writes_settings_with_no_password(deployed, monkeypatch, with_files):
    if with_files:
        deployed.connector({"database.dbname": deployed.database})
        deployed.write("warehouse/001_orders.sql", WAREHOUSE)
    assert "set CDCLINT_SOURCE_PASSWORD" in deployed.run("init", *deployed.flags).out
    settings = deployed.read("cdclint.toml")
    assert "hunter2" not in settings
    assert ("clickhouse:warehouse" in settings) == with_files
    for part in ("SOURCE", "WAREHOUSE"):
        monkeypatch.setenv(f"CDCLINT_{part}_PASSWORD", "hunter2/sword@fish")
    assert [flow.source.name for flow in Project().live().flows] == ["public.orders"]


def test_a_locked_table_holds_nothing_up(deployed, postgres):
    postgres.run(deployed.database, "ALTER TABLE orders ALTER note SET DEFAULT 1")
    with postgres.server.connect(deployed.database) as migration, migration.transaction():
        migration.execute("LOCK orders")
        url = f"--source-url={deployed.urls['source_url']}?statement_timeout=5"
        assert deployed.run("schema", url).status == 0


def test_a_view_brings_in_the_databases_that_it_reaches(deployed, house):
    house.run(
        "warehouse",
        *(f"CREATE DATABASE IF NOT EXISTS {name}" for name in ("marts", "unrelated")),
        *(f"CREATE TABLE {name}.ids (id Int64) ENGINE = Memory" for name in ("marts", "unrelated")),
        "CREATE MATERIALIZED VIEW marts.mv TO marts.ids AS SELECT id FROM warehouse.orders",
    )
    names = {each.name for each in Project(**deployed.urls).live().tables}
    assert names == {"warehouse.kafka_orders", "warehouse.orders", "marts.ids"}


@pytest.mark.parametrize("source", ["postgres", "mysql"])
def test_the_queries_do_not_grow_with_the_tables(shop, request, house, worker, source):
    def requests(tables):
        names = [f"orders{number}" for number in range(tables)]
        shop.write("db/001_orders.sql", "".join(MIGRATION.replace("orders", n) for n in names))
        shop.write(
            "warehouse/001_orders.sql", "".join(WAREHOUSE.replace("orders", n) for n in names)
        )
        kind = "mysql.MySql" if source == "mysql" else "postgresql.Postgres"
        classed = {"connector.class": f"io.debezium.connector.{kind}Connector"}
        shop.connector(classed | {"table.include.list": r"public\..*"})
        servers = {source: request.getfixturevalue(source), "clickhouse": house}
        urls = deploy(shop.root, servers.get, worker)
        worker.requests.clear()
        with patch.object(Session, "rows", autospec=True, side_effect=Session.rows) as rows:
            assert len(Project(**urls).live().flows) == tables
        return rows.call_count, len(worker.requests)

    assert requests(1) == requests(12)
