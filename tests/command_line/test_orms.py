"""Findings, markers, `--base` and bundles, where the migrations are an ORM's or Liquibase's."""

import pytest

from tests.command_line.shop import PASSWORD

ROLE = f"CREATE ROLE cdc PASSWORD '{PASSWORD}'"
MARKER = "cdclint:ignore schema-before-connector: no sink needs it"
# By tool: the file, its text with a place for one more line, that line, and its comment.
MIGRATIONS = {
    "Alembic": (
        "db/versions/a.py",
        "import sqlalchemy as sa\nfrom alembic import op\ndown_revision = None\n"
        f'def upgrade():\n    op.execute("{ROLE}")\n    op.create_table("orders",\n'
        '        sa.Column("id", sa.BigInteger, primary_key=True),\n'
        '        *[sa.Column(n, sa.Integer, nullable=False) for n in ("quantity", "note")],\n@)',
        'sa.Column("coupon", sa.Integer),',
        "# {}",
    ),
    "Django": (
        "db/shop/migrations/0001_initial.py",
        f"from django.db import migrations, models\n"
        f'login = {{"password": "{PASSWORD}", "other": os.getenv("DB_PASSWORD", "{PASSWORD}")}}\n'
        'class Migration(migrations.Migration):\n    operations = [migrations.CreateModel("o", [\n'
        '("id", models.BigAutoField(primary_key=True)), ("quantity", models.IntegerField()),\n'
        '("note", models.IntegerField()),\n@], {"db_table": "orders"})]',
        '("coupon", models.IntegerField()),',
        "# {}",
    ),
    "Rails": (
        "db/schema.rb",
        f'ActiveRecord::Schema.define do\nexecute "{ROLE}"\ncreate_table "orders" do |t|\n'
        't.integer "quantity", "note", null: false\n@end\nend',
        't.integer "coupon"',
        "# {}",
    ),
    "Laravel": (
        "db/2024_orders.php",
        f'<?php return new class {{ function up() {{ DB::statement("{ROLE}");\n'
        "Schema::create('orders', function ($t) {\n"
        "$t->id(); $t->integer('quantity'); $t->integer('note');\n@}); } };",
        "$t->integer('coupon');",
        "// {}",
    ),
    "Liquibase XML": (
        "db/changelog.xml",
        f'<databaseChangeLog><property name="login" value="{PASSWORD}"/><changeSet>\n'
        f'<insert><column value="{PASSWORD}"/></insert><sql>{ROLE};\n'
        "CREATE TABLE orders (id bigint PRIMARY KEY, quantity int NOT NULL, note int)</sql>\n"
        "@</changeSet></databaseChangeLog>",
        '<addColumn tableName="orders"><column name="coupon" type="int"/></addColumn>',
        "<!-- {} -->",
    ),
    "Liquibase YAML": (
        "db/changelog.yaml",
        f"databaseChangeLog:\n- changeSet:\n    changes:\n    - sql: |\n        {ROLE};\n"
        "        CREATE TABLE orders (id bigint PRIMARY KEY, quantity int NOT NULL, note int)\n@",
        "    - addColumn: {tableName: orders, columns: [column: {name: coupon, type: int}]}",
        "# {}",
    ),
}


@pytest.mark.parametrize(("path", "text", "added", "comment"), MIGRATIONS.values(), ids=MIGRATIONS)
def test_a_new_column_is_found_at_its_line(shop, path, text, added, comment):
    (shop.root / "db/001_orders.sql").unlink()
    shop.write(path, text.replace("@", ""))
    shop.connector({"column.include.list": r"public\.orders\.(id|quantity|note)"})
    base = ("--base", shop.commit())
    assert shop.rules(*base) == []

    shop.write(path, text.replace("@", f"{added}\n"))
    [found] = [each for each in shop.findings(*base) if each["severity"] != "info"]
    line = text.count("\n", 0, text.index("@")) + 1
    assert (found["rule"], found["file"], found["line"]) == ("schema-before-connector", path, line)
    assert shop.run("bundle", "--out", "../found", *base).status == 0
    assert found in shop.findings("--config", "../found")
    assert PASSWORD not in shop.read("../found/cdclint-bundle.json")

    shop.write(path, text.replace("@", f"{added} {comment.format(MARKER)}\n"))
    assert shop.run("bundle", "--out", "../marked", *base).status == 0
    assert shop.rules(*base) == shop.rules("--config", "../marked") == []


def test_a_warehouse_needs_sql(shop):
    shop.write("warehouse/changelog.xml", MIGRATIONS["Liquibase XML"][1].replace("@", ""))
    shop.run().assert_refused("warehouse", "Liquibase", "as SQL")
