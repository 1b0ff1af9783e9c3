import pytest

from cdclint.model.errors import InputError
from cdclint.sources.layouts import read_history
from tests.sources.replaying import MemoryFiles, column_names, replay

CREATE = "CREATE TABLE t (a int);"
GOOSE = f"-- +goose Up\n{CREATE}"
JOURNAL = '{"entries": [{"tag": "0001_b"}, {"tag": "0000_a"}]}'
CHANGELOG = """<databaseChangeLog>
  <include file="classpath:db/z.sql"/> <!-- <include file="old.sql"/> -->
  <includeAll path="changes" relativeToChangelogFile="true"/>
</databaseChangeLog>"""


def history(names, texts=None, dialect=None):
    files = dict.fromkeys(names, CREATE) | (texts or {})
    return read_history(MemoryFiles({f"db/{n}": text for n, text in files.items()}), "db", dialect)


# The files that run, in order; the others in the folder; and any that need a text of their own.
ORDERS = {
    "plain": ("1_a.sql 2_b.sql 10_c.sql", "README.md 2_b_down.sql .hidden.sql", {}),
    "dates of two lengths": ("20240101120000_a.sql 20240102_b.sql", "", {}),
    "a name that only ends in down": ("1_add_drop_down.sql", "", {}),
    "golang-migrate and sqlx": ("2_a.up.sql 10_b.up.sql", "2_a.down.sql 10_b.down.sql", {}),
    "goose": ("2_a.sql 10_b.sql", "seed.sql", {"10_b.sql": GOOSE, "2_a.sql": GOOSE}),
    "Flyway": (
        "beforeMigrate__x.sql V1__a.sql later/V1_2__b.sql V1.10__c.sql R__v.sql afterMigrate.sql",
        "U1__a.sql afterClean.sql",
        {},
    ),
    "Flyway baseline": ("B2__all.sql V3__c.sql", "V1__a.sql V2__b.sql", {}),
    "Prisma": ("0_init/migration.sql 2024_a.sql/migration.sql", "migration_lock.toml", {}),
    "Diesel": ("20170920_a/up.sql 2017-09-26-0_b/up.sql", "20170920_a/down.sql loose.sql", {}),
    "Drizzle": ("0001_b.sql 0000_a.sql", "0002_c.sql", {"meta/_journal.json": JOURNAL}),
    "mysql-patcher": ("patch-001-002.sql patch-002-010.sql", "patch-002-001.sql", {}),
    "Liquibase": ("z.sql changes/a.sql changes/b.sql", "old.sql", {"changelog.xml": CHANGELOG}),
    "Sqitch": (
        "deploy/b@v1.sql deploy/a.sql deploy/b.sql",
        "revert/a.sql",
        {"sqitch.plan": "%project=x\nb 2024\na [b] 2024\n@v1 2024\nb [b@v1] 2024"},
    ),
    "Sqitch, reworked two tags later": (
        "deploy/b@v2.sql deploy/a.sql deploy/b.sql",
        "",
        {"sqitch.plan": "b 2024\n@v1 2024\na 2024\n@v2 2024\nb [b@v2] 2024"},
    ),
    "reverse files": ("1_up_a.sql 2_b.ddl", "1_down_a.sql 2_b.revert.ddl undo_2_b.ddl", {}),
    "a folder of reverse files": ("1/a.sql", "1/rollback/a.sql", {}),
    "golang-migrate's endings": ("2_a.up.pgsql 10_b.up.pg", "2_a.down.pgsql 10_b.down.pg", {}),
    "golang-migrate without up": ("1_a.up.sql", "2_b.sql", {}),
    "sqlx without up": ("1_a.up.sql 2_b.sql", "1_a.down.sql", {"Cargo.toml": ""}),
    "refinery": ("V1__a.sql U2__b.sql V3__c.sql", "", {}),
    "dbmate": ("10_b.sql 2_a.sql", "seed.sql", {"2_a.sql": "-- migrate:up"}),
    "sql-migrate": ("2_a.sql 10_b.sql a.sql", "", {"2_a.sql": "-- +migrate Up"}),
    "tern": ("1_a.sql 2_b.sql", "x.sql", {"2_b.sql": "---- create above / drop below ----"}),
    "MyBatis": ("bootstrap.sql 1_a.sql", "onabort.sql", {"1_a.sql": "-- //@UNDO"}),
    "Play": ("1.sql 2.sql", "4.sql", {"1.sql": "# --- !Ups"}),
    "Atlas": ("10_b.sql 2_a.sql", "atlas.sum", {}),
    "Atlas checkpoint": ("2_b.sql 3_c.sql", "1_a.sql", {"2_b.sql": "-- atlas:checkpoint\n"}),
    "yoyo": ("b.sql a.sql z.sql post-apply.sql", "a.rollback.sql", {"a.sql": "-- depends: b"}),
    "graphile-migrate": ("committed/000001.sql committed/000002-b.sql", "current.sql", {}),
    "db-migrate": ("sqls/1-a-up.sql", "1-a.js sqls/1-a-down.sql sqls/2-gone-up.sql", {}),
    "Hasura": ("default/2_a/up.sql default/10_b/up.sql", "default/2_a/down.sql", {}),
    "Postgrator": ("2.do.a.sql 10.do.sql", "2.undo.a.sql seed.sql", {}),
    "Ragtime": ("a.up.1.sql a.up.2.sql b.up.sql", "a.down.1.sql", {}),
    "Migratus": ("2-a.up.sql old/10-b.up.sql", "2-a.down.sql seed.sql", {}),
    "Pop": ("1_a.postgres.up.sql 2_b.up.sql", "1_a.up.sql 1_a.mysql.up.sql 2_b.mysql.up.sql", {}),
    "a folder for each release": ("v1.2/a.sql v1.10/a.sql", "", {}),
}


@pytest.mark.parametrize(("order", "others", "texts"), ORDERS.values(), ids=ORDERS)
def test_files_run_in_their_runners_order(order, others, texts):
    found = history(f"{order} {others}".split(), texts)
    assert [file.path for file in found.files] == [f"db/{name}" for name in order.split()]


@pytest.mark.parametrize(
    ("names", "versions", "sequential"),
    [
        ("1_a.up.sql 1_a.down.sql 3_b.up.sql", [(1,), (3,)], True),
        ("003_2024_prices.sql 004_b.sql 005_c.sql", [(3,), (4,), (5,)], True),
        ("20240101_a.sql 20240301_b.sql", [(20240101,), (20240301,)], False),
        ("V1.0__a.sql V1.5__b.sql R__c.sql", [(1,), (1, 5), None], False),
        ("20240101000000_a/migration.sql 20240101000000_b/migration.sql", [None, None], False),
    ],
)
def test_only_counted_migrations_can_have_gaps(names, versions, sequential):
    migrations = history(names.split()).migrations
    assert [each.version for each in migrations] == versions
    assert {each.sequential for each in migrations} == {sequential}


@pytest.mark.parametrize(
    ("up", "down"),
    [
        ("-- +goose Up", "-- +goose Down"),
        ("--  +migrate up notransaction", "-- +migrate Down"),
        ("-- migrate:up", "-- migrate:down transaction:false"),
        ("", "---- create above / drop below ----"),
        ("", "-- //@UNDO"),
        ("", "// //@UNDO"),
        ("-- Up Migration", "---- down  migration"),
        ("-- !Ups", "# --- !Downs"),
        ("-- migration.sql --", "-- down.sql --"),
        ("-- ==== UP ====", "-- ==== DOWN ===="),
    ],
)
def test_down_sections_are_left_out(up, down):
    (file,) = read_history(
        MemoryFiles({"-": f"{up}\n{CREATE}\n{down}\nDROP TABLE t;\n"}), "-"
    ).files
    assert file.text.splitlines()[1:] == [CREATE, "", ""]


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        (f"{CREATE}\n-- Down Migration\nALTER TABLE t ADD b int;", "a b"),
        (f"CREATE TABLE t (z int);\n-- Up Migration\n{CREATE}", "a"),
        (f"CREATE TABLE t (z int);\n-- +migrate Up\n{CREATE}", "a"),
        (
            f"# t\n# --- !Ups\n# It's t\n{CREATE}DO $$ BEGIN ALTER TABLE t ADD b int;; END $$;",
            "a b",
        ),
        ("CREATE TABLE t (a int)\n--;;\nALTER TABLE t ADD b int", "a b"),
        ("-- atlas:delimiter \\n\\n\nCREATE TABLE t (a int)\n\nALTER TABLE t ADD b int", "a b"),
        (f'{{{{ template "shared/x.sql" . }}}}\n{CREATE}', "a"),
    ],
)
def test_a_runners_comments_say_what_runs(text, columns):
    assert column_names(replay(text), "public.t") == columns.split()


def test_migrations_that_depend_on_each_other_are_refused():
    with pytest.raises(InputError, match="depend on each other"):
        history([], {"a.sql": "-- depends: b", "b.sql": "-- depends: a"})


def test_an_up_section_keeps_its_lines_after_a_down_section():
    text = f"-- +goose Down\nDROP TABLE t;\n-- +goose Up\n{CREATE}"
    assert history([], {"1.sql": text}).files[0].text.splitlines()[3] == CREATE


def test_liquibase_changesets_for_other_databases_are_left_out():
    text = (
        "--liquibase formatted sql\n--changeset a:1 dbms:postgresql\nSELECT 'pg'\n"
        "--changeset a:2 dbms:!postgresql endDelimiter:/\nSELECT 'other'\n/\n"
    )
    postgres, mysql = (history([], {"a.sql": text}, d).files[0].text for d in ("postgres", "mysql"))
    assert ("'pg'" in postgres, "'other'" in postgres) == (True, False)
    assert ("'pg'" in mysql, "'other'\n;" in mysql) == (False, True)


@pytest.mark.parametrize(
    ("names", "texts", "noted", "hides_tables"),
    [
        ("2_b.go", {"1_a.sql": GOOSE}, "2_b.go", True),
        ("2_b.js", {"1_a.sql": "-- Up Migration"}, "2_b.js", True),
        ("1.do.sql 2.do.js 2.undo.js", {}, "2.do.js", True),
        ("committed/000001.sql current.sql", {}, "current.sql", False),
        ("V1__a.sql V2__b.java", {}, "V2__b.java", True),
        ("V1__a.sql V2__b.sql V3_one_underscore.sql", {}, "V3_one_underscore.sql", False),
        ("seed.sql migrations/1_a.sql migrations/2_b.sql", {}, "migrations/1_a.sql", False),
    ],
)
def test_a_file_that_is_not_read_is_noted(names, texts, noted, hides_tables):
    found = history(names.split(), texts)
    assert [unknown.location.file for unknown in found.unknowns] == [f"db/{noted}"]
    assert found.may_have_other_tables == hides_tables


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("2024_x.rb", "class X < ActiveRecord::Migration[7.1]", "Rails.*db:schema:dump"),
        ("queue_schema.rb", "ActiveRecord::Schema[7.1].define", "Rails.*db:schema:dump"),
        ("2024_x.js", "knex.schema.createTable()", "Knex.*pg_dump.*--source-url"),
        ("2024_x.kt", "", "another tool.*pg_dump.*--source-url"),
        ("notes.txt", "", "has no .sql files"),
        ("1_a.down.sql", "", "only reverse migrations"),
        ("postgres/a.sql", "", "name one below it: postgres"),
        ("meta/_journal.json", "{", "not a Drizzle journal"),
        ("changelog.xml", CHANGELOG, "includes classpath:db/z.sql, which is not in db"),
    ],
)
def test_a_folder_that_cannot_be_read_says_why(name, text, cause):
    with pytest.raises(InputError, match=f"^db.*{cause}"):
        history([], {name: text})
