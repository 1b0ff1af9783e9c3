"""A repository's files with some connectors edited, in memory."""

from collections import Counter
from collections.abc import Sequence, Set

from cdclint.connect.edits import apply_edits, lists_in
from cdclint.connect.patterns import split_list
from cdclint.model.config import ListEdit
from cdclint.project.tree import WorkingTree


def edited(tree: WorkingTree, configs: Set[str], edits: Sequence[ListEdit]) -> WorkingTree:
    """Only `configs` are ever written, and not the files from which a template takes values."""
    for path in _paths(edits) & configs:
        if (tree.root / path).is_file():  # A pipe cannot be written back.
            own = [edit for edit in edits if edit.option.file == path and not edit.origin]
            tree = tree.with_text(path, apply_edits(path, tree.saved(path).text, own))
    return tree


def unmade(tree: WorkingTree, configs: Set[str], edits: Sequence[ListEdit]) -> list[ListEdit]:
    """Those that `edited` leaves out."""
    paths = _paths(edits)
    before, after = _entries(tree, paths), _entries(edited(tree, configs, edits), paths)

    def is_made(edit: ListEdit) -> bool:
        own = edit.option.file, edit.position, edit.written_key
        if edit.replaces is None:
            return (*own, *split_list(edit.entry)) in after
        return before[(*own, edit.replaces)] > after[(*own, edit.replaces)]

    return [edit for edit in edits if not is_made(edit)]


def _paths(edits: Sequence[ListEdit]) -> set[str]:
    return {edit.option.file for edit in edits if not edit.origin}


def _entries(tree: WorkingTree, paths: set[str]) -> Counter[tuple[str | int, ...]]:
    return Counter(
        (path, position, key, entry)
        for path in paths
        for position, lists in enumerate(lists_in(path, tree.read(path).text))
        for key, entries in lists.items()
        for entry in entries
    )
