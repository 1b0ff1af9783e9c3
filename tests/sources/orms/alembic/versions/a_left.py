import sqlalchemy as sa
from alembic import op

revision = "left"
down_revision = "first"


def upgrade():
    op.add_column("orders", sa.Column("from_left", sa.Integer, nullable=False))
    with op.batch_alter_table("orders") as batch:
        batch.alter_column("total", new_column_name="amount", existing_type=sa.Numeric(10, 2))
        batch.alter_column("from_left", type_=sa.BigInteger, existing_nullable=False)
        batch.create_index("one_note", ["plain"], unique=True)
