"""Flyway and Liquibase migrate a real Postgres, and the replay must give the same columns.

Each script adds a column of its own, so the order of the columns is the order of the scripts.
"""

import json
import os
import random
from functools import partial
from itertools import count

import pytest

from cdclint.model.settings import SqlInput
from cdclint.project.tree import WorkingTree
from cdclint.sources import read_catalog
from cdclint.sources.layouts import read_history

SEEDS = range(int(os.environ.get("CDCLINT_RUNNER_SEEDS", "3")))
COLUMNS = """SELECT table_schema || '.' || table_name, array_agg(column_name::text ORDER BY
    ordinal_position) FROM information_schema.columns WHERE table_name = 't' GROUP BY 1"""
FORMATTED = "--liquibase formatted sql\n"
DATABASES = (f"runner_{number}" for number in count())


def adds(column):
    return f"CREATE TABLE IF NOT EXISTS t ();\nALTER TABLE t ADD IF NOT EXISTS {column} int;\n"


def scripts(names):
    return {f"sql/{name}": adds(f"c{number}") for number, name in enumerate(names)}


def changesets(*options):
    parts = (f"--changeset a:{n} {each}\n{adds(f's{n}')}" for n, each in enumerate(options))
    return FORMATTED + "".join(parts)


def changelog(*entries, options=""):
    return {
        "sql/changelog.json": json.dumps({"databaseChangeLog": entries}),
        "liquibase.properties": f"changelogFile=sql/changelog.json\n{options}".strip(),
    }


def include(name, **attributes):
    return {"include": {"file": f"sql/{name}", **attributes}}


def word(rng):
    return "".join(rng.choices("aAbZ_- 019", k=rng.randint(1, 4))).strip() + "x"


def random_flyway(seed):
    rng = random.Random(seed)
    versions = {
        (rng.randint(1, 12), *rng.choices((1, 2, 10), k=rng.randint(0, 2))) for _ in range(12)
    }
    names = []
    for version in sorted(versions):
        written = rng.choice("._").join(f"{part:0{rng.randint(1, 3)}}" for part in version)
        for prefix in rng.choice(("V", "V", "V", "VU", "VV")):
            names.append(f"{prefix}{written}__{word(rng)}")
            written += ".7"
    descriptions = {word(rng).replace("_", " ") for _ in range(6)}
    names += (f"R__{each.replace(' ', rng.choice(' _'))}" for each in sorted(descriptions))
    events = ("beforeMigrate", "afterMigrate", "afterVersioned", "afterEachMigrate", "afterClean")
    names += (f"{rng.choice(events)}__{word(rng)}{number}" for number in range(4))
    folders = ("", "", "a/", "Z/b/")
    return scripts(rng.choice(folders) + name + rng.choice((".sql", ".SQL")) for name in names)


def random_liquibase(seed):
    rng = random.Random(seed)
    folders = ("all/", "all/", "all/a/", "all/a-b/", "all/10/", "all/2/x/")
    files = scripts(f"{rng.choice(folders)}{word(rng)}{number}.sql" for number in range(12))
    options = ("", "dbms:mysql", "dbms:!h2", "context:a", "context:!a", "labels:x", "labels:y,z")
    for name in rng.sample(sorted(files), 6):
        files[name] = f"{FORMATTED}--changeset a:1 {rng.choice(options)}\n{files[name]}"
    depth = rng.choice(({}, {"maxDepth": 2}, {"minDepth": 2}))
    given = rng.choice(("", "contextFilter=a", "labelFilter=!x"))
    return files | changelog({"includeAll": {"path": "sql/all", **depth}}, options=given)


FLYWAY = {
    "callbacks": scripts(
        f"{name}.sql"
        for name in [
            "afterMigrate",
            "afterMigrateApplied",
            "R__b",
            "R__a_b",
            "R__aB",
            "beforeRepeatables",
            "V2__a",
            "afterVersioned",
            "V1",
            "afterEachMigrate",
            "beforeEachMigrate",
            "beforeMigrate__b",
            "beforeMigrate",
            "afterMigrateError",
            "v3__lower",
            "V4_one",
        ]
    ),
    "no repeatables": scripts(["V1__a.sql", "beforeRepeatables.sql", "afterVersioned.sql"]),
    "baseline": scripts(["V1__a.sql", "B1__a.sql", "V2__a.sql", "B2__a.sql", "V3__a.sql"]),
    "names": scripts(["10-a.pg", "9-b.ddl", "8-c.sql", "again-a.pg", "V1__a.pg", "11-a.pg"])
    | {
        "flyway.conf": "flyway.sqlMigrationPrefix=\nflyway.sqlMigrationSeparator=-\n"
        "flyway.sqlMigrationSuffixes=.pg,.ddl\nflyway.repeatableSqlMigrationPrefix=again\n"
        "flyway.target=10"
    },
    "schemas and placeholders": {
        "sql/V1__a.sql": adds("[[Column]]"),
        "flyway.conf": "flyway.schemas=app,other\nflyway.placeholders.column=given\n"
        "flyway.placeholderPrefix=[[\nflyway.placeholderSuffix=]]",
    },
    "a search path ends with its script": {
        "sql/V1__a.sql": f"CREATE SCHEMA app; SET search_path TO app; {adds('a')}",
        "sql/V2__b.sql": "CREATE TABLE t (b int);",
    },
    "a callback sets the search path": {
        "sql/beforeEachMigrate.sql": "CREATE SCHEMA IF NOT EXISTS app; SET search_path TO app;",
        "sql/V1__a.sql": adds("a"),
    },
    "another runner's comments": {"sql/V1__a.sql": f"-- migrate:up\n-- migrate:down\n{adds('a')}"},
} | {f"seed {seed}": random_flyway(seed) for seed in SEEDS}

CHOSEN = changesets(
    *[
        "",
        "dbms:none",
        "dbms:mysql,postgresql",
        "dbms:!postgresql",
        "ignore:true",
        "context:test",
        "context:@test",
        'contextFilter:"prod and !(eu or test)"',
        "context:test,prod",
        "labels:x",
        "labels:y",
    ]
)
LIQUIBASE = {
    "no contexts": {"sql/a.sql": CHOSEN} | changelog(include("a.sql")),
    "contexts and labels": {"sql/a.sql": CHOSEN}
    | changelog(include("a.sql"), options="contextFilter=Prod\nlabelFilter=x or z"),
    "skipped lines": {
        "sql/a.sql": f"{FORMATTED}{adds('before')}--changeset a:1\n{adds('a')}"
        f"--ignoreLines:2\n{adds('b')}{adds('c')}--ignoreLines:start\n{adds('d')}"
        f"--ignoreLines:end\n{adds('e')}--rollback DROP TABLE t;\n"
        "/* liquibase rollback\nDROP TABLE t;\n*/\n"
        "--changeset a:2\nALTER TABLE t ADD f int\n/\n",
        "sql/raw.sql": f"-- Not the first line:\n{changesets('ignore:true')}",
    }
    | changelog(include("a.sql"), include("raw.sql")),
    "includes": scripts(
        ["a.sql", "b.sql", "c.sql", "d.sql", "all/x.up.sql", "all/y.sql", "sub/a.sql"]
    )
    | {
        "sql/sub/more.xml": '<databaseChangeLog xmlns="http://www.liquibase.org/xml/ns/dbchangelog"'
        ' xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation='
        '"http://www.liquibase.org/xml/ns/dbchangelog'
        ' http://www.liquibase.org/xml/ns/dbchangelog/dbchangelog-latest.xsd">'
        '<include file="sql/d.sql"/><include relativeToChangelogFile="true" file="a.sql"/>'
        "</databaseChangeLog>"
    }
    | changelog(
        include("a.sql", ignore=True),
        include("b.sql", context="test"),
        include("c.sql", labels="x"),
        include("gone.sql", errorIfMissing=False),
        include("sub/more.xml"),
        {"includeAll": {"path": "sql/all/", "endsWithFilter": ".up.sql"}},
        {"includeAll": {"path": "sql/gone", "errorIfMissingOrEmpty": False}},
        options="contextFilter=prod\nlabelFilter=y",
    ),
    "properties and schema": {
        "sql/a.sql": f"{FORMATTED}--property name:one value:late\n--property name:two value:b\n"
        f"--changeset a:1\n{adds('${one}')}{adds('${two}')}"
    }
    | changelog(
        {"property": {"name": "one", "value": "other", "dbms": "mysql"}},
        {"property": {"name": "one", "value": "a"}},
        include("a.sql"),
        options="defaultSchemaName=made",
    ),
} | {f"seed {seed}": random_liquibase(seed) for seed in SEEDS}


@pytest.mark.parametrize(
    ("runner", "files"),
    [
        pytest.param(runner, files, id=f"{runner}, {name}")
        for runner, projects in {"flyway": FLYWAY, "liquibase": LIQUIBASE}.items()
        for name, files in projects.items()
    ],
)
def test_the_replay_runs_what_the_runner_does(runner, files, jvm, postgres, tmp_path):
    from tests.sources import real_runners

    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")
    database = next(DATABASES)
    postgres.create_database(database)
    with postgres.connect(database) as connection:
        connection.execute("CREATE SCHEMA made")
        migrate = getattr(real_runners, runner)
        assert jvm.submit(migrate, postgres, database, str(tmp_path)).result() is None
        real = dict(connection.execute(COLUMNS).fetchall())
    catalog = read_catalog(partial(read_history, WorkingTree(tmp_path)), SqlInput("sql"))
    assert real
    assert {name: [c.name for c in table.columns] for name, table in catalog.tables.items()} == real
