"""The table and column names, current and former, that a list's entries may refer to."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from cdclint.connect.patterns import PatternList
from cdclint.model.catalog import Catalog
from cdclint.model.location import Location
from cdclint.model.spelling import Spellings

_TABLE_PART = re.compile(r"(.+?)(?:\\\.|\.|\[\.\])(?:\w+|\([\w|?:]+\)|\.[*+])\$?")


class FormerName(NamedTuple):
    """A table or column name that a migration renamed or dropped."""

    successor: str | None
    """The new name, or None if the table or column was dropped."""
    location: Location


@dataclass(eq=False, repr=False)
class CatalogNames:
    catalog: Catalog
    noun: str
    """`table` or `column`."""
    schemas: dict[str, str]
    """The schema of each qualified name."""
    past: dict[str, FormerName]

    @classmethod
    def of_tables(cls, catalog: Catalog) -> "CatalogNames":
        past = {name: FormerName(None, where) for name, where in catalog.dropped_tables.items()}
        for name, table in catalog.tables.items():
            past |= dict.fromkeys(table.former_names, FormerName(name, table.location))
        schemas = {name: table.schema for name, table in catalog.tables.items()}
        return cls(catalog, "table", schemas, past)

    @classmethod
    def of_columns(cls, catalog: Catalog) -> "CatalogNames":
        schemas, past = {}, {}
        for owner, table in catalog.tables.items():
            for dropped, where in table.dropped_columns.items():
                past[f"{owner}.{dropped}"] = FormerName(None, where)
            for column in table.columns:
                name = f"{owner}.{column.name}"
                schemas[name] = table.schema
                for former in column.former_names:
                    past[f"{owner}.{former}"] = FormerName(name, column.location)
                for former in table.former_names:
                    past[f"{former}.{column.name}"] = FormerName(name, table.location)
        return cls(catalog, "column", schemas, past)

    def pasts(self, entries: Iterable[str], where: Location) -> dict[str, list[FormerName]]:
        """For each entry that matches renamed or dropped names, what became of those."""
        patterns = PatternList(entries if self.past else (), where)
        found = defaultdict(list)
        for name, past in self.past.items():
            for entry in patterns.matching(name):
                found[entry].append(past)
        return found

    def unknowable(self, entries: list[str], where: Location) -> set[str]:
        """The entries that may match something that the migrations do not show."""
        catalog = self.catalog
        if self.noun == "table":
            return set(entries) if catalog.may_have_other_tables else set()
        if not (
            catalog.may_have_other_tables or any(t.incomplete for t in catalog.tables.values())
        ):
            return set()
        owners = {entry: part[1] for entry in entries if (part := _TABLE_PART.fullmatch(entry))}
        patterns = PatternList(owners.values(), where)
        complete: dict[str, bool] = {}
        for name, table in catalog.tables.items():
            for owner in patterns.matching(name):
                complete[owner] = complete.get(owner, True) and table.incomplete is None
        return {
            entry
            for entry in entries
            if entry not in owners
            or not complete.get(owners[entry], not catalog.may_have_other_tables)
        }

    def in_another_schema(self, entry: str) -> str | None:
        """The name that differs from a plain entry only in its first part."""
        rest = entry.replace("\\", "").partition(".")[2]
        return self._by_rest.get(rest)

    @cached_property
    def _by_rest(self) -> dict[str, str]:
        return {name[len(schema) + 1 :]: name for name, schema in self.schemas.items()}

    def nearest(self, entry: str) -> str | None:
        """The name that a plain entry probably misspells."""
        plain = entry.replace("\\", "").strip("^$")
        owner, _, last = plain.rpartition(".")
        near = self._siblings[owner].closest(last, 0.75) if owner in self._siblings else None
        return f"{owner}.{near}" if near else None

    @cached_property
    def _siblings(self) -> dict[str, Spellings]:
        """The columns of each table, or the tables of each schema."""
        names = defaultdict(list)
        for owner, table in self.catalog.tables.items():
            if self.noun == "column":
                names[owner] = [column.name for column in table.columns]
            else:
                names[table.schema].append(table.name)
        return {owner: Spellings(each) for owner, each in names.items()}
