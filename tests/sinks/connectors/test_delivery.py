"""What is the same for every sink: subscriptions, missed tables, guesses and consumers."""

import pytest

from cdclint import InputError, Project
from tests.sinks.connectors import test_iceberg, test_jdbc
from tests.sinks.connectors.pipeline import ENVELOPE, SCHEMAS, TOPIC, Case, check, each, lint
from tests.sinks.connectors.test_snowflake import COLUMNS, CONNECTOR, MAP, RAW, view

USERS = "CREATE TABLE users (id bigint PRIMARY KEY);"
RAW_USERS = RAW.replace("orders", "users")
MART = "CREATE TABLE analytics.mart.orders (id INT, qty INT);"
NO_QTY = {"column.exclude.list": "public.orders.qty"}
MAPPING = "error topic-table-mapping: "
MAYBE = "warning topic-table-mapping: "
NOTE = "info not-checked: "
NO_DDL = f"{NOTE}no DDL was given"
UNTIED = f"{NOTE}Nothing ties"
IDLE = "warning not-checked: Nothing could be checked"


@each(
    [
        Case("pattern", RAW, {"topics": None, "topics.regex": r"shop\..*"}, [NO_DDL], more=USERS),
        Case("typo", RAW, {"topics": "shop.public.order"}, [f"{MAPPING}to {TOPIC} in topics"]),
        Case("no such table", RAW, {"topics": f"{TOPIC},shop.public.zebra"}, [f"{MAPPING}zebra"]),
        Case("another producer", RAW, {"topics": f"{TOPIC},clicks"}, [f"{MAYBE}clicks"]),
        Case("another database", RAW, {"topics": f"{TOPIC},shop.docs.zebra"}, [f"{MAYBE}zebra"]),
        Case("heartbeats", RAW, {"topics": f"{TOPIC},__debezium-heartbeat.shop"}, [f"{NOTE}rows"]),
        Case("both options", RAW, {"topics.regex": "shop.*"}, ["error connector-invalid: both"]),
        Case(
            "pattern matches nothing",
            RAW,
            {"topics": None, "topics.regex": r"shop\.orders"},
            [f"{MAPPING}change the pattern"],
        ),
        Case(
            "mapped and not subscribed",
            RAW,
            {"topics": "shop.public.users"},
            [f"{MAPPING}add {TOPIC} to topics", NO_DDL],
            more=USERS,
        ),
        Case("only a namesake", RAW + RAW_USERS, {}, [f"{MAYBE}something else"], more=USERS),
        Case(
            "another connector feeds it",
            RAW + RAW_USERS,
            [{}, {"topics": "shop.public.users", MAP: "shop.public.users:users"}],
            more=USERS,
        ),
        Case(
            "table left out",
            RAW,
            expected=["error sink-table-not-captured: table.include.list"],
            source={"table.include.list": "public.users"},
            more=USERS,
        ),
        Case(
            "a missed table is checked as if mended",
            view("record_content:qty"),
            {MAP: None},
            [MAPPING, "error sink-column-not-captured: qty"],
            NO_QTY,
        ),
        Case(
            "placeholder in the names",
            view("record_content:qty"),
            {"topics": "${P}.public.orders", MAP: "${P}.public.orders:orders"},
            ["error sink-column-not-captured: qty", f"{NOTE}--var P="],
            NO_QTY,
        ),
        Case(
            "placeholder in the behaviour",
            RAW,
            {**COLUMNS, "snowflake.enable.schematization": "${S}"},
            [f"{NOTE}--var S="],
        ),
        Case("unknown class", "", {"connector.class": "com.acme.Sink"}, [f"{NOTE}com.acme.Sink"]),
        Case("no class", RAW, {"connector.class": None}),
        Case("mart beside its landing table", RAW + MART, {}, [UNTIED]),
        Case("mart of a created table", MART, {}, [UNTIED, NO_DDL, IDLE]),
        Case("mart of a table with a hash", MART, {**COLUMNS, MAP: None}, [UNTIED, NO_DDL, IDLE]),
        Case(
            "view of a created table",
            view("record_content:qty", ddl=""),
            expected=["error sink-column-not-captured: qty", f"{NOTE}only the columns"],
            source=NO_QTY,
        ),
        Case("guess", MART, None, ["error sink-column-not-captured: its name"], NO_QTY),
        Case("guessed shape", MART, None, ["warning sink-envelope-mismatch: its name"], ENVELOPE),
        Case("no namesake", MART.replace("orders", "sales"), None, [UNTIED, IDLE]),
    ]
)
def test_streams_find_their_tables(case, tmp_path):
    check(case, tmp_path, "snowflake", CONNECTOR)


def test_tables_that_the_connector_creates_are_mixed_too(tmp_path):
    mixed = [f"{MAPPING}public.users to lake.orders", f"{MAPPING}public.orders to lake.users"]
    case = Case("", "", test_iceberg.BOTH, [*mixed, NO_DDL], more=USERS)
    check(case, tmp_path, "iceberg", test_iceberg.CONNECTOR)


def test_a_jdbc_sink_into_another_database_is_not_judged(tmp_path):
    sink = {"connection.url": "jdbc:oracle:thin:@db"}
    case = Case("", test_jdbc.table(key=""), sink, [f"{NOTE}into oracle"])
    check(case, tmp_path, "postgres", test_jdbc.DEBEZIUM)


def test_an_unknown_dialect_is_refused(tmp_path):
    with pytest.raises(InputError, match="unknown sink dialect 'redshift'; use one of bigquery"):
        lint(Case("", RAW), tmp_path, "redshift", CONNECTOR)


@pytest.mark.parametrize(
    ("topic", "column", "source", "rules"),
    [
        (TOPIC, "qty", {}, []),
        (TOPIC, "qty", ENVELOPE, []),
        (TOPIC, "payload.after.qty", ENVELOPE, []),
        (TOPIC, "source.lsn", ENVELOPE, []),
        (TOPIC, "qty", NO_QTY, ["sink-column-not-captured"]),
        (TOPIC, "qty", {**ENVELOPE, **NO_QTY}, ["sink-column-not-captured"]),
        (TOPIC, "amount", {}, ["sink-column-unknown"]),
        (TOPIC, "before.qty", ENVELOPE, ["replica-identity"]),
        ("shop.orders", "qty", {}, ["topic-table-mapping"]),
    ],
)
def test_a_consumer_is_checked_like_a_sink(topic, column, source, rules, tmp_path):
    lint(Case("", "", None, source=source, converters=SCHEMAS), tmp_path, "", {})
    (tmp_path / "cdclint.toml").write_text(
        'migrations = "source.sql"\nconnector = "source.json"\ndebezium-version = "3.6"\n'
        f'[[consumer]]\nname = "mailer"\ntopic = "{topic}"\ncolumns = ["id", "{column}"]\n'
    )
    findings = Project(tmp_path).lint().findings
    assert [finding.rule for finding in findings if finding.severity != "info"] == rules
