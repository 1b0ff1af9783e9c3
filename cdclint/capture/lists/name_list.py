"""An option such as `table.include.list`, whose regular expressions match qualified names."""

import re
from collections.abc import Iterable

from cdclint.capture.options import SourceOptions
from cdclint.connect.patterns import PatternList, split_list
from cdclint.model.catalog import Column, Table
from cdclint.model.config import ListEdit, Option
from cdclint.model.unknown import Unknown

_SPECIAL = re.compile(r"[\\.^$|?*+()\[\]{},]")
_INCLUDES = ("include.list", "whitelist")
_SPLIT_COUNT = re.compile(r"\{\d+$|\[[^\]]*$|\([^)]*$")
_GLOB = re.compile(r"(?<![.)\]\\])(?<!\\[A-Za-z])\*|%|(?<![.)\]\\(*+?])\?")
_BARE_DOT = re.compile(r"(?<!\\)\.(?![*+?{])")


def from_glob(entry: str) -> str | None:
    """The regular expression that was meant, if `entry` looks like a glob."""
    if not _GLOB.search(entry):
        return None
    return _GLOB.sub(lambda glob: "." if glob[0] == "?" else ".*", _BARE_DOT.sub(r"\\.", entry))


def entry_for(name: str) -> str:
    """The list entry that matches just `name`."""
    return _SPECIAL.sub(r"\\\g<0>", name)


class NameList:
    """One list option. It reports its invalid patterns, and a match that they hide is None."""

    def __init__(
        self, options: SourceOptions, key: str, option: Option, entries: Iterable[str] | None = None
    ) -> None:
        self.key = key
        self.option = option
        self._position = options.connector.position
        listed = split_list(option.value) if entries is None else entries
        self.patterns = PatternList(listed, option.location)
        self.unknown = self._check(options)
        self.matching = self.patterns.matching

    @classmethod
    def of(cls, options: SourceOptions, name: str) -> "NameList | None":
        option = options.get(name)
        return None if option is None else cls(options, options.key(name), option)

    @classmethod
    def in_use(cls, options: SourceOptions, name: str) -> "NameList | None":
        """The list under `name`, or None if it is unset or blank, which Debezium treats alike."""
        names = cls.of(options, name)
        return names if names and names.option.value.strip() else None

    def matching_column(self, table: Table, column: Column) -> list[str]:
        """For the options that take a column's name with its database or without."""
        owners = dict.fromkeys((table.qualified_name, table.full_name))
        found = (entry for owner in owners for entry in self.matching(f"{owner}.{column.name}"))
        return list(dict.fromkeys(found))

    def matches(self, name: str) -> bool | None:
        if self.matching(name):
            return True
        return False if self.unknown is None else None

    def edit(self, entry: str, replaces: str | None = None) -> ListEdit:
        where, key = self.option.location, self.option.written_key
        return ListEdit(where, key, entry, replaces, self._position, self.option.origin)

    def written(self, entry: str) -> str:
        """An entry as the list's file spells it, for a fix to give."""
        return self.option.quoting.escaped(entry)

    @property
    def elsewhere(self) -> str:
        """A clause that says where a template takes the list from, if it does."""
        return f", at {self.option.origin}" if self.option.origin else ""

    def to_add(self, name: str) -> str:
        return f"add {self.written(entry_for(name))} to {self.option.written_key}{self.elsewhere}"

    def to_narrow(self, name: str) -> str:
        entries = " and ".join(map(self.written, self.matching(name)))
        return f"remove or narrow {entries} in {self.option.written_key}{self.elsewhere}"

    def _check(self, options: SourceOptions) -> Unknown | None:
        if self.option.unresolved is not None:
            return options.note(self.option.unresolved)
        where, unknown = self.option.location, None
        for entry, reason in self.patterns.untranslatable.items():
            text = (
                f"The entry {entry} of {self.key} cannot be followed: {reason}."
                " What it may match is not checked."
            )
            unknown = options.note(Unknown(where, text, "write it as a plainer pattern"))
        refused = self.patterns.refused
        globs = {entry: from_glob(entry) for entry in refused if entry.startswith(("*", "?"))}
        # One unbalanced bracket can break several entries, but each glob is a fault of its own.
        only_globs = len(globs) == len(refused)
        for entry in refused if only_globs else list(refused)[:1]:
            problem = f"The entry {entry} of {self.key} is not a Java pattern: {refused[entry]}."
            regex, editable = globs.get(entry), only_globs and self.key.endswith(_INCLUDES)
            edit = self.edit(regex, entry) if regex and editable else None
            options.refuse(where, problem, self._mend(entry, regex), edit=edit)
        if refused:
            return Unknown(where, f"What {self.key} matches is not checked until it is mended.")
        return unknown

    def _mend(self, entry: str, regex: str | None) -> str:
        if _SPLIT_COUNT.search(entry):
            why = "the list is split at every comma, so write one inside it as"
            return f"close the bracket; {why} {self.written(entry_for(','))}"
        if regex:
            return f"entries are regular expressions and not globs: write {self.written(regex)}"
        return "correct the pattern, and put a backslash before a character that is meant literally"
