"""Debezium's lists of patterns, matched without trying every entry on every name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from cdclint.connect.patterns.characters import fold
from cdclint.connect.patterns.errors import PatternRefused, PatternUntranslatable
from cdclint.connect.patterns.pattern import Budget, JavaPattern
from cdclint.connect.patterns.translation import ANY
from cdclint.model.location import Location

ENTRY = re.compile(r"(?>[^\\,]++|\\.?)++", re.DOTALL)
"""One entry of a list, with its padding."""

_LONGEST_NAME = 1000
_FEW = 8
"""Up to this many patterns are quicker to try than to look up."""

_JAVA_SPACE = "".join(map(chr, range(33)))
_PLAIN = re.compile(
    r"\^?((?>[^\\^$|?*+()\[{\n]++|\\[^A-Za-z0-9\n])*+)(?:\((?:\?:)?([\w|]++)\))?\$?"
)
"""A name, perhaps with a choice of endings as in `public.orders.(id|total)`."""
_WORDS = re.compile(r"\w++(?>\\?\.\w++)*+")
"""The usual entry, which needs no parsing."""
_DOT_OR_ESCAPE = re.compile(r"\.|\\(.)")


def split_list(text: str) -> list[str]:
    """Split as Debezium does: at every comma but `\\,`, whatever group or count it lies in."""
    parts = ENTRY.findall(text) if "\\," in text else text.split(",")
    return [entry for part in parts if (entry := part.strip(_JAVA_SPACE).replace("\\,", ","))]


class PatternList:
    """Entries that must match all of a name, ignoring the case of ASCII letters.

    An entry in `refused` or `untranslatable`, each of which gives the reason, matches nothing.
    """

    def __init__(self, entries: Iterable[str], location: Location) -> None:
        self.entries = tuple(dict.fromkeys(entries))
        self.refused: dict[str, str] = {}
        self.untranslatable: dict[str, str] = {}
        self._exact: dict[str, list[str]] = {}
        self._dotted: dict[int, _DottedNames] = defaultdict(_DottedNames)
        """By length."""
        self._patterns: dict[str, JavaPattern] = {}
        self._found: dict[str, list[str]] = {}
        budget = Budget()
        for entry in self.entries:
            self._add(entry, location, budget)
        self._by_run, self._unindexed = _index(self._patterns)

    def matching(self, name: str) -> list[str]:
        """The entries that match `name`."""
        if not (self._patterns or self._dotted):
            return self._exact.get(fold(name), [])
        if name not in self._found:
            self._found[name] = self._search(name)
        return self._found[name]

    def _search(self, name: str) -> list[str]:
        folded = fold(name)
        found = self._exact.get(folded, [])
        if len(folded) in self._dotted:
            found = found + self._dotted[len(folded)].matching(folded)
        if not self._patterns:
            return found
        candidates = dict.fromkeys(self._unindexed)
        if self._by_run.children:
            for start in range(len(folded)):
                candidates |= dict.fromkeys(self._by_run.starting(folded[start:]))
        return found + [entry for entry in candidates if self._patterns[entry].matches(name)]

    def matches(self, name: str) -> bool:
        return bool(self.matching(name))

    def _add(self, entry: str, location: Location, budget: Budget) -> None:
        if _WORDS.fullmatch(entry):
            self._add_name(fold(entry).replace(".", ANY).replace(f"\\{ANY}", "."), entry)
        elif plain := _PLAIN.fullmatch(entry):
            head = fold(_DOT_OR_ESCAPE.sub(lambda match: match[1] or ANY, plain[1]))
            for tail in set(fold(plain[2] or "").split("|")):
                self._add_name(head + tail, entry)
        else:
            self._add_pattern(entry, location, budget)

    def _add_name(self, name: str, entry: str) -> None:
        if ANY in name:
            self._dotted[len(name)].add(name, entry)
        else:
            self._exact.setdefault(name, []).append(entry)

    def _add_pattern(self, entry: str, location: Location, budget: Budget) -> None:
        try:
            self._patterns[entry] = JavaPattern(entry, location, ignore_case=True, budget=budget)
        except PatternRefused as error:
            self.refused[entry] = str(error)
        except PatternUntranslatable as error:
            self.untranslatable[entry] = str(error)


class _DottedNames:
    """Names with unescaped dots, which match any character, filed by the parts between those."""

    def __init__(self) -> None:
        self.children: dict[int, dict[str, _DottedNames]] = {}
        """By the length and the text of the next part."""
        self.entries: list[str] = []

    def add(self, name: str, entry: str) -> None:
        node = self
        for part in name[:_LONGEST_NAME].split(ANY):
            alike = node.children.setdefault(len(part), {})
            node = alike.get(part) or alike.setdefault(part, _DottedNames())
        node.entries.append(entry)

    def matching(self, name: str) -> list[str]:
        found, pending = [], [(self, name)]
        for node, rest in pending:
            for length, alike in node.children.items():
                if child := alike.get(rest[:length]):
                    if length == len(rest):
                        found += child.entries
                    else:
                        pending.append((child, rest[length + 1 :]))
        return found


class _Trie:
    """Runs of characters, in which `ANY` stands for any one."""

    __slots__ = ("children", "entries")

    def __init__(self) -> None:
        self.children: dict[str, _Trie] = {}
        self.entries: list[str] = []

    def add(self, run: str, entry: str) -> None:
        node = self
        for character in run[:_LONGEST_NAME]:
            node = node.children.get(character) or node.children.setdefault(character, _Trie())
        node.entries.append(entry)

    def starting(self, text: str) -> Iterator[str]:
        """Each entry whose run begins `text`."""
        pending = [(self, text)]
        for node, rest in pending:
            for index, character in enumerate(rest, 1):
                if wild := node.children.get(ANY):
                    pending.append((wild, rest[index:]))
                    yield from wild.entries
                if character not in node.children:
                    break
                node = node.children[character]
                yield from node.entries


def _index(patterns: dict[str, JavaPattern]) -> tuple[_Trie, list[str]]:
    """File each pattern under the run that the fewest others share."""
    runs = {entry: [fold(run) for run in pattern.runs] for entry, pattern in patterns.items()}
    sharers = Counter(run for own in runs.values() for run in own)
    trie, unindexed = _Trie(), []
    for entry, own in runs.items():
        if own and len(patterns) > _FEW:
            trie.add(min(own, key=lambda run: (sharers[run], -len(run))), entry)
        else:
            unindexed.append(entry)
    return trie, unindexed
