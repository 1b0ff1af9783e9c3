"""Each case is a script beside the catalog that a real server had after running it.

Where the server cannot run, the catalog is model-labelled from its manual.
"""

from pathlib import Path

import pytest

from cdclint.model.files import SourceFile
from cdclint.sql.dialects import DIALECTS
from cdclint.sql.statements import split
from tests.sources.replaying import catalog_lines, replay
from tests.sources.servers import scratch_database

CASES = sorted(Path(__file__).with_name("cases").glob("*/*.sql"))
ON_A_SERVER = [case for case in CASES if case.parent.name in ("postgres", "mysql")]
each_case = pytest.mark.parametrize("case", CASES, ids=lambda p: f"{p.parent.name}-{p.stem}")


def recorded(case):
    return case.with_suffix(".txt").read_text("utf-8").splitlines()


@pytest.mark.parametrize("case", ON_A_SERVER, ids=lambda p: f"{p.parent.name}-{p.stem}")
def test_the_server_gives_the_recorded_catalog(case, request):
    dialect, sql = case.parent.name, case.read_text("utf-8")
    with scratch_database(request.getfixturevalue(dialect), dialect) as database:
        # MySQL cuts a script itself. Postgres would run the whole of one in a transaction.
        statements = (each.text for each in split(SourceFile(case.name, sql), DIALECTS[dialect]))
        for batch in [sql.strip()] if dialect == "mysql" else statements:
            database.run(batch)
        lines = database.lines()
    if request.config.getoption("--update-corpus"):
        case.with_suffix(".txt").write_text("\n".join(lines) + "\n", "utf-8")
    assert lines == recorded(case)


@each_case
def test_the_replay_gives_the_recorded_catalog(case):
    assert catalog_lines(replay(case.read_text("utf-8"), case.parent.name)) == recorded(case)
