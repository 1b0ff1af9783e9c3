import sqlalchemy as sa
from alembic import op

revision = "merge"
down_revision = ("left", "right")


def upgrade():
    op.execute(sa.table("lines", sa.column("id")).update().values(id=1))
    op.get_bind().execute(sa.text("ALTER TABLE lines_ ADD raw date".replace("lines_", "orders")))
    op.drop_constraint("pk_kinds", "kinds", type_="primary")
    op.alter_column("kinds", "a", nullable=True, existing_type=sa.Integer)
    if "lines" not in sa.inspect(op.get_bind()).get_table_names():
        op.drop_table("orders")
