"""Each tool migrates a real Postgres and a real MySQL, and reading must give the same catalog."""

import re
import shutil
import subprocess
import sys
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import pytest

from cdclint.model.settings import SqlInput
from cdclint.project.tree import WorkingTree
from cdclint.sources import read_catalog
from cdclint.sources.layouts import read_history
from tests.sources.replaying import DATABASE, catalog_lines
from tests.sources.servers import scratch_database
from tests.support.systems import require

ORMS = Path(__file__).with_name("orms")
DRIVERS = {
    "alembic": (find_spec("alembic") and sys.executable, "run_alembic.py"),
    "django": (find_spec("django") and sys.executable, "run_django.py"),
    "rails": (
        list(Path("/usr/share").glob("ruby*/*/gems/activerecord-*")) and "ruby",
        "run_rails.rb",
    ),
    "laravel": (
        Path("/usr/share/php/Illuminate").exists() and shutil.which("php"),
        "run_laravel.php",
    ),
}
BOOKKEEPING = re.compile(r"alembic_version|_migrations|ar_internal_metadata|(?i:databasechangelog)")


def tables(lines, tool):
    """Django puts a digest in its keys' names, which cdclint has no need of."""
    found = {}
    for line in lines:
        if not line.startswith(" "):
            own = found[line] = []
        else:
            own.append(re.sub(r"(?<=unique )\S+ ", "", line) if tool == "django" else line)
    return {
        name: [each for each in own if "  unique" not in each]
        + sorted(each for each in own if "  unique" in each)
        for name, own in found.items()
        if not BOOKKEEPING.search(name)
    }


def migrate(tool, dialect, server, request):
    if tool == "liquibase":
        jvm = request.getfixturevalue("jvm")
        from tests.sources.real_runners import liquibase

        assert jvm.submit(liquibase, server, DATABASE, str(ORMS / tool)).result() is None
        return
    program, driver = DRIVERS[tool]
    where = [dialect, str(server.port), server.user, DATABASE, ORMS / tool]
    command = [require(program, tool), ORMS / "drivers" / driver, *where]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout[:1000] + done.stderr[-1000:]


@pytest.mark.parametrize("tool", [*DRIVERS, "liquibase"])
@pytest.mark.parametrize("dialect", ["postgres", "mysql"])
def test_reading_gives_what_the_tool_makes(tool, dialect, request):
    server = request.getfixturevalue(dialect)
    with scratch_database(server, dialect) as database:
        migrate(tool, dialect, server, request)
        real = tables(database.lines(), tool)
    schema = DATABASE if dialect == "mysql" else None
    catalog = read_catalog(
        partial(read_history, WorkingTree(ORMS)), SqlInput(tool, dialect), schema
    )
    assert len(real) > 2
    assert tables(catalog_lines(catalog), tool) == real
