"""Java properties with positions."""

import re

import javaproperties

from cdclint.connect.config.nodes import (
    Malformed,
    Member,
    Members,
    Scalar,
    Syntax,
    Tree,
)
from cdclint.model.config import Quoting

_GAP = r"(?:[ \t\f]|\\\r?\n)*+"
_KEY = re.compile(rf"{_GAP}(?:\\\r?\n[ \t\f]*+|\\.|[^\\=: \t\f\r\n])*+{_GAP}[=:]?{_GAP}")


def parse_properties(text: str) -> Tree:
    root = Members(1, [])
    tree = Tree(Syntax.PROPERTIES, [root], [], [])
    offset, line = 0, 1
    try:
        for element in javaproperties.parse(text):
            end = offset + len(element.source.rstrip("\r\n"))
            start = end - len(text[offset:end].lstrip(" \t\f"))
            if isinstance(element, javaproperties.KeyValue):
                key = _KEY.match(text, offset, end)
                value = Scalar(element.value, key.end() if key else end, end, Quoting.PROPERTY)
                tree.scalars.append(value)
                root.members.append(Member(element.key, line, value, start))
            elif isinstance(element, javaproperties.Comment):
                tree.comments.append((start, end))
            offset += len(element.source)
            line += element.source.count("\n")
    except javaproperties.InvalidUEscapeError:
        cause = r"not a valid properties file: \u is not followed by four hex digits"
        raise Malformed(line, cause) from None
    return tree
