"""Reports the entries of an include list that match nothing."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from cdclint.capture.lists.corrections import correct, has_alternatives
from cdclint.capture.lists.name_list import NameList, entry_for
from cdclint.capture.lists.names import CatalogNames, FormerName
from cdclint.capture.options import SourceOptions
from cdclint.connect.patterns import PatternList
from cdclint.model.capture import FaultKind
from cdclint.model.wording import listing

_FINAL_GROUP = re.compile(r"(.*)(?<!\\)\((?:\?:)?(\w+(?:\|\w+)+)\)\$?")
_SPELLING_HINTS = 50
"""Each hint costs a search, and past a few a list is wrong for some other reason."""
_KINDS = {"table": FaultKind.TABLE_ENTRY_UNMATCHED, "column": FaultKind.COLUMN_ENTRY_UNMATCHED}


def unmatched_entries(listed: NameList, names: CatalogNames) -> dict[str, str]:
    """Maps each pattern that matches nothing to the entry that it is, or is an alternative of."""
    if listed.option.unresolved or listed.patterns.refused:
        return {}
    matched: dict[str, list[str]] = defaultdict(list)
    for name in names.schemas:
        for entry in listed.matching(name):
            matched[entry].append(name)
    idle: dict[str, str] = {}
    unproven: dict[str, str] = {}
    for entry in listed.patterns.entries:
        if entry in matched:
            if "|" in entry:
                unproven |= dict.fromkeys(_unproven_alternatives(entry, matched[entry]), entry)
        elif entry not in listed.patterns.untranslatable:
            idle[entry] = entry
    alternatives = PatternList(unproven, listed.option.location)
    for name in {name for entry in set(unproven.values()) for name in matched[entry]}:
        for alternative in alternatives.matching(name):
            unproven.pop(alternative, None)
    return idle | unproven


def _unproven_alternatives(entry: str, matched: list[str]) -> Iterator[str]:
    """Each name that an entry such as `orders.(id|total)` spells, unless it plainly matches."""
    group = _FINAL_GROUP.fullmatch(entry)
    if group is not None and not has_alternatives(group[1]):
        last_parts = {name.rpartition(".")[2].lower() for name in matched}
        for word in group[2].split("|"):
            if not (group[1].endswith(".") and word.lower() in last_parts):
                yield group[1] + word


def report_unmatched(
    options: SourceOptions, listed: NameList, names: CatalogNames, level: str
) -> None:
    idle, where = unmatched_entries(listed, names), listed.option.location
    if not idle:
        return
    corrections = correct([p for p in idle if p == idle[p]], names.schemas, level, where)
    pasts = names.pasts(idle, where)
    unknowable = names.unknowable(list(idle), where) - corrections.keys() - pasts.keys()
    for count, (pattern, entry) in enumerate(idle.items()):
        if pattern in unknowable:
            continue
        shown = f"The entry {entry} of {listed.key}"
        if pattern != entry:
            shown = f"{pattern}, in the entry {entry} of {listed.key},"
        problem = f"{shown} matches no {names.noun}"
        edit, replace_with = None, partial(replacement, listed, pattern, entry)
        if pattern in pasts:
            message, successors = _outdated(problem, pasts[pattern], names)
            fix = replace_with(",".join(map(entry_for, successors)))
        elif correction := corrections.get(pattern):
            missed, fix = listing(correction.names), replace_with(correction.entry)
            message = f"{problem}: {correction.why}.\nIt misses {missed}, with no error."
            edit = listed.edit(correction.entry, entry) if correction.certain else None
        elif moved := names.in_another_schema(pattern):
            schema = pattern.replace("\\", "").partition(".")[0]
            message = f"{problem}, and the migrations make {moved}."
            otherwise = f"if they run in {schema}, pass --default-schema"
            fix = f"{replace_with(entry_for(moved))}; or, {otherwise}"
        else:
            near = names.nearest(pattern) if count < _SPELLING_HINTS else None
            message = f"{problem}.\nDebezium skips it with no error, and captures nothing for it."
            if names.noun == "table" and not (near or names.catalog.presumed):
                message += "\nIt may still match a table that is made outside these migrations."
            fix = "correct or remove it"
            if near:
                fix = f"{replace_with(entry_for(near))}, if that was meant"
        subject = pattern.replace("\\", "")
        table, column = (subject, "") if names.noun == "table" else subject.rpartition(".")[::2]
        options.report(
            _KINDS[names.noun], where, message, fix, table=table, column=column, edit=edit
        )


def replacement(listed: NameList, pattern: str, entry: str, new: str) -> str:
    """The fix that puts `new`, which may be empty, for an entry or for one alternative of it."""
    group = _FINAL_GROUP.fullmatch(entry) if pattern != entry else None
    if group is None:
        fix = f"replace the entry with {listed.written(new)}" if new else "remove the entry"
        return fix + listed.elsewhere
    word, head = pattern.removeprefix(group[1]), group[1].replace("\\", "").removeprefix("^")
    if (new_word := new.replace("\\", "").removeprefix(head)).isidentifier():
        return f"change {word} to {new_word} in that entry{listed.elsewhere}"
    added = f", and add the entry {listed.written(new)}" if new else ""
    return f"take {word} out of that entry{added}{listed.elsewhere}"


def _outdated(problem: str, pasts: list[FormerName], names: CatalogNames) -> tuple[str, list[str]]:
    successors = list(dict.fromkeys(past.successor for past in pasts if past.successor))
    if not successors:
        return f"{problem}: {pasts[-1].location} drops that {names.noun}.", []
    now = f"that {names.noun} is now {listing(successors)}"
    return f"{problem}: {now}, which it does not capture.", successors
