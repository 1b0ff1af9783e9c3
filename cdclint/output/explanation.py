"""What `cdclint explain` prints."""

import textwrap
from collections.abc import Sequence

from cdclint.output.colour import Paint, Style
from cdclint.rules.rule import Rule


def render_rule(rule: Rule, paint: Paint) -> str:
    parts = [f"{paint(rule.name, Style.BOLD)} ({rule.severity})\n{rule.summary}"]
    for section in f"\n{rule.explanation}".split("\n## ")[1:]:
        heading, _, text = section.strip().partition("\n\n")
        parts.append(f"{paint(heading, Style.BOLD)}\n{textwrap.indent(text, '  ')}")
    return "\n\n".join(parts) + "\n"


def render_rule_list(rules: Sequence[Rule]) -> str:
    width = max(len(rule.name) for rule in rules)
    return "".join(f"{rule.name:{width}}  {rule.severity:7}  {rule.summary}\n" for rule in rules)
