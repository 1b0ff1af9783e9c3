"""Whatever DDL a real server accepts, the replay ends with that server's catalog."""

import os

import pytest

from tests.sources import random_ddl
from tests.sources.replaying import catalog_lines, replay
from tests.sources.servers import scratch_database

SEEDS = range(int(os.environ.get("CDCLINT_DDL_SEEDS", "8")))
GRAMMARS = {
    "postgres": random_ddl.POSTGRES,
    "postgres-families": random_ddl.POSTGRES_FAMILIES,
    "mysql": random_ddl.MYSQL,
}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("grammar", GRAMMARS)
def test_the_replay_agrees_with_the_server(grammar, seed, request):
    dialect, accepted = grammar.partition("-")[0], []
    with scratch_database(request.getfixturevalue(dialect), dialect) as database:
        for statement in random_ddl.statements(GRAMMARS[grammar], seed, 400):
            try:
                database.run(statement)
            except database.Error:
                continue
            accepted.append(statement)
            if len(accepted) % 5 == 0:
                script = ";\n".join(accepted)
                assert catalog_lines(replay(script, dialect)) == database.lines(), script
    assert len(accepted) >= 20
