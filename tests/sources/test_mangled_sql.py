"""However a script is mangled, the replay gives a catalog or an `InputError`."""

import os
import re
from pathlib import Path
from random import Random

import pytest

from cdclint.model.errors import InputError
from cdclint.sources.state.values import UNKNOWN
from tests.sources.replaying import catalog_lines, replay

CASES = sorted(Path(__file__).with_name("cases").glob("*/*.sql"))
ROUNDS = int(os.environ.get("CDCLINT_MANGLED_ROUNDS", "60"))
ODDITIES = ["()", "(", ")", "''", '""', ";", ",", ".", "@", "*", "NULL", "-1", "9" * 5000, "é", "²"]


def mangled(sql, random, most=12):
    parts = re.findall(r"\w+|\s+|.", sql)
    for _ in range(random.randint(1, most)):
        start = random.randrange(len(parts))
        other = random.choice(parts)
        parts[start : start + random.choice((0, 1, 1, 2, 6))] = random.choice(
            ([], [" ", other, " "], [other], [random.choice(ODDITIES)], ["${x}"])
        )
    return "".join(parts)


@pytest.mark.parametrize("case", CASES, ids=lambda p: f"{p.parent.name}-{p.stem}")
def test_a_mangled_script_never_crashes(case, monkeypatch):
    monkeypatch.setattr("cdclint.sources.replay.MOST_STEPS", 5000)
    sql, replayed = case.read_text("utf-8"), 0
    for seed in range(ROUNDS):
        try:
            catalog = replay(mangled(sql, Random(seed)), case.parent.name)
        except InputError as error:
            message = str(error)
        else:
            message, replayed = "a.sql:", replayed + 1
            assert UNKNOWN not in "".join(catalog_lines(catalog))
            for table in catalog.tables.values():
                assert set(table.primary_key) <= {column.name for column in table.columns}
        assert message.startswith("a.sql:")
    assert replayed > ROUNDS / 3
