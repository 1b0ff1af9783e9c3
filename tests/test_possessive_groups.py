"""Before 3.11.5, as on Debian 12, Python keeps what the failed last turn of `(?:...)*+` took.

`(?>...)*+` means the same, and is right on every release.
"""

import ast
import re
from pathlib import Path

SOURCE = Path(__file__).parents[1] / "cdclint"
# An escape, a character class, an opening, or a closing with any possessive quantifier.
PART = re.compile(r"\\.|\[\^?\]?(?:\\.|[^]\\])*\]|(\((?:\?>)?)|(\))((?:[*+?]|\{[\d,]+\})\+)?")


def has_plain_possessive_group(pattern):
    opened = []
    for opening, closing, possessive in PART.findall(pattern):
        if opening:
            opened.append(opening)
        elif closing and opened and opened.pop() == "(" and possessive:
            return True
    return False


def strings_in(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        parts = node.values if isinstance(node, ast.JoinedStr) else [node]
        yield "".join(str(part.value) for part in parts if isinstance(part, ast.Constant))


def test_a_group_that_repeats_possessively_is_atomic():
    assert has_plain_possessive_group(r"(?:[(]|(?>a)\))*+")
    texts = (text for path in SOURCE.rglob("*.py") for text in strings_in(path))
    assert list(filter(has_plain_possessive_group, texts)) == []
