"""The names of the rules, for the callers that may never need to load them."""


def rule_names() -> list[str]:
    from cdclint.rules import RULES

    return [rule.name for rule in RULES]
