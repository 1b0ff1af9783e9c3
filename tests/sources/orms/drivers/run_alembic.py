"""Applies a folder's revisions: DIALECT PORT USER DATABASE FOLDER."""

import sys

import sqlalchemy
from alembic.config import Config
from alembic.runtime.environment import EnvironmentContext
from alembic.script import ScriptDirectory

dialect, port, user, database, folder = sys.argv[1:]
driver = {"postgres": "postgresql+psycopg", "mysql": "mysql+pymysql"}[dialect]
engine = sqlalchemy.create_engine(f"{driver}://{user}@127.0.0.1:{port}/{database}")
scripts = ScriptDirectory(folder)
context = EnvironmentContext(Config(), scripts, fn=lambda at, _: scripts._upgrade_revs("heads", at))
with engine.begin() as connection, context:
    context.configure(connection)
    context.run_migrations()
