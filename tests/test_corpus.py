import re
from pathlib import Path

import pytest

from cdclint.cli.main import main
from cdclint.rules import LIVE_RULES, RULES
from tests.support.corpus import CASES, lay_out

RUNS = [pytest.param(case, False, id=case.name) for case in CASES] + [
    pytest.param(case, True, id=f"{case.name}/repaired")
    for case in CASES
    if (case / "repaired").is_dir()
]


def raised(folder, severities="error|warning|info"):
    expected = (folder / "expected.txt").read_text("utf-8")
    return set(re.findall(rf"^(?:{severities}) ([a-z-]+) ", expected, re.MULTILINE))


@pytest.mark.parametrize(("case", "repaired"), RUNS)
def test_output_is_as_recorded(case, repaired, tmp_path, monkeypatch, capsys, request):
    arguments = lay_out(case, tmp_path, repaired)
    monkeypatch.chdir(tmp_path)
    status = main(arguments)
    printed = capsys.readouterr()
    output = f"{printed.out}{printed.err}exit {status}\n"
    expected = (case / "repaired" if repaired else case) / "expected.txt"
    if request.config.getoption("--update-corpus"):
        expected.write_text(output, "utf-8")
    assert output == expected.read_text("utf-8")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_a_faulty_case_has_a_healthy_twin(case):
    twin = case / "repaired"
    healthy = twin if twin.is_dir() and not case.name.startswith("ok-") else case
    assert not raised(healthy, "error|warning")
    assert (healthy / "expected.txt").read_text("utf-8").endswith("exit 0\n")


@pytest.mark.parametrize(
    "rule", [r for r in RULES if r.name not in LIVE_RULES], ids=lambda rule: rule.name
)
def test_each_rule_has_a_case_whose_repair_clears_it(rule):
    assert any(
        rule.name in raised(case) - raised(case / "repaired")
        for case in CASES
        if (case / "repaired").is_dir()
    )


@pytest.mark.parametrize("rule", sorted(LIVE_RULES))
def test_each_rule_of_running_systems_has_tests_in_place_of_a_case(rule):
    folders = (Path(__file__).with_name(name) for name in ("health", "live", "reconcile"))
    tests = (path for folder in folders for path in folder.glob("test_*.py"))
    assert any(rule in path.read_text("utf-8") for path in tests)
