from functools import partial

import pytest

from cdclint.model.errors import InputError
from cdclint.model.settings import SqlInput
from cdclint.sources import read_catalog
from cdclint.sources.layouts import read_history, side_files_of
from cdclint.sources.layouts.conditions import should_execute
from tests.sources.replaying import MemoryFiles, column_names

SECRET = "hunter2"
CREATE = "CREATE TABLE t (a int, b int);"
FLYWAY = {"db/sql/V1__t.sql": "CREATE TABLE t (${Column} int);"}
LIQUIBASE = {
    "db/sql/t.sql": "CREATE TABLE t (${column} int);",
    "db/sql/changelog.xml": f'<databaseChangeLog><property name="x" value="{SECRET}"/>'
    '<property name="column" value="a"/><include file="t.sql"/></databaseChangeLog>',
}
SQITCH = {
    "db/sql/pg.plan": f"%uri=https://u:{SECRET}@h\nt 2024",
    "db/sql/up/t.ddl": "CREATE TABLE app.t (a int);",
}
# Each of these projects makes app.t (a).
PROJECTS = {
    "flyway.conf": FLYWAY
    | {
        "db/flyway.conf": f"flyway.password={SECRET}\nflyway.jarDirs=C:\\users\n"
        f"flyway.schemas=app, b\nflyway.placeholders.column=a\nflyway.placeholders.x={SECRET}"
    },
    "flyway.toml": FLYWAY
    | {
        "flyway.toml": '[flyway]\nlocations = ["filesystem:db/sql"]\nenvironment = "prod"\n'
        'placeholders = {column = "a"}\n[environments.prod]\nschemas = ["app"]\n'
        f'password = "{SECRET}"'
    },
    "a container's path": FLYWAY
    | {
        "db/conf/flyway.conf": "flyway.locations=filesystem:/flyway/sql\n"
        "flyway.defaultSchema=app\nflyway.placeholders.column=a"
    },
    "application.yml": FLYWAY
    | {
        "application.yml": f"v: @project.version@\nspring:\n  datasource.password: {SECRET}\n"
        f"  flyway:\n    password: {SECRET}\n    locations: classpath:db/{{vendor}}\n"
        "    default-schema: ${SCHEMA:app}\n    placeholders: {column: a}\n"
        "---\nspring.flyway.default-schema: test"
    },
    "liquibase.properties": LIQUIBASE
    | {
        "liquibase.properties": "changeLogFile: db/sql/changelog.xml\n"
        f"password: {SECRET}\nliquibase.command.defaultSchemaName: app",
        "db/sql/test-changelog.yaml": "databaseChangeLog:\n- include: {file: drop.sql}",
        "db/sql/drop.sql": "DROP TABLE t;",
    },
    "application.properties": LIQUIBASE
    | {"application.properties": f"a.password={SECRET}\nspring.liquibase.default-schema=app"},
    "sqitch.conf": SQITCH
    | {
        "db/sqitch.conf": f'[core]\n\tengine = pg\n\textension = sql\n[engine "pg"]\n'
        f'  target = db:pg://u:{SECRET}@h/d\n  top_dir = sql # here\n  extension = "ddl"\n'
        f"  plan_file = sql/pg.plan\n  deploy_dir = sql/up\n[deploy]\nverify\n"
    },
    "a Sqitch target": SQITCH
    | {
        "db/sql/sqitch.conf": '[core]\nplan_file = pg.plan\ndeploy_dir = up\n[engine "pg"]\n'
        f'target = prod\n[target "prod"]\nuri = db:pg://u:{SECRET}@h/d\nextension = ddl'
    },
}


def catalog(texts, path="db/sql", dialect=None, schema=None, **variables):
    history = partial(read_history, MemoryFiles(texts))
    return read_catalog(history, SqlInput(path, dialect), schema, variables)


@pytest.mark.parametrize("texts", PROJECTS.values(), ids=PROJECTS)
def test_configuration_applies_and_can_be_cut_down_to_what_was_used(texts):
    used = side_files_of(MemoryFiles(texts), {"db/sql": "postgres"})
    assert SECRET not in str(texts | used)
    for files in (texts, texts | used):
        assert column_names(catalog(files), "app.t") == ["a"]


def test_the_users_own_settings_come_first():
    found = catalog(PROJECTS["flyway.conf"], schema="mine", Column="b")
    assert column_names(found, "mine.t") == ["b"]


@pytest.mark.parametrize(
    "config",
    [
        {"flyway.conf": "flyway.locations=filesystem:warehouse\nflyway.schemas=other"},
        {"db/flyway.conf": "flyway.schemas=${env.SCHEMA}"},
        {"application.yml": "{{ a template }}: [spring.flyway"},
    ],
)
def test_configuration_that_settles_nothing_is_passed_over(config):
    assert list(catalog({"db/sql/V1__t.sql": CREATE} | config).tables) == ["public.t"]


def test_an_application_file_that_cannot_be_read_is_noted():
    texts = {"db/sql/V1__t.sql": CREATE, "application.yml": f"a: {SECRET}\n\tflyway:\n"}
    used = side_files_of(MemoryFiles(texts), {"db/sql": "postgres"})
    assert SECRET not in used["application.yml"]
    for files in (texts, texts | used):
        assert [each.location.file for each in catalog(files).unknowns] == ["application.yml"]


def test_only_flyways_locations_run():
    texts = {
        "db/flyway.conf": "flyway.locations=filesystem:sql",
        "db/sql/V1__t.sql": CREATE,
        "db/test/V2__t.sql": "DROP TABLE t;",
    }
    assert list(catalog(texts, "db").tables) == ["public.t"]


@pytest.mark.parametrize("name", ["flyway.toml", "sqitch.conf"])
def test_broken_configuration_is_named_and_not_quoted(name):
    with pytest.raises(InputError, match=f"^db/{name}:1: this is not valid [A-Za-z ]*$"):
        catalog(FLYWAY | {f"db/{name}": f"password = {SECRET} [\n"})


@pytest.mark.parametrize(
    ("variables", "columns", "incomplete"),
    [({"env": "prod"}, ["a", "b"], False), ({"env": "dev"}, ["a"], False), ({}, None, True)],
)
def test_placeholders_decide_should_execute(variables, columns, incomplete):
    texts = {
        "db/sql/V1__t.sql": CREATE,
        "db/sql/V2__b.sql": "ALTER TABLE t DROP b;",
        "db/sql/V2__b.sql.conf": "shouldExecute=(${env}==dev || ${env}==test)",
    }
    found = catalog(texts, **variables)
    assert bool(found.tables["public.t"].incomplete) == incomplete
    assert incomplete or column_names(found, "public.t") == columns


@pytest.mark.parametrize(
    ("expression", "runs"),
    [("FALSE", False), ("a!=b && (a==b || true)", True), ("a==a && a!=a", False), ("no", None)],
)
def test_should_execute(expression, runs):
    assert should_execute(expression) is runs


def test_flyway_goes_back_to_its_own_mysql_database():
    texts = {"db/sql/V1__a.sql": "USE other;", "db/sql/V2__t.sql": CREATE}
    assert list(catalog(texts, dialect="mysql", schema="shop").tables) == ["shop.t"]


def test_sqitchs_deploy_folder_follows_the_plan_beside_it():
    texts = {
        "db/sqitch.plan": "z 2024\na 2024",
        "db/deploy/z.sql": CREATE,
        "db/deploy/a.sql": "ALTER TABLE t DROP b;",
    }
    assert column_names(catalog(texts, "db/deploy"), "public.t") == ["a"]
