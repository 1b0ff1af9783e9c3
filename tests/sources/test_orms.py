"""What the ORM readers make of code that no real run can check: the unknown, and the broken."""

import os
from functools import partial
from pathlib import Path
from random import Random

import pytest

from cdclint.model.errors import InputError
from cdclint.model.settings import SqlInput
from cdclint.sources import read_catalog
from cdclint.sources.layouts import read_history
from cdclint.sources.state.values import UNKNOWN
from tests.sources.replaying import MemoryFiles, catalog_lines
from tests.sources.test_mangled_sql import mangled

ORMS = Path(__file__).with_name("orms")
TOOLS = ("alembic", "django", "rails", "laravel", "liquibase")
ROUNDS = int(os.environ.get("CDCLINT_MANGLED_ROUNDS", "40"))


def read(texts, path="db", dialect="postgres"):
    return read_catalog(partial(read_history, MemoryFiles(texts)), SqlInput(path, dialect), "app")


def project(tool):
    files = (each for each in (ORMS / tool).rglob("*.*") if each.suffix != ".pyc")
    return {f"db/{each.relative_to(ORMS / tool).as_posix()}": each.read_text() for each in files}


def alembic(code, head=""):
    tables = "".join(f"    op.create_table('{t}', sa.Column('id', sa.Integer))\n" for t in "ab")
    imports = "import sqlalchemy as sa\nfrom alembic import op\ndown_revision = None\n"
    return {"db/1.py": f"{imports}{head}\ndef upgrade():\n{tables}    {code}\n"}


def django(*operations):
    made = (f"m.CreateModel('{t}', [], {{'db_table': '{t}'}})" for t in "ab")
    listed = ", ".join((*made, *operations))
    head = "from django.db import migrations as m, models\nimport extra\n"
    return {
        "db/app/migrations/1.py": f"{head}class Migration(m.Migration): operations = [{listed}]"
    }


def laravel(code):
    tables = "".join(f"Schema::create('{t}', fn ($t) => $t->date('d')->nullable());" for t in "ab")
    return {"db/1_a.php": f"<?php return new class {{ function up() {{ {tables} {code} }} }};"}


def liquibase(changes):
    made = (
        f'<createTable tableName="{t}"><column name="c" type="int"/></createTable>' for t in "ab"
    )
    changesets = f"<changeSet>{''.join(made)}</changeSet><changeSet>{changes}</changeSet>"
    return {"db/changelog.xml": f"<databaseChangeLog>{changesets}</databaseChangeLog>"}


ADD = "op.add_column('a', sa.Column('c', sa.Date))"
CHANGE = "Schema::table('a', fn ($t) => $t->date('d')->change());"
UNSURE = {
    "a condition": alembic(f"if os.environ.get('X'): {ADD}"),
    "an early return": alembic(f"if rows(): return\n    {ADD}"),
    "a continue before an inner loop": alembic(
        "for _ in [1]:\n        if rows(): continue\n        for _ in [1]: pass\n        " + ADD
    ),
    "a column's name": alembic("op.add_column('a', sa.Column(name(), sa.Date))"),
    "a helper elsewhere": alembic("add_columns('a')", "from shared import add_columns"),
    "a package's operation": alembic("op.partition('a')"),
    "a Django package's operation": django("extra.Split(model_name='a')"),
    "Django's editor": django("m.RunPython(lambda a, e: e.add_field(a.get_model('app', 'a'), 1))"),
    "a blueprint's macro": laravel("Schema::table('a', fn ($t) => $t->auditColumns());"),
    "a setting": laravel("if (config('x')) { Schema::dropColumns('a', ['d']); }"),
    "another connection": laravel("Schema::connection('logs')->dropColumns('a', ['d']);"),
    "Laravel's version": laravel(CHANGE),
    "a query's result": liquibase(
        '<preConditions onFail="MARK_RAN"><sqlCheck/></preConditions>'
        '<dropColumn tableName="a" columnName="c"/>'
    ),
}


@pytest.mark.parametrize("texts", UNSURE.values(), ids=UNSURE)
def test_what_only_running_tells_leaves_that_table_incomplete(texts):
    catalog = read(texts)
    assert catalog.tables["app.a"].incomplete
    assert not catalog.tables["app.b"].incomplete
    assert {*catalog.unknowns} <= {catalog.tables["app.a"].incomplete}


@pytest.mark.parametrize(
    "texts",
    [
        alembic("for row in rows():\n        op.execute(f'UPDATE a SET id = {row.id}')"),
        alembic(f"if rows(): raise Exception\n    {ADD}"),
        alembic("def deep(x):\n        return [deep(each) for each in x]\n    deep(rows())"),
        django("m.RunPython(extra.fill)", "extra.AddTrigger(model_name='a')"),
        laravel("User::chunk(9, function ($users) { DB::table('a')->update([]); });"),
        liquibase('<insert tableName="a"/><createView viewName="v">SELECT 1</createView>'),
    ],
)
def test_code_that_only_moves_rows_leaves_no_note(texts):
    catalog = read(texts)
    assert (catalog.unknowns, catalog.tables["app.a"].incomplete) == ((), None)


def test_a_history_that_alters_tables_it_never_made_may_have_others():
    assert read(alembic(ADD.replace("'a'", "'earlier'"))).may_have_other_tables
    assert not read(alembic(ADD)).may_have_other_tables


def test_a_change_to_any_table_leaves_all_incomplete():
    code = "foreach (tables() as $n => $c) Schema::table($n, fn ($t) => $t->date($c));"
    assert [bool(each.incomplete) for each in read(laravel(code)).tables.values()] == [True, True]


def test_a_migration_is_never_run(tmp_path):
    read(alembic(f"open({str(tmp_path / 'made')!r}, 'w').write('x')"))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "code",
    [
        "def again():\n        again()\n    again()",
        "for a in range(9000):\n        for b in range(9000): pass",
    ],
)
def test_endless_code_is_given_up_with_a_note(code):
    assert ["loops or nests" in each.reason for each in read(alembic(code)).unknowns] == [True]


@pytest.mark.parametrize(("version", "nullable"), [("^10.0", True), ("^11.0", False)])
def test_composer_says_what_change_keeps(version, nullable):
    table = read(laravel(CHANGE) | {"composer.json": f'{{"laravel/framework": "{version}"}}'})
    assert table.tables["app.a"].columns[0].nullable is nullable


def test_laravel_starts_from_its_dump():
    dump = "CREATE TABLE old (id int); INSERT INTO migrations VALUES (1, '1_a', 1);"
    assert [*read(laravel("") | {"schema/pgsql-schema.sql": dump}).tables] == ["app.old"]


def test_rails_7_on_postgres():
    schema = """ActiveRecord::Schema[7.1].define(version: 1) do
      create_enum "mood", ["glad", "sad"]
      create_table "t", id: :uuid, default: -> { "gen_random_uuid()" } do |t|
        t.enum "mood", enum_type: "mood"
        t.datetime "exact"
        t.datetime "plain", precision: nil
        t.string "tags", default: [], array: true
        t.virtual "twice", type: :integer, as: "(1 + 1)", stored: true
      end
    end"""
    assert catalog_lines(read({"db/schema.rb": schema}, "db/schema.rb"))[1:] == [
        "  id uuid not null default",
        "  mood app.mood (glad, sad)",
        "  exact timestamp(6) without time zone",
        "  plain timestamp without time zone",
        "  tags character varying[] default",
        "  twice integer stored",
        "  primary key (id)",
    ]


def test_a_lone_unique_together_follows_a_renamed_field():
    made = "[(n, models.DateField()) for n in ('x', 'y')], {'unique_together': ('x', 'y')}"
    table = read(django(f"m.CreateModel('c', {made})", "m.RenameField('c', 'x', 'z')"))
    assert [key.columns for key in table.tables["app.app_c"].unique_keys] == [("z", "y")]


def test_tables_that_django_does_not_make_are_presumed():
    tables = read(django("m.CreateModel('Old', [], {'managed': False})")).tables
    assert [name for name, table in tables.items() if table.incomplete] == [
        "app.auth_user",
        "app.app_old",
    ]


@pytest.mark.parametrize(
    ("dialect", "table", "columns", "key"),
    [
        ("sqlserver", "app.renamed", "a bigint, bee int, c int", ("d", "c")),
        ("oracle", "APP.RENAMED", "A NUMBER(38,0), BEE INT, C INT", ("D", "C")),
    ],
)
def test_liquibase_on_other_databases(dialect, table, columns, key):
    catalog = read(project("liquibase"), "db/changelog.xml", dialect)
    found = {name.lower(): each for name, each in catalog.tables.items()}[table.lower()]
    assert ", ".join(f"{each.name} {each.type.sql}" for each in found.columns[:3]) == columns
    assert (found.primary_key, found.incomplete, catalog.unknowns) == (key, None, ())


@pytest.mark.parametrize(
    ("texts", "dialect", "message"),
    [
        (alembic("op.add_column("), "postgres", "db/1.py:8: this is not valid"),
        (laravel("Schema::drop(;"), "postgres", "db/1_a.php:1: this is not valid PHP"),
        ({"db/schema.rb": "ActiveRecord::Schema.define do\n1 +"}, "mysql", "not valid Ruby"),
        (liquibase("<sql>"), "postgres", "db/changelog.xml: this is not valid XML"),
        (alembic(""), "sqlserver", "Alembic.*alembic upgrade head --sql.*--source-url"),
    ],
)
def test_what_cannot_be_read_says_why(texts, dialect, message):
    with pytest.raises(InputError, match=message):
        read(texts, dialect=dialect)


@pytest.mark.parametrize("tool", TOOLS)
def test_a_mangled_migration_never_crashes(tool):
    texts, replayed = project(tool), 0
    for random in map(Random, range(ROUNDS)):
        path = random.choice(sorted(each for each in texts if texts[each]))
        try:
            catalog = read(texts | {path: mangled(texts[path], random, most=2)})
        except InputError as error:
            message = str(error)
        else:
            message, replayed = "db", replayed + 1
            assert UNKNOWN not in "".join(catalog_lines(catalog))
        assert message.startswith("db")
    assert replayed > ROUNDS / 10
