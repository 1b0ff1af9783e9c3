"""YAML with positions, built from the parser's events so that no alias is ever expanded."""

import re
from typing import NamedTuple, cast

import yaml

from cdclint.connect.config.nodes import (
    Malformed,
    Member,
    Members,
    Node,
    Scalar,
    Syntax,
    Tree,
    check_limits,
)
from cdclint.model.config import Quoting

_STYLES = {
    '"': Quoting.DOUBLE_QUOTED,
    "'": Quoting.SINGLE_QUOTED,
    "|": Quoting.BLOCK,
    ">": Quoting.BLOCK,
}
_CHARACTERS_IN_A_VALUE = 100
"""A long text counts as many values, so that aliases cannot multiply it without limit."""
_NULLS = ("", "~", "null", "Null", "NULL")
_ANCHOR_AND_TAG = re.compile(r"(?:[&!]\S*\s*)*")
_COMMENT = re.compile(r"#[^\r\n]*")
_QUOTED_TEXT = re.compile(r"""(?:,? but (?:found|got))? ['"].*""", re.DOTALL)


def parse_yaml(text: str) -> Tree:
    try:
        return _Builder(text).tree()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        problem = error.problem or ""
        if r"'\t'" in problem:
            problem = "a tab is used where only spaces may be"
        elif "cannot start any token" in problem:
            problem = "a value that starts with @, % or a backtick must be quoted"
        elif "escape" in problem:
            problem = "a backslash between double quotes must be doubled"
        else:  # PyYAML quotes what it found, which may be part of a password.
            problem = _QUOTED_TEXT.sub("", problem) if "found" in problem else problem
        raise Malformed(line, f"not valid YAML: {problem}") from None
    except (yaml.YAMLError, ValueError, OverflowError):
        raise Malformed(None, "not valid YAML: it holds a character that YAML forbids") from None


class _Anchor(NamedTuple):
    node: Node
    values: int
    height: int


class _Builder:
    def __init__(self, text: str) -> None:
        self._text = text
        self._events = yaml.parse(text, yaml.SafeLoader)
        self._tree = Tree(Syntax.YAML, [], [], [])
        self._anchors: dict[str, _Anchor] = {}
        self._deepest = 0
        self._values = 0
        self._read_to = 0

    def tree(self) -> Tree:
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                self._tree.documents.append(self._node(event, 1))
        self._note_comments(len(self._text))
        return self._tree

    def _node(self, event: yaml.NodeEvent, depth: int, is_key: bool = False) -> Node:
        line, values_before = _line(event), self._values
        self._values += 1
        check_limits(line, depth, self._values)
        deepest_before, self._deepest = self._deepest, depth
        node: Node
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise Malformed(line, "not valid YAML: a value starts with * and is not an alias")
            node, values, height = self._anchors[event.anchor]
            self._values += values
            self._deepest += height
            check_limits(line, self._deepest, self._values)
        elif isinstance(event, yaml.ScalarEvent):
            node = self._scalar(event)
            self._values += len(event.value) // _CHARACTERS_IN_A_VALUE
            if not is_key:
                self._tree.scalars.append(node)
        elif isinstance(event, yaml.MappingStartEvent):
            node = self._mapping(line, depth)
        else:
            node = []
            while isinstance(item := next(self._events), yaml.NodeEvent):
                node.append(self._node(item, depth + 1))
        if event.anchor and not isinstance(event, yaml.AliasEvent):
            size = self._values - values_before
            self._anchors[event.anchor] = _Anchor(node, size, self._deepest - depth)
        self._deepest = max(self._deepest, deepest_before)
        return node

    def _mapping(self, line: int, depth: int) -> Members:
        merged: list[Member] = []
        own: list[Member] = []
        while isinstance(event := next(self._events), yaml.NodeEvent):
            key = self._node(event, depth + 1, is_key=True)
            if not isinstance(key, Scalar):
                raise Malformed(_line(event), "not valid YAML: a key is not plain text")
            value = self._node(cast(yaml.NodeEvent, next(self._events)), depth + 1)
            if key.text != "<<":
                own.append(Member(key.text or "", _line(event), value, key.start))
                continue
            for source in reversed(value) if isinstance(value, list) else [value]:
                merged += source.members if isinstance(source, Members) else []
        return Members(line, merged + own)

    def _scalar(self, event: yaml.ScalarEvent) -> Scalar:
        start = event.start_mark.index if event.start_mark else 0
        end = event.end_mark.index if event.end_mark else 0
        prefix, text = _ANCHOR_AND_TAG.match(self._text, start, end), event.value
        if prefix and prefix[0].strip() and prefix.end() == end and not prefix[0].startswith("!!"):
            text = prefix[0]  # An unquoted password that starts with ! or &.
        elif prefix:
            start = prefix.end()
        self._note_comments(start)
        self._read_to = end
        style = _STYLES.get(event.style or "", Quoting.PLAIN)
        is_null = style is Quoting.PLAIN and text in _NULLS
        return Scalar(None if is_null else text, start, end, style, line=_line(event))

    def _note_comments(self, until: int) -> None:
        between_scalars = _COMMENT.finditer(self._text, self._read_to, until)
        self._tree.comments.extend(comment.span() for comment in between_scalars)


def _line(event: yaml.Event) -> int:
    return event.start_mark.line + 1 if event.start_mark else 1
