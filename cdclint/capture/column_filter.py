"""Applies `column.include.list` and `column.exclude.list` to a record's value."""

from collections.abc import Iterator

from cdclint.capture.lists.name_list import NameList, entry_for
from cdclint.capture.options import SourceOptions
from cdclint.model.catalog import Column, Table
from cdclint.model.message import Step
from cdclint.model.unknown import Unknown


class ColumnFilter:
    def __init__(self, options: SourceOptions) -> None:
        # Unlike a table list, an empty include list is in force, and matches nothing.
        self.include = NameList.of(options, "column.include.list")
        self.exclude = None if self.include else NameList.of(options, "column.exclude.list")

    def exclusions(self, table: Table) -> Iterator[tuple[str, Step | Unknown]]:
        """Each column that a list excludes, with that list or with why that is not known."""
        names, owner = self.include or self.exclude, table.qualified_name
        if names is None:
            return
        for column in table.columns:
            name = f"{owner}.{column.name}"
            if names.matching(name):
                if names is self.exclude:
                    where, fix = names.option.location, names.to_narrow(name)
                    yield column.name, Step(where, names.key, "matches it", fix, chosen=True)
            elif names.unknown:
                yield column.name, names.unknown
            elif names is self.include:
                yield column.name, _not_included(names, table, column)


def _not_included(names: NameList, table: Table, column: Column) -> Step:
    owner = table.qualified_name
    name = f"{owner}.{column.name}"
    former = [old for old in column.former_names if names.matching(f"{owner}.{old}")]
    if not names.patterns.entries:
        effect, fix = "is empty, which leaves out every column", f"remove {names.key}"
        return Step(names.option.location, names.key, effect, fix)
    effect = f"has only its old name, {former[-1]}" if former else "does not match it"
    edit = names.edit(entry_for(name))
    return Step(names.option.location, names.key, effect, names.to_add(name), edit)
