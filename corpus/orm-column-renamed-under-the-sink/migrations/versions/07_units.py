from alembic import op

revision = "07"
down_revision = "a1"


def upgrade():
    op.alter_column("orders", "quantity", new_column_name="units")
