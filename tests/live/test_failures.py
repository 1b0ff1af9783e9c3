"""Each way in which a system fails gives one line, with the part, the host and the cause."""

import socket
import threading
import time
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

import pytest

from cdclint import InputError, Project, UnreachableError
from cdclint.systems import open_session
from cdclint.systems.address import Address
from cdclint.systems.tls import database_tls_mode
from tests.command_line.shop import OPTIONS
from tests.live.deployment import LOGIN, PASSWORD
from tests.support.stand_ins import connect_stand_in, http_server

QUICK = "?connect_timeout=1&statement_timeout=0.5"
PARTS = {"source": "source", "connect": "Kafka Connect", "warehouse": "warehouse"}
KINDS = [
    ("source", "postgresql"),
    ("source", "mysql"),
    ("connect", "http"),
    ("warehouse", "clickhouse"),
]
PAGE = f"<html><body>Bad gateway\nfor {PASSWORD}</body></html>".encode()


def assert_one_line(shop, part, url, cause):
    outcome = shop.run("live", f"--{part}-url", url)
    place = urlsplit(url).netloc.rpartition("@")[2]
    outcome.assert_refused(f"{PARTS[part]} at ", place)
    assert cause.lower() in outcome.err.lower()
    assert outcome.err.count("\n") == 1
    assert "fish" not in outcome.err


@contextmanager
def bound_port(listening):
    with socket.socket() as own:
        own.bind(("127.0.0.1", 0))
        if listening:
            own.listen()
        yield f"127.0.0.1:{own.getsockname()[1]}"


@contextmanager
def cutting_proxy(port, at, hang):
    """Passes traffic on until the client sends `at`, and then only the start of the reply."""
    cut = threading.Event()

    def relay(source, target, from_client):
        with suppress(OSError):
            while data := source.recv(65536):
                if from_client and at in data:
                    cut.set()
                elif not from_client and cut.is_set():
                    target.sendall(data[:7])
                    return hang or target.shutdown(socket.SHUT_RDWR)
                target.sendall(data)
        return None

    def serve():
        opened.append(client := listener.accept()[0])
        opened.append(server := socket.create_connection(("127.0.0.1", port)))
        threading.Thread(target=relay, args=(client, server, True), daemon=True).start()
        relay(server, client, False)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        opened = []
        threading.Thread(target=serve, daemon=True).start()
        yield listener.getsockname()[1]
        for each in opened:
            each.close()


@pytest.mark.parametrize(("part", "scheme"), KINDS)
def test_nothing_listens(shop, part, scheme):
    with bound_port(listening=False) as place:
        url = f"{scheme}://{LOGIN}@{place}/shop"
        assert_one_line(shop, part, url, "connection refused")
        with pytest.raises(UnreachableError):
            Project(**{f"{part}_url": url}).live()


@pytest.mark.parametrize(("part", "scheme"), KINDS)
def test_a_server_that_never_answers(shop, part, scheme):
    with bound_port(listening=True) as place:
        assert_one_line(shop, part, f"{scheme}://{LOGIN}@{place}/shop{QUICK}", "time")


def test_a_refused_login(shop, mysql, house, worker, postgres):
    def wrong(url):
        return url.replace(LOGIN, "cdclint:wrong-swordfish")

    worker.login = "cdclint:right"
    assert_one_line(shop, "source", wrong(mysql.url("")), "access denied")
    assert_one_line(shop, "warehouse", wrong(house.url("default")), "authentication failed")
    assert_one_line(shop, "connect", worker.url.replace("//", f"//{LOGIN}@"), "401")
    assert_one_line(shop, "source", wrong(postgres.url("postgres")), "authentication failed")
    assert_one_line(shop, "source", postgres.url("elsewhere"), "does not exist")


@pytest.mark.parametrize("hang", [False, True])
@pytest.mark.parametrize("system", ["postgres", "mysql"])
def test_a_database_breaks_off_its_reply(empty, request, system, hang):
    server = request.getfixturevalue(system)
    query = b"pg_attribute" if system == "postgres" else b"information_schema.COLUMNS"
    with cutting_proxy(server.server.port, query, hang) as port:
        url = server.url(system).replace(str(server.server.port), str(port))
        assert_one_line(empty, "source", f"{url}{QUICK}&sslmode=disable", "no whole reply")


def half_a_reply(request):
    request.reply(200, b'{"shop": {"info"', {"Content-Length": 999})


def a_trickle(request):
    request.reply(200, b"{", {"Content-Length": 999})
    with suppress(OSError):
        for _ in range(50):
            request.wfile.write(b" ")
            time.sleep(0.1)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda request: request.reply(409, {"message": PASSWORD}), "rebalance"),
        (lambda request: request.reply(502, PAGE), "502 Bad Gateway with an HTML page"),
        (lambda request: request.reply(200, PAGE), "an HTML page"),
        (lambda request: request.reply(200, b'{"shop": {"in'), "not whole JSON"),
        (lambda request: request.reply(200, {"version": "4.4"}), "no list of connectors"),
        (lambda request: request.reply(302, b"", {"Location": "/login"}), "302"),
        (half_a_reply, "closed before the reply was whole"),
        (a_trickle, "timed out"),
    ],
)
def test_connect_answers_badly(shop, answer, cause):
    with http_server(answer) as place:
        assert_one_line(shop, "connect", f"http://{LOGIN}@{place}{QUICK}", cause)


def test_a_short_rebalance_is_waited_out(shop, worker):
    worker.configs["shop"], answers = OPTIONS, [lambda request: request.reply(409, {})]
    with http_server(lambda request: (answers.pop() if answers else worker)(request)) as place:
        assert shop.run("live", "--connect-url", f"http://{place}").status == 0


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda request: request.reply(502, PAGE), "502"),
        (lambda request: request.reply(200, PAGE), "not ClickHouse's"),
        (half_a_reply, "before the reply was whole"),
    ],
)
def test_clickhouse_answers_badly(shop, answer, cause):
    with http_server(answer) as place:
        assert_one_line(shop, "warehouse", f"clickhouse://{LOGIN}@{place}{QUICK}", cause)


def test_a_folder_with_no_chdb_data_is_left_alone(shop):
    shop.run("live", f"--warehouse-url=chdb://{shop.root}/new").assert_refused("no data there")
    assert not (shop.root / "new").exists()


def test_a_certificate_is_verified(shop, certificate, house):
    path, context = certificate
    with connect_stand_in(context) as worker, http_server(house.http, context) as place:
        worker.configs["shop"] = OPTIONS
        for part, url in ("connect", worker.url), ("warehouse", f"clickhouses://{LOGIN}@{place}"):
            assert_one_line(shop, part, url, "certificate verify failed")
            assert shop.run("live", f"--{part}-url={url}?sslrootcert={path}").status != 2


def test_a_database_must_prove_itself_where_tls_is_due(shop, certificate, postgres, mysql):
    trusting = f"?sslrootcert={certificate[0]}"
    assert_one_line(shop, "source", postgres.url("postgres") + trusting, "offers no TLS")
    cause = "offers no TLS" if mysql.server.mariadb else "certificate verify failed"
    assert_one_line(shop, "source", mysql.url("") + trusting, cause)


@pytest.mark.parametrize(
    ("url", "mode"),
    [("mysql://db.internal/shop", "verify-full"), ("mysql://127.0.0.1/shop", "prefer")],
)
def test_only_loopback_goes_without_tls_by_default(url, mode):
    assert database_tls_mode(Address.parse("source", url)) == mode


@pytest.fixture(params=["postgres", "mysql", "chdb"])
def owner(request):
    """The session of a user who could write, and a slow query."""
    if request.param == "chdb":
        url = f"chdb://{request.getfixturevalue('house').folder}"
        slow = "SELECT count() FROM system.numbers"
    else:
        server = request.getfixturevalue(request.param)
        url = server.url(request.param).replace(LOGIN, server.server.user)
        sleep = "pg_sleep" if request.param == "postgres" else "SLEEP"
        slow = f"SELECT {sleep}(9) FROM (SELECT 1 UNION SELECT 2) t"
    session = open_session(Address.parse("warehouse", url), timeout=0.5)
    yield session, slow
    session.close()


def test_a_session_cannot_write_and_ends_a_slow_query(owner):
    session, slow = owner
    if session.dialect == "clickhouse":  # chdb streams nothing but a SELECT anyway.
        assert session.value("SELECT getSetting('readonly')") == 2
    else:
        with pytest.raises(InputError, match=r"(?i)read.only") as refusal:
            list(session.rows("CREATE TABLE intruder (id int)"))
        assert not isinstance(refusal.value, UnreachableError)
    with pytest.raises(UnreachableError, match=r"(?i)time"):
        list(session.rows(slow))
    assert session.value("SELECT replace(%s, '%%s', '%%')", ["it's \\ %s"]) == "it's \\ %"
