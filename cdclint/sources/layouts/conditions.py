"""The conditions that turn a script off: Flyway's `shouldExecute`, and Liquibase's contexts."""

import re
from collections.abc import Callable

_OR = re.compile(r"\|\||,|(?<!\S)or(?!\S)", re.IGNORECASE)
_AND = re.compile(r"&&|(?<!\S)and(?!\S)", re.IGNORECASE)
_NOT = re.compile(r"!|not\s", re.IGNORECASE)
_COMPARISON = re.compile(r"([=!]=)")


def holds(expression: str, test: Callable[[str], bool]) -> bool:
    """`test` decides each term between the brackets and the operators."""

    def term(text: str) -> bool:
        negation = _NOT.match(text)
        text = text[negation.end() :].strip() if negation else text
        value = text.lower() == "true" or (text.lower() != "false" and test(text))
        return value != bool(negation)

    def flat(parts: list[str]) -> bool:
        alternatives = _OR.split(" ".join(parts))
        return any(all(term(t.strip()) for t in _AND.split(each)) for each in alternatives)

    opened: list[list[str]] = [[]]
    for part in re.split(r"([()])", expression):
        if part == "(":
            opened.append([])
        elif part == ")" and len(opened) > 1:
            inner = flat(opened.pop())
            opened[-1].append(str(inner))
        else:
            opened[-1].append(part)
    return flat(opened[0])


def should_execute(expression: str) -> bool | None:
    """None if it is not made of `true`, `false` and comparisons."""
    unread = []

    def compared(term: str) -> bool:
        match _COMPARISON.split(term):
            case [left, operator, right]:
                return (left.strip() == right.strip()) == (operator == "==")
        unread.append(term)
        return False

    result = holds(expression, compared)
    return None if unread else result
