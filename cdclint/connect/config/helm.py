"""Helm templates that only fill in values. The file keeps its own lines and offsets."""

import json
import re
from collections.abc import Callable, Mapping
from contextlib import suppress

from cdclint.connect.config.filling import borrowed, filled, in_file, joined, mapped
from cdclint.connect.config.nodes import Malformed, Member, Members, Node, Scalar, Tree
from cdclint.model.config import Quoting
from cdclint.model.record import replace

_ACTION = re.compile(r"(^[ \t]*+)?(\{\{(?:-\s)?\s*+((?:(?!\{\{).)*?)(?:\s-)?\}\})", re.M | re.S)
_LOGIC = re.compile(r"(?:if|range|with|define|block)\b|\$\w+\s*:?=")
_INDENT = re.compile(r"\|\s*n?indent\s+(\d\d?)\s*$")
_STAND_IN = re.compile(r"\$H\d+X*Z")
_WORD = re.compile(r'"(?:[^"\\]|\\.)*"|[^\s|]+|\|')
_REFERENCE = re.compile(r"\$?\.(?:Values\.|(?=Release|Chart))([\w.]+)")
_AS_IT_IS = ("required", "toYaml", "indent", "nindent", "toString", "int", "quote", "squote")


class HelmTemplate:
    """Parses with a plain word in place of each action, and then puts in what the action gives.

    An action that needs Helm, or any if there are no `values`, stays as it was written.
    """

    def __init__(self, values: list[Node], variables: Mapping[str, str]) -> None:
        self._values = values
        self._variables = variables
        self._actions: dict[str, re.Match[str]] = {}

    def tree(self, path: str, text: str, parse: Callable[[str], Tree]) -> Tree:
        tree = parse(_ACTION.sub(self._stand_in, text))
        tree.comments.extend(a.span(2) for a in self._actions.values() if a[3].startswith("/*"))
        return replace(
            tree, documents=[mapped(in_file(path, d), self._fill) for d in tree.documents]
        )

    def _stand_in(self, action: re.Match[str]) -> str:
        if _LOGIC.match(action[3]):
            raise Malformed(None, "only Helm can run this")
        lead, word, colon = action[1] or "", f"$H{len(self._actions)}", ""
        if action[1] is not None and (indent := _INDENT.search(action[3])):
            lead, colon = " " * int(indent[1]), ":"  # It adds members to a mapping.
        else:
            word = word.ljust(len(action[2].split("\n")[0]) - 1, "X")
        self._actions[f"{word}Z"] = action
        new = "" if action[3].startswith("/*") else f"{lead}{word}Z{colon}"
        return new + re.sub(r"[^\r\n]", " ", action[0][len(new) :])

    def _fill(self, member: Member) -> list[Member]:
        value = member.value
        if not isinstance(value, Scalar):
            return [member]
        if not isinstance(given := self._given(value.text or member.key), Scalar):
            if isinstance(given, Members) and not value.text:
                return given.members
            return [replace(member, value=given)]
        new = filled(member, _STAND_IN, lambda each: self._scalar(each[0], value, member.line))
        # What follows an action that may give its own quotes cannot be written in its place.
        return [replace(new, value=borrowed(new)) if value.text in self._actions else new]

    def _scalar(self, word: str, place: Scalar, line: int) -> Scalar:
        """Helm pastes a value as it is, so between double quotes its backslashes escape."""
        value = joined("", [self._given(word)])
        if place.style is Quoting.DOUBLE_QUOTED and "\\" in (value.text or ""):
            with suppress(ValueError):
                return replace(value, text=json.loads(f'"{value.text}"'))
            raise Malformed(line, "not valid YAML once it is filled in: use `| quote`")
        return value

    def _given(self, word: str) -> Node:
        action = self._actions.get(word)
        if action and self._values:
            with suppress(ValueError):
                return self._pipeline(_WORD.findall(action[3]))
        return Scalar(f"{{{{- {action[3][:100]} }}}}" if action else word)

    def _pipeline(self, words: list[str]) -> Node:
        piped: list[Node] = []
        while words:
            end = words.index("|") if "|" in words else len(words)
            (first, *rest), words = words[:end], words[end + 1 :]
            arguments = [*map(self._operand, rest), *piped]
            piped = [_call(first, arguments) if arguments else self._operand(first)]
        (result,) = piped
        return result

    def _operand(self, word: str) -> Node:
        """A later file of values overrides an earlier one, key by key."""
        if not (reference := _REFERENCE.fullmatch(word)):
            return Scalar(literal if isinstance(literal := json.loads(word), str) else word)
        name, found = reference[1], self._values
        if name in self._variables:
            return Scalar(self._variables[name])
        for key in name.split("."):
            members = (each.member(key) for each in found if isinstance(each, Members))
            found = [borrowed(member) for member in members if member]
        if maps := [each.members for each in found if isinstance(each, Members)]:
            return Members(1, [member for members in maps for member in members])
        is_unset = not found or (isinstance(found[-1], Scalar) and found[-1].text is None)
        return Scalar(f"${{{name}}}") if is_unset else found[-1]


def _call(function: str, arguments: list[Node]) -> Node:
    match function, arguments:
        case "default", [fallback, Scalar(text=str(text), style=style, origin=origin) as value]:
            is_zero = style is Quoting.PLAIN and text in ("false", "0")
            return fallback if is_zero or not text or (text[:2] == "${" and not origin) else value
        case "join", [Scalar(text=str(separator)), value]:
            return joined(separator, value if isinstance(value, list) else [value])
        case _, [*_, value] if function in _AS_IT_IS:
            return value
    raise ValueError(function)
