"""Finds what a list entry that matches nothing was meant to be."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from cdclint.capture.lists.name_list import entry_for, from_glob
from cdclint.connect.patterns import PatternList
from cdclint.model.location import Location

_MOST_GLOBS = 500
"""Each glob costs several compilations. Once these are fixed, the next run corrects more."""
_QUOTE = re.compile(r"""\\?["'`]""")
_FIRST_PART = re.compile(r"\^?[\w-]+\\?\.")
_BRACKETED = re.compile(r"\\.|\([^()]*\)|\[[^\]]*\]")


class Correction(NamedTuple):
    entry: str
    why: str
    """What was wrong with the entry, as a clause."""
    names: Sequence[str]
    """What the corrected entry matches."""
    certain: bool
    """False when tables of several schemas may have been meant."""


def correct(
    entries: Sequence[str], schemas: Mapping[str, str], level: str, where: Location
) -> dict[str, Correction]:
    """A correction for each entry that has one. `schemas` maps qualified names to schemas."""
    if not entries:
        return {}
    globs = [entry for entry in entries if from_glob(entry)]
    untried = set(globs[_MOST_GLOBS:])
    rewrites = {entry: dict(_rewrites(entry, level)) for entry in entries if entry not in untried}
    patterns = PatternList([*rewrites, *(r for each in rewrites.values() for r in each)], where)
    whole: dict[str, list[str]] = defaultdict(list)
    unqualified: dict[str, list[str]] = defaultdict(list)
    for name, schema in schemas.items():
        for pattern in patterns.matching(name):
            whole[pattern].append(name)
        for pattern in patterns.matching(name[len(schema) + 1 :]):
            unqualified[pattern].append(name)

    found = {}
    for entry, own in rewrites.items():
        if meant := next((pattern for pattern in own if pattern in whole), None):
            found[entry] = Correction(meant, own[meant], whole[meant], True)
        elif meant := next((each for each in (entry, *own) if each in unqualified), None):
            holders = sorted({schemas[name] for name in unqualified[meant]})
            why = f"it lacks the {level}"
            found[entry] = Correction(
                _qualify(meant, holders), why, unqualified[meant], len(holders) == 1
            )
    return found


def has_alternatives(pattern: str) -> bool:
    """Whether `pattern` has a `|` outside every bracket."""
    count = 1
    while count and "|" in pattern:
        pattern, count = _BRACKETED.subn("", pattern)
    return "|" in pattern


def _rewrites(entry: str, level: str) -> Iterator[tuple[str, str]]:
    if _QUOTE.search(entry):
        yield _QUOTE.sub("", entry), "names are matched without quotes"
    if "\\\\" in entry:
        yield entry.replace("\\\\", "\\"), "its backslashes are doubled"
    if re.search(r"[\s;]", entry):
        yield re.sub(r"[\s;]+", "|", entry.strip(";")), "only a comma separates entries"
    if regex := from_glob(entry):
        yield regex, "it is read as a regular expression and not as a glob"
    if (first := _FIRST_PART.match(entry)) and "." in entry[first.end() :].removesuffix(".*"):
        yield entry[first.end() :], f"names begin with the {level}"


def _qualify(pattern: str, schemas: list[str]) -> str:
    names = "|".join(map(entry_for, schemas))
    pattern = f"({pattern})" if has_alternatives(pattern) else pattern.removeprefix("^")
    return f"({names})\\.{pattern}" if len(schemas) > 1 else f"{names}\\.{pattern}"
