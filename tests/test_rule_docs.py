import re
from pathlib import Path

import pytest

from cdclint.rules import RULES

PAGE = Path(__file__).parents[1] / "docs" / "rules.md"
INTRODUCTION = """\
# Rules

<!-- Made from the docstrings in cdclint/rules/: pytest tests/test_rule_docs.py --update-corpus -->

`cdclint explain RULE` prints the same text. The severity is the most that a rule gives by default:
an error is something that the files prove, and where the outcome depends on a version, a converter
or a guess, the finding is a warning that says what to state. [Settings](settings.md) can change a
severity or accept a finding.

| Rule | Severity | Raised when |
|---|---|---|
"""


def render():
    rows = [f"| [`{r.name}`](#{r.name}) | {r.severity} | {r.summary} |\n" for r in RULES]
    sections = [f"\n## {rule.name}\n\n{rule.summary}\n\n{run_in(rule)}\n" for rule in RULES]
    return "".join([INTRODUCTION, *rows, *sections])


def run_in(rule):
    return re.sub(
        r"^## (\w+)\n\n(?! )|^## (\w+)", r"**\1\2.** ", rule.explanation, flags=re.M
    ).replace(" \n", "\n")


def test_the_page_is_current(request):
    if request.config.getoption("--update-corpus"):
        PAGE.write_text(render(), "utf-8")
    assert PAGE.read_text("utf-8") == render()


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_each_rule_explains_itself(rule):
    headings = re.findall(r"^## (.+)", rule.explanation, re.M)
    assert headings == ["Symptom", "Cause", "Example", "Fix", "Repair"]
    assert "\n" not in rule.summary
