"""`cdclint explain`."""

from cdclint.cli.arguments import Arguments
from cdclint.cli.console import paint, show
from cdclint.model.errors import InputError
from cdclint.output.explanation import render_rule, render_rule_list
from cdclint.project.options import suggestion
from cdclint.rules import RULES


def run(arguments: Arguments) -> int:
    if arguments.subject is None:
        show(render_rule_list(RULES))
        return 0
    rules = {rule.name: rule for rule in RULES}
    name = arguments.subject.strip().lower()
    if name not in rules:
        hint = suggestion(name, rules) or "; `cdclint explain` lists them"
        raise InputError(f"'{name}' is not a rule{hint}")
    show(render_rule(rules[name], paint))
    return 0
