"""Tells which object of a running warehouse is the one that the DDL files declare."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from cdclint.model.warehouse import Query, SinkTable

_Objects = Sequence[SinkTable] | Sequence[Query]

_PLACEHOLDER = re.compile(r".*\{[^{}]*\}[^.]*\.")


def namesakes(declared: _Objects, running: _Objects, key: Callable[[str], str]) -> dict[str, str]:
    """Each running name by its declared one, which may lack qualifiers or hold placeholders."""
    by_ending = defaultdict(list)
    taken = {each.name for each in declared} & {each.name for each in running}
    for each in running:
        parts = key(each.name).split(".")
        for start in () if each.name in taken else range(len(parts)):
            by_ending[".".join(parts[start:])].append(each.name)
    found = {name: name for name in taken}
    candidates = {
        each.name: by_ending[key(_PLACEHOLDER.sub("", each.name))]
        for each in declared
        if each.name not in taken
    }
    # Of several databases that have the name, the one that has most of the others.
    shares = Counter(_home(name) for names in candidates.values() for name in names)
    for name, names in candidates.items():
        if names:
            found[name] = max(names, key=lambda each: shares[_home(each)])
    return found


def _home(name: str) -> str:
    return name.rpartition(".")[0]
