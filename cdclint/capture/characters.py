"""The two ways in which Debezium replaces a character that a name may not have."""

import re


def _code_units(character: str) -> list[str]:
    """Java works in UTF-16, where a character such as an emoji counts twice."""
    return character.encode("utf-16-be", "surrogatepass").hex(" ", 2).split()


def underscored(match: re.Match[str]) -> str:
    return "_" * len(_code_units(match[0]))


def spelt_out(match: re.Match[str]) -> str:
    return "".join(f"_u{unit}" for unit in _code_units(match[0]))
