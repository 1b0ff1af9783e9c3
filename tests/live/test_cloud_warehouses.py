"""Snowflake and BigQuery, which cannot run here. The DDL is spelt as their manuals show it."""

import json
from dataclasses import fields
from functools import partial
from unittest.mock import MagicMock

import pytest

from tests.support.stand_ins import http_server

SNOWFLAKE_FILE = """\
CREATE TABLE orders (id bigint, quantity int, note string, at timestamp, price float, flag char);
CREATE VIEW totals AS SELECT id, quantity::number AS units FROM orders;
"""
GET_DDL = """\
create or replace schema RAW.CDC;

create or replace TABLE RAW.CDC.ORDERS (
\tID NUMBER(38,0),
\tQUANTITY NUMBER(38,0),
\tNOTE VARCHAR(16777216),
\tAT TIMESTAMP_NTZ(9),
\tPRICE FLOAT,
\tFLAG VARCHAR(1)
);
create or replace view RAW.CDC.TOTALS(
\tID,
\tUNITS
) as SELECT id, quantity::number AS units FROM orders;
"""


def drift(shop, url):
    found = shop.findings("live", "--warehouse-url", url)
    return [each["message"].split("\n")[1:] for each in found if each["rule"] == "sink-drift"]


def test_snowflake(shop, monkeypatch):
    connector = pytest.importorskip("snowflake.connector")
    monkeypatch.setattr(connector, "connect", connect := MagicMock())
    cursor = connect.return_value.cursor.return_value.__enter__.return_value
    shop.write("warehouse/001_orders.sql", SNOWFLAKE_FILE)
    url = "snowflake://me:swordfish@org-account/RAW/CDC?role=READER"
    cursor.__iter__.return_value = [(GET_DDL,)]
    assert drift(shop, url) == []
    cursor.__iter__.return_value = [(GET_DDL.replace("ID NUMBER(38", "ID NUMBER(9"),)]
    assert drift(shop, url) == [["files:   BIGINT", "running: NUMBER(9, 0)"]]
    cursor.execute.assert_called_with("SELECT GET_DDL(%s, %s, TRUE)", ("SCHEMA", "RAW.CDC"))
    given = connect.call_args.kwargs
    assert (given["account"], given["role"]) == ("org-account", "READER")
    assert given.keys() <= {
        each.name for each in fields(connector.connection_config.ConnectionConfig)
    }
    connect.side_effect = connector.errors.DatabaseError("Incorrect password swordfish")
    shop.run("live", "--warehouse-url", url).assert_refused("Incorrect password ***")


def test_bigquery_through_its_real_client(shop, monkeypatch):
    bigquery = pytest.importorskip("google.cloud.bigquery")
    from google.auth.credentials import AnonymousCredentials

    ddl, queries = ["CREATE TABLE `acme-data.cdc.orders`\n(\n  id INT64,\n  quantity INT64\n);"], []

    def answer(request):
        queries.append(json.loads(request.rfile.read(int(request.headers["Content-Length"]))))
        if not ddl:
            return request.reply(403, {"error": {"code": 403, "message": "Access Denied"}})
        reply = {
            "jobComplete": True,
            "totalRows": "1",
            "schema": {"fields": [{"name": name, "type": "STRING"} for name in "abc"]},
            "rows": [{"f": [{"v": value} for value in ("cdc", "orders", *ddl)]}],
        }
        return request.reply(200, reply)

    shop.write("warehouse/001_orders.sql", "CREATE TABLE cdc.orders (id INT, quantity INTEGER);")
    url = "bigquery://acme-data/cdc"
    with http_server(answer) as place:
        local = {"client_options": {"api_endpoint": f"http://{place}"}}
        client = partial(bigquery.Client, credentials=AnonymousCredentials(), **local)
        monkeypatch.setattr(bigquery, "Client", client)
        assert drift(shop, url) == []
        ddl[0] = ddl[0].replace("quantity INT64", "quantity STRING")
        assert drift(shop, url) == [["files:   INT64", "running: STRING"]]
        ddl.clear()
        shop.run("live", "--warehouse-url", url).assert_refused("Access Denied")
    assert "`acme-data.cdc`.INFORMATION_SCHEMA.TABLES" in queries[0]["query"]
