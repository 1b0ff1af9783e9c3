import json

import pytest

from cdclint.model.errors import InputError
from cdclint.project.stored import StoredFiles
from cdclint.warehouses.dbt import add_models
from tests.support.warehouses import arrivals, reads, warehouse

DDL = "create table raw.cdc.orders (record_content variant, id int)"
SOURCE = "{{ source('shop', 'orders') }}"


def manifest(code, schema="cdc", adapter="snowflake", path="target/manifest.json", **model):
    source = {"resource_type": "source", "source_name": "shop", "name": "orders"}
    source |= {"unique_id": "s", "database": "raw", "schema": schema}
    node = {"unique_id": "m", "resource_type": "model", "name": "m", "package_name": "shop"}
    node |= {"raw_code": code, "original_file_path": "m.sql", "depends_on": {"nodes": ["s"]}}
    about = {"dbt_schema_version": "manifest/v12", "adapter_type": adapter, "project_name": "shop"}
    whole = {"metadata": about, "nodes": {"m": node | model}, "sources": {"s": source}}
    return StoredFiles({path: json.dumps(whole)}), path


WHOLE = manifest("select 1", path="m.json")[0].texts["m.json"]


def with_model(code, ddl=DDL, **options):
    return add_models([warehouse("snowflake", ddl)], *manifest(code, **options))[0]


@pytest.mark.parametrize(
    ("code", "expected", "whole"),
    [
        (f"select record_content:after:a a from {SOURCE}", "after.a>A", True),
        ('select orders.id from {{- source( "shop" , "orders" ) -}};', "ID>ID", True),
        ("select id from {{ source(source_name='shop', table_name='orders') }}", "ID>ID", True),
        (f"{{% set x = ['%}}'] %}}{{# {{{{ #}} select id from {SOURCE}", "ID>ID", True),
        (f"{{% set q %}} select x {{% endset %}} select id from {SOURCE}", "ID>ID", True),
        (f"select id, record_content:{{{{ key }}}} k from {SOURCE}", "ID>ID", False),
        (f"select id, {{{{ name }}}}_at from {SOURCE}", "ID>ID", False),
        (f"select id {{% if x %}}, a {{% else %}}, b {{% endif %}} from {SOURCE}", "ID>ID", False),
        (f"{{{{ dedupe({SOURCE[2:-2]}) }}}}", "", False),
        ("select id from {{ source('shop', var('table')) }}", "", False),
        (f"select id from {SOURCE} {{{{ unclosed", "ID>ID", False),
    ],
)
def test_jinja(code, expected, whole):
    built = with_model(code)
    assert arrivals(reads(built), "m") == set(expected.split())
    assert built.queries[0].sources == ("RAW.CDC.ORDERS",)
    assert [("dbt compile" in each.fix) for each in built.unknowns] == [True] * (not whole)


def test_a_column_that_the_ddl_lacks_is_still_asked_of_the_message():
    found = reads(with_model(f"select\ncoupon from {SOURCE}"))
    assert (found[-1].path, str(found[-1].location)) == (("COUPON",), "m.sql:2")


@pytest.mark.parametrize(("column", "tied"), [("id", True), ("balance", False)])
def test_a_source_in_another_schema_is_the_sink_table_only_if_its_columns_fit(column, tied):
    built = with_model(f"select {column} from {SOURCE}", schema="billing")
    assert len(built.queries) == tied
    assert any("No dbt model reads" in each.reason for each in built.unknowns) != tied


def test_a_source_with_no_ddl_becomes_a_table_where_a_connector_may_create_it():
    file = manifest(f"select record_content:after:a a, b from {SOURCE}")
    other = warehouse("snowflake", "create table other (a int)")
    (built,) = add_models([other], *file, creates_tables=True)
    assert [read.path for read in reads(built, "RAW.CDC.ORDERS")] == [("B",), ("after", "a")]
    assert add_models([other], *file)[0].tables == other.tables


def test_models_join_the_warehouse_that_dbt_runs_on():
    given = [warehouse("bigquery", "create table orders (id int64)"), warehouse("snowflake", DDL)]
    built = add_models(given, *manifest(f"select id from {SOURCE}"))
    assert [len(each.queries) for each in built] == [0, 1]


@pytest.mark.parametrize(
    ("options", "file"),
    [
        ({"path": "dbt/target/run-1/manifest.json"}, "dbt/m.sql"),
        ({"path": "dbt/manifest.json"}, "dbt/m.sql"),
        ({"package_name": "other"}, "dbt_packages/other/m.sql"),
        ({"original_file_path": "models\\m.sql"}, "models/m.sql"),
    ],
)
def test_a_models_file_is_found_from_the_manifests_place(options, file):
    assert with_model(f"select id from {SOURCE}", **options).queries[0].location.file == file


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        WHOLE[:-20],
        '{"x": ' + "[" * 100_000,
        WHOLE.replace("manifest/v12", "catalog/v1"),
        manifest(["hunter2"], path="m.json")[0].texts["m.json"],
    ],
    ids=["empty", "a list", "cut", "deep", "another artifact", "a wrong type"],
)
def test_what_is_no_manifest_is_an_error_that_names_the_file(text):
    with pytest.raises(InputError, match=r"^m\.json: this is not a dbt manifest") as caught:
        add_models([warehouse("snowflake", DDL)], StoredFiles({"m.json": text}), "m.json")
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize("compiled", [None, "select\n  id from raw.cdc.orders"])
def test_lines_count_the_blank_ones_that_dbt_drops(compiled):
    code = f"select\n  id from {SOURCE}"
    files, path = manifest(code, compiled_code=compiled)
    files.texts["m.sql"] = f"\n\n{code}\n"
    (built,) = add_models([warehouse("snowflake", DDL)], files, path)
    assert str(built.queries[0].outputs[0].location) == "m.sql:4"
