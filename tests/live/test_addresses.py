"""Where addresses come from, and that no password leaves them."""

import json
import sys

import pytest

from cdclint import InputError, Project
from cdclint.api import rule_names
from cdclint.model.settings import HealthLimits
from cdclint.project.options import Options
from cdclint.project.workspace import open_workspace
from cdclint.systems.address import Address, Addresses
from tests.command_line.shop import OPTIONS, SETTINGS

SECRET = "swordfish"


@pytest.mark.parametrize(
    ("part", "text", "shown"),
    [
        ("source", "postgresql://me:swordfish@db:5432/shop", "postgresql://db:5432/shop"),
        ("source", " postgres://me:a@swordfish@db/shop\n", "postgres://db/shop"),
        ("source", "jdbc:mysql://db/shop?user=me&password=swordfish", "mysql://db/shop"),
        ("source", "POSTGRESQL+psycopg://me:swordfish@[::1]/x", "postgresql+psycopg://[::1]/x"),
        ("connect", "https://me:swordfish@worker/api/", "https://worker/api/"),
        ("warehouse", "snowflake://me@org-acct/DB?token=swordfish", "snowflake://org-acct/DB"),
    ],
)
def test_an_address_is_shown_without_its_login(part, text, shown):
    address = Address.parse(part, text)
    assert str(address) == shown
    assert any(SECRET in each for each in address.secrets)
    assert SECRET not in repr(address) + address.without_password() + str(address.error(text))


@pytest.mark.parametrize(
    ("flag", "text", "cause"),
    [
        ("source", "postgresql://me:sword/fish@127.0.0.1/shop", "%2F"),
        ("source", "postgresql://127.0.0.1:1/swordfish@127.0.0.1/shop", "%2F"),
        ("source", "postgresql://me:sword#fish@127.0.0.1/shop", "%23"),
        ("source", "host=127.0.0.1 password=swordfish", "must begin with postgresql://"),
        ("source", "mysql://me:swordfish@/shop", "names no host"),
        ("source", "postgresql://me:${NO_SUCH_VARIABLE}@127.0.0.1/shop", "has no value"),
        ("connect", "me:swordfish@127.0.0.1:8083", "must begin with http://"),
        ("kafka", "me:swordfish@127.0.0.1:9092", "write host:port"),
    ],
)
def test_a_broken_address_is_refused_and_not_quoted(shop, flag, text, cause):
    outcome = shop.run("live", f"--{flag}-url", text)
    outcome.assert_refused(f"--{flag}-url", cause)
    assert "fish" not in outcome.err


@pytest.mark.parametrize("before", [["live"], [], ["--connector"], ["live", "--config"]])
def test_an_address_in_the_wrong_place_is_not_repeated(empty, before):
    outcome = empty.run(*before, "mysql://me:swordfish@127.0.0.1/shop?password=swordfish")
    outcome.assert_refused()
    assert SECRET not in outcome.err


def pipelines(shop, **options):
    flags = {name.replace("_", "-"): [value] for name, value in options.items()}
    return open_workspace(shop.root, Options(flags, connects=True), rule_names).settings.pipelines


def test_an_option_wins_over_the_environment_and_that_over_the_setting(shop, worker, monkeypatch):
    worker.configs["shop"] = OPTIONS
    shop.append("cdclint.toml", f'connect-url = "{worker.url}/setting"\n')
    shop.run("live").assert_refused("/setting")
    monkeypatch.setenv("CDCLINT_CONNECT_URL", f"{worker.url}/environment")
    shop.run("live").assert_refused("/environment")
    assert shop.run("live", "--connect-url", worker.url).status == 0
    shop.run("live", "--connect-url=").assert_refused("no running system is named")


def test_among_several_pipelines_the_environment_only_fills_gaps(shop, monkeypatch):
    own = 'source-url = "mysql://me:${PASSWORD}@one/shop"\nmax-outage = "12h"\nmax-lag = 5'
    shop.append("cdclint.toml", f'max-slot-lag = "1.5 GB"\n[[pipeline]]\n{own}\n[[pipeline]]\n')
    monkeypatch.setenv("CDCLINT_SOURCE_URL", "mysql://me@two/shop")
    monkeypatch.setenv("CDCLINT_SOURCE_PASSWORD", "second")
    monkeypatch.setenv("PASSWORD", "a/b@c#d")
    first, second = pipelines(shop, max_lag="20,000")
    sources = [Addresses.of(each).source for each in (first, second)]
    assert [(each.host, each.password) for each in sources] == [
        ("one", "a/b@c#d"),
        ("two", "second"),
    ]
    assert first.limits == HealthLimits(3 * 2**29, 12 * 3600, 20_000)
    assert second.limits.max_outage == 3 * 86400


@pytest.mark.parametrize("flag", ["--max-slot-lag", "--max-outage", "--max-lag"])
def test_a_limit_that_is_no_quantity_is_refused(shop, flag):
    shop.run("live", flag, "plenty").assert_refused(flag, "'plenty' is not")


def test_cdclint_alone_never_connects(shop, worker, monkeypatch):
    shop.append("cdclint.toml", f'connect-url = "{worker.url}"\nsource-url = "not an address"\n')
    monkeypatch.setenv("CDCLINT_WAREHOUSE_URL", worker.url.replace("http", "clickhouse"))
    process = shop.start(python=["-X", "importtime"])
    out, imports = process.communicate()
    assert out.startswith("ok: ")
    assert "cdclint.systems" not in imports
    assert not Project(connect_url=worker.url).lint().failed
    shop.run("--connect-url", worker.url).assert_refused("cdclint live")
    assert worker.requests == []


def test_a_bundle_holds_no_address_and_takes_one_later(shop, worker, monkeypatch):
    shop.append("cdclint.toml", 'source-url = "postgresql://me:swordfish@127.0.0.1/shop"\n')
    monkeypatch.setenv("CDCLINT_CONNECT_URL", worker.url.replace("//", "//me:swordfish@"))
    assert shop.run("bundle", "--out", "out").status == 0
    assert SECRET not in shop.read("out/cdclint-bundle.json")
    worker.configs["shop"], worker.login = OPTIONS | {"topic.prefix": "store"}, "me:swordfish"
    assert "connector-drift" in shop.rules("live", "--config", "out")


def test_the_fingerprint_is_of_the_files_alone(shop):
    with_address = Project(source_url="postgresql://me:swordfish@127.0.0.1/shop")
    assert with_address.fingerprint() == Project().fingerprint()


def test_live_does_without_migrations(shop, worker):
    worker.configs["shop"] = OPTIONS
    shop.write("cdclint.toml", SETTINGS.replace('migrations = "db"', ""))
    found = json.loads(shop.run("live", "--connect-url", worker.url, "--format=json").out)
    assert {each["rule"] for each in found} == {"not-checked"}


@pytest.mark.parametrize(
    ("module", "flag", "url", "extra"),
    [
        ("psycopg", "source", "postgresql", "postgres"),
        ("pymysql", "warehouse", "mariadb", "mysql"),
        ("httpx", "connect", "http", "connect"),
        ("clickhouse_connect", "warehouse", "clickhouse", "clickhouse"),
        ("snowflake.connector", "warehouse", "snowflake", "snowflake"),
        ("google.api_core.exceptions", "warehouse", "bigquery", "bigquery"),
    ],
)
def test_a_missing_driver_is_named_with_its_command(shop, monkeypatch, module, flag, url, extra):
    monkeypatch.setitem(sys.modules, module, None)
    for name in (extra, "kafka_connect"):
        monkeypatch.delitem(sys.modules, f"cdclint.systems.{name}", raising=False)
    with pytest.raises(InputError, match=rf"pip install 'cdclint\[{extra}\]'") as raised:
        Project(**{f"{flag}_url": f"{url}://127.0.0.1:1/shop"}).live()
    assert type(raised.value) is InputError
