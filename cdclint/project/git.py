"""Files as they were at a git commit. One `git cat-file` process serves them all."""

import os
import posixpath
import shlex
import stat
from collections.abc import Iterator
from pathlib import Path

import git
from git.objects import Blob, Submodule, Tree

from cdclint.model.errors import InputError
from cdclint.model.files import SourceFile
from cdclint.model.settings import Base
from cdclint.project.text import as_saved, check_size, source_file
from cdclint.project.tree import LINK_LOOP, MISSING, is_searched

_LINK_LIMIT = 40
_GIT_ERRORS = (git.GitError, git.ODBError, ValueError, OSError)


def open_commit(root: Path, ref: str) -> Base:
    where = f"--base {ref}"
    if ref.startswith("-"):
        raise InputError.at(where, "name a commit, branch or tag")
    try:
        repo = git.Repo(root, search_parent_directories=True, expand_vars=False)
    except _GIT_ERRORS:
        cause = "this folder is not in a git repository; `cdclint bundle` carries a base along"
        raise InputError.at(where, cause) from None
    try:
        commit = repo.git.rev_parse("--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
        tree = repo.commit(commit).tree
    except git.GitCommandError as error:
        cause = _advice(repo, ref) if error.status == 1 else f"git failed:{error.stderr}"
        raise InputError.at(where, cause) from None
    except _GIT_ERRORS as error:
        raise InputError.at(where, f"git cannot read this commit ({error})") from None
    return Base(commit, CommitTree(tree, Path(repo.working_dir), root))


def _advice(repo: git.Repo, ref: str) -> str:
    shallow = Path(repo.common_dir, "shallow").exists()
    if "~" in ref or "^" in ref:
        fetch = "git fetch --unshallow origin" if shallow else "git fetch origin"
    else:
        name = ref.removeprefix("origin/")
        is_hash = len(ref) >= 40 and not ref.strip("0123456789abcdef")
        wanted = ref if is_hash else f"{name}:{'refs/remotes/' if name != ref else ''}{ref}"
        fetch = f"git fetch {'--depth=1 ' if shallow else ''}origin {shlex.quote(wanted)}"
    clone = "this shallow clone" if shallow else "this repository"
    return f"{clone} has no such commit; check the name, or run `{fetch}`"


class CommitTree:
    """A path that git cannot answer for counts as a file, so that reading it says why."""

    def __init__(self, tree: Tree, checkout: Path, root: Path) -> None:
        self._tree = tree
        self._checkout = Path(os.path.realpath(checkout))
        self._root = Path(os.path.realpath(root))
        self._children: dict[bytes, dict[str, Blob | Tree | Submodule]] = {}

    def is_file(self, path: str) -> bool:
        try:
            return isinstance(self._find(path), Blob)
        except InputError:
            return True

    def is_folder(self, path: str) -> bool:
        try:
            return isinstance(self._find(path), Tree)
        except InputError:
            return False

    def walk(self, folder: str) -> list[str]:
        return sorted(self._below(folder, "", ()))

    def read(self, path: str) -> SourceFile:
        blob = self._find(path)
        if not isinstance(blob, Blob):
            raise InputError.at(path, MISSING)
        try:
            check_size(path, blob.size)
            return source_file(path, as_saved(blob.data_stream.read()).text)
        except _GIT_ERRORS:
            raise InputError.at(path, "this clone lacks the file's content") from None

    def _below(self, folder: str, prefix: str, ancestors: tuple[Tree, ...]) -> Iterator[str]:
        path = posixpath.join(folder, prefix)
        tree = self._find(path)
        if not isinstance(tree, Tree):
            raise InputError.at(path, MISSING)
        if tree in ancestors:
            raise InputError.at(path, LINK_LOOP)
        for name, entry in self._entries(tree).items():
            if stat.S_ISREG(entry.mode) or not self.is_folder(posixpath.join(path, name)):
                yield prefix + name
            elif is_searched(name):
                yield from self._below(folder, f"{prefix}{name}/", (*ancestors, tree))

    def _find(self, path: str) -> Blob | Tree | None:
        place = Path(os.path.normpath(self._root / path))
        if not place.is_relative_to(self._checkout):
            place = Path(os.path.realpath(place))
        try:
            for _ in range(_LINK_LIMIT):
                if not place.is_relative_to(self._checkout):
                    raise InputError.at(path, "this lies outside the git repository")
                found = self._descend(place.relative_to(self._checkout).parts)
                if not isinstance(found, Path):
                    return found
                place = found
        except _GIT_ERRORS:
            raise InputError.at(
                path, "this clone, or a submodule of it, lacks the commit"
            ) from None
        raise InputError.at(path, LINK_LOOP)

    def _descend(self, parts: tuple[str, ...]) -> Blob | Tree | Path | None:
        """The object at that place, or the place that a link on the way leads to."""
        node: Blob | Tree = self._tree
        for depth, name in enumerate(parts):
            entry = self._entries(node).get(name) if isinstance(node, Tree) else None
            if entry is None:
                return None
            if isinstance(entry, Submodule):
                entry = (
                    git.Repo(Path(self._checkout, *parts[: depth + 1])).commit(entry.hexsha).tree
                )
            elif stat.S_ISLNK(entry.mode):
                target = os.fsdecode(entry.data_stream.read())
                place = Path(self._checkout, *parts[:depth], target, *parts[depth + 1 :])
                return Path(os.path.normpath(place))
            node = entry
        return node

    def _entries(self, tree: Tree) -> dict[str, Blob | Tree | Submodule]:
        if tree.binsha not in self._children:
            self._children[tree.binsha] = {posixpath.basename(each.path): each for each in tree}
        return self._children[tree.binsha]
