"""Java properties with positions."""

import re

import javaproperties

from cdclint.connect.config.nodes import Malformed, Member, Members, Scalar, Syntax, Tree
from cdclint.model.config import Quoting

_LOGICAL_LINE = re.compile(
    r"(?:[ \t\f]*+[#!][^\r\n]*+|(?>[^\\\r\n]++|\\(?:\r\n|.|\Z))*+)(?:\r\n?|\n|\Z)", re.DOTALL
)
_CONTINUATION = re.compile(r"\\(?:\r\n?|\n)[ \t\f]*+|(\\.)")
_GAP = r"(?>[ \t\f]|\\\r?\n)*+"
_KEY = re.compile(rf"{_GAP}(?>\\\r?\n[ \t\f]*+|\\.|[^\\=: \t\f\r\n])*+{_GAP}[=:]?{_GAP}")


def parse_properties(text: str) -> Tree:
    root = Members(1, [])
    tree = Tree(Syntax.PROPERTIES, [root], [], [])
    offset, line = 0, 1
    try:
        for source in _LOGICAL_LINE.findall(text):
            # The library's own joining of continued lines takes time with their square.
            joined = _CONTINUATION.sub(r"\1", source) if "\\" in source else source
            element = next(javaproperties.parse(joined), None)
            end = offset + len(source.rstrip("\r\n"))
            start = end - len(text[offset:end].lstrip(" \t\f"))
            if isinstance(element, javaproperties.KeyValue):
                key = _KEY.match(text, offset, end)
                value = Scalar(element.value, key.end() if key else end, end, Quoting.PROPERTY)
                tree.scalars.append(value)
                root.members.append(Member(element.key, line, value, start))
            elif isinstance(element, javaproperties.Comment):
                tree.comments.append((start, end))
            offset += len(source)
            line += source.count("\n")
    except javaproperties.InvalidUEscapeError:
        cause = r"not a valid properties file: \u is not followed by four hex digits"
        raise Malformed(line, cause) from None
    return tree
