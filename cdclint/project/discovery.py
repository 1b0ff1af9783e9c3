"""Finds the settings file or bundle that governs a folder."""

import os
import posixpath
import re
from collections.abc import Sequence
from pathlib import Path

from cdclint.project.tree import WorkingTree

SETTINGS_NAME = "cdclint.toml"
PYPROJECT_NAME = "pyproject.toml"
BUNDLE_NAME = "cdclint-bundle.json"
SETTINGS_NAMES = (SETTINGS_NAME, PYPROJECT_NAME)

_OUR_TABLE = re.compile(
    rb"""^(?:\xef\xbb\xbf)?[ \t\[]*(?:tool\s*\.\s*["']?cdclint["']?\s*[\].=]"""
    rb"|cdclint\s*(?:\.[\w-]+\s*=|=\s*\{\s*(?:migrations|connector|sink|pipeline)\b))",
    re.MULTILINE,
)


def find_settings(tree: WorkingTree, names: Sequence[str]) -> str | None:
    """The nearest, in the tree's root or above it, as a path from that root."""
    for depth in range(len(Path(os.path.realpath(tree.root)).parents) + 1):
        if found := settings_in(tree, "../" * depth, names):
            return found
    return None


def settings_in(tree: WorkingTree, folder: str, names: Sequence[str]) -> str | None:
    for name in names:
        path = posixpath.normpath(posixpath.join(folder, name))
        if tree.is_file(path) and (
            name != PYPROJECT_NAME or _OUR_TABLE.search(tree.read_bytes(path))
        ):
            return path
    return None
