import sqlalchemy as sa
from alembic import op

revision = "right"
down_revision = "first"


def has_column(table, name):
    return any(each["name"] == name for each in sa.inspect(op.get_bind()).get_columns(table))


def upgrade():
    for name in ("from_right", "code"):
        if has_column("orders", name):
            continue
        op.add_column("orders", sa.Column(name, sa.Integer))
    op.rename_table("old", "lines")
    op.drop_column("lines", "gone")
    op.create_primary_key("pk_lines", "lines", ["id"])
    op.drop_constraint("by_time", "kinds", type_="unique")
