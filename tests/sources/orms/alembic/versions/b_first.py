import enum

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import mysql, postgresql

revision = "first"
down_revision = None


class Mood(enum.Enum):
    GLAD = "glad"
    SAD = "sad"


class Code(sa.TypeDecorator):
    impl = sa.String(12)
    cache_ok = True


def stamps():
    return [sa.Column(f"{verb}_at", sa.DateTime(timezone=True)) for verb in ("made", "sold")]


def upgrade():
    op.create_table(
        "orders",
        sa.Column("id", sa.BigInteger, primary_key=True),
        sa.Column("code", Code(), unique=True),
        sa.Column("total", sa.Numeric(10, 2), nullable=False, server_default="0"),
        sa.Column("state", sa.Enum("new", "paid", name="state")),
        sa.Column("mood", sa.Enum(Mood)),
        sa.Column("plain", sa.Enum("a", "bcd", native_enum=False)),
        sa.Column("data", sa.JSON().with_variant(postgresql.JSONB(), "postgresql")),
        sa.Column("note", sa.Text().with_variant(mysql.LONGTEXT(), "mysql", "mariadb")),
        sa.Column("seen", sa.TIMESTAMP(), server_default=sa.func.now()),
        sa.Column("twice", sa.Integer, sa.Computed("2 * 3", persisted=True)),
        *stamps(),
    )
    types = [sa.Boolean, sa.Date, sa.Time, sa.Float, sa.Float(24), sa.Double, sa.Interval]
    types += [sa.LargeBinary, sa.SmallInteger, sa.Uuid, sa.Unicode(3), sa.CHAR(2), sa.PickleType]
    if op.get_bind().dialect.name == "postgresql":
        types += [sa.ARRAY(sa.String), postgresql.INET, postgresql.TIMESTAMP(precision=3)]
    else:
        types += [mysql.TINYINT(1), mysql.INTEGER(unsigned=True), mysql.DATETIME(fsp=6)]
    op.create_table(
        "kinds",
        *(sa.Column(f"c{number}", kind) for number, kind in enumerate(types)),
        sa.Column("a", sa.Integer),
        sa.Column("b", sa.Integer),
        sa.PrimaryKeyConstraint("b", "a", name=op.f("pk_kinds")),
        sa.UniqueConstraint("c1", "c2", name="by_time"),
    )
    op.create_table("old", sa.Column("id", sa.Integer), sa.Column("gone", sa.Integer))
