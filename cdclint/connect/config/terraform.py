"""A Terraform file's connector resources, with the module's variables and locals filled in."""

import posixpath
from collections.abc import Callable, Iterator, Mapping
from functools import cache, cached_property

from cdclint.connect.config.filling import borrowed
from cdclint.connect.config.hcl import Expression, HclEvaluator, merge, parse_hcl, parts, written
from cdclint.connect.config.nodes import (
    UNREAD,
    Malformed,
    Member,
    Members,
    Node,
    Scalar,
    Syntax,
    Tree,
    reading,
)
from cdclint.model.config import Quoting
from cdclint.model.files import SourceFile
from cdclint.project.template_files import is_terraform

_CONFIGS = ("config", "config_nonsensitive", "connector_configuration")
_NAMES = ("name", "connector_name")


class TerraformModule:
    """`others` gives the module's files and then its tfvars. They are read only if needed."""

    def __init__(
        self, file: SourceFile, others: Callable[[], list[SourceFile]], variables: Mapping[str, str]
    ) -> None:
        self._path = file.path
        self._root = parse_hcl(file.text)
        self._others = others
        self._variables = variables
        self._evaluator = HclEvaluator(cache(self._resolve))

    def tree(self) -> Tree:
        """Each resource has the shape of Kafka Connect's JSON."""
        resources = _blocks(self._root, "resource")
        try:
            found = [
                self._connector(each) for kind, each in resources if kind.endswith("connector")
            ]
        except RecursionError:
            raise Malformed(None, "its values refer to each other, or nest too deep") from None
        return Tree(Syntax.HCL, found, *_strings_and_comments(self._root))

    def _connector(self, block: Expression) -> Node:
        own, line = _attributes(block), block.meta.line

        def given(*keys: str) -> list[Node]:
            return [
                self._evaluator.member("", own[k], self._path, {}).value for k in keys if k in own
            ]

        # Sensitive options that are not settled decide nothing about the stream.
        sensitive = [each for each in merge(given("config_sensitive")) if each.key != UNREAD]
        config = Members(line, merge(given(*_CONFIGS)) + sensitive)
        label = Scalar(written(parts(block)[-2]).strip('"'))
        names = [*given(*_NAMES), *(each.value for each in config.members if each.key == "name")]
        name = Member("name", line, [*names, label][0], 0)
        return Members(line, [name, Member("config", line, config, 0)])

    def _resolve(self, name: str) -> Node:
        variable = name.removeprefix("var.")
        if variable in self._variables:
            return Scalar(self._variables[variable])
        if not name.startswith(("var.", "local.")) or name not in self._definitions:
            return Scalar(f"${{{variable}}}")
        path, expression = self._definitions[name]
        with reading(path):
            return borrowed(self._evaluator.member("", expression, path, {}))

    @cached_property
    def _definitions(self) -> dict[str, tuple[str, Expression]]:
        roots = {self._path: self._root}
        for file in self._others():
            defines = "variable" in file.text or "locals" in file.text
            if file.path != posixpath.normpath(self._path) and (
                defines or not is_terraform(file.path)
            ):
                with reading(file.path):
                    roots[file.path] = parse_hcl(file.text)
        return {name: (path, tree) for path, root in roots.items() for name, tree in _defined(root)}


def _defined(root: Expression) -> Iterator[tuple[str, Expression]]:
    """The defaults of variables, the locals, and what a tfvars file assigns."""
    for name, block in _blocks(root, "variable"):
        if default := _attributes(block).get("default"):
            yield f"var.{name}", default
    for _, block in _blocks(root, "locals"):
        yield from ((f"local.{name}", each) for name, each in _attributes(block).items())
    yield from ((f"var.{name}", each) for name, each in _attributes(root).items())


def _blocks(root: Expression, kind: str) -> Iterator[tuple[str, Expression]]:
    """Each with its first label."""
    for block in parts(parts(root)[0]):
        if block.data == "block" and written(parts(block)[0]) == kind:
            yield "".join(map(written, parts(block)[1:-1][:1])).strip('"'), block


def _attributes(block: Expression) -> dict[str, Expression]:
    pairs = (parts(each) for each in parts(parts(block)[-1]) if each.data == "attribute")
    return {written(name): value for name, value in pairs}


def _strings_and_comments(root: Expression) -> tuple[list[Scalar], list[tuple[int, int]]]:
    """What may hold a secret. Labels and keys are left out."""
    strings, pending = [], [root]
    comments: list[tuple[int, int]] = []
    while pending:
        tree = pending.pop()
        if tree.data in ("string", "heredoc_template", "heredoc_template_trim"):
            end = tree.meta.end_pos - (tree.data != "string")
            strings.append(Scalar(tree.data, tree.meta.start_pos, end, Quoting.HCL))
        elif tree.data == "new_line_or_comment":
            tokens = tree.scan_values(lambda token: not str(token).isspace())
            starts = ((token.start_pos or 0, token) for token in tokens)
            comments += ((start, start + len(token.rstrip())) for start, token in starts)
        elif tree.data != "object_elem_key":
            below = [each for each in tree.children if not isinstance(each, str)]
            pending += below[-1:] if tree.data == "block" else below
    return strings, comments
