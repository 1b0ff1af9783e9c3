"""Takes passwords and keys out of a config file, and keeps all that a lint reads in its place."""

import re
from collections.abc import Iterator

from cdclint.connect.config.conduit import pipeline_files
from cdclint.connect.config.containers import Containers
from cdclint.connect.config.environment import PROPERTIES_FILE
from cdclint.connect.config.layouts import declarations
from cdclint.connect.config.nodes import Member, Node, Scalar, Tree, mappings
from cdclint.connect.config.syntax import parse
from cdclint.connect.config.writing import Splice, quoted, spliced
from cdclint.connect.secret_options import (
    REMOVED,
    SALT,
    is_secret,
    without_inline_secrets,
)
from cdclint.connect.variables import names_in
from cdclint.model.config import Quoting
from cdclint.model.files import SourceFile

_DSN = re.compile(r".*@(?:\w+\([^()]*\))?/(\w+)(?:\?[^@]*)?")


def redact(file: SourceFile) -> SourceFile:
    """The file without its secrets, its comments, or any value outside a connector."""
    tree = parse(file.path, file.text)
    kept = _kept(tree)
    splices = [Splice(a, b, "#" + "\n" * file.text.count("\n", a, b)) for a, b in tree.comments]
    for scalar in tree.scalars:
        if scalar.text and (text := kept.get(scalar.start, REMOVED)) != scalar.text:
            style = Quoting.PROPERTY if scalar.style is Quoting.PROPERTY else Quoting.DOUBLE_QUOTED
            lines = "\n" * file.text.count("\n", scalar.start, scalar.end)
            splices.append(Splice(scalar.start, scalar.end, quoted(text, style) + lines))
    splices += _salts(file.text, tree)
    return SourceFile(file.path, spliced(file.text, splices))


def _kept(tree: Tree) -> dict[int, str]:
    """The text to keep for each value that is no secret, by the value's offset."""
    members = [each for each in _members(tree.documents) if each.key in ("kind", "apiVersion")]
    members += (*_members([*pipeline_files(tree)]), *Containers("", tree).read)
    for each in declarations(tree):
        members += (*each.members, *each.outside, *filter(None, [each.name]))
    values = [(each.key, each.value) for each in members if isinstance(each.value, Scalar)]
    secret = [value for key, value in values if is_secret(key, value.text or "")]
    # Debezium Server fills a placeholder from another key of the same file.
    referred = {name for value in secret for name in names_in(value.text or "")}
    secret += (
        value for key, value in values if key in referred and not key.startswith("debezium.")
    )
    hidden = {value.start for value in secret}
    kept = {
        value.start: without_inline_secrets(value.text)
        for _, value in values
        if value.text and value.start not in hidden
    }
    for key, value in values:
        if key == PROPERTIES_FILE and value.text:
            kept[value.start] = redact(SourceFile(key, value.text)).text
        # Conduit's MySQL source names its database nowhere else.
        elif key == "dsn" and (database := _DSN.fullmatch(value.text or "")):
            kept[value.start] = f"{REMOVED}@/{database[1]}"
    return kept


def _salts(text: str, tree: Tree) -> set[Splice]:
    """A hash mask has its salt in its name, and two masks must keep different names."""
    splices = set()
    for member in _members(tree.documents):
        if salt := SALT.search(member.key):
            start = text.find(salt[0], member.start, member.start + 2 * len(member.key))
            if start >= 0:
                new = f".with.salt.{REMOVED}{member.start}"
                splices.add(Splice(start, start + len(salt[0]), new))
    return splices


def _members(node: Node) -> Iterator[Member]:
    for mapping in mappings(node):
        for member in mapping.members:
            yield member
            yield from _members(member.value)
