"""Keeps, of a template and its files of values, only the values that reach a known option."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress

from cdclint.adoption.needed_facts import PART, known_part
from cdclint.connect.config import read_connectors, read_worker
from cdclint.connect.config.syntax import parse
from cdclint.connect.config.writing import Splice, spliced
from cdclint.connect.secret_options import REMOVED
from cdclint.model.config import Connector
from cdclint.model.errors import InputError
from cdclint.model.settings import Pipeline
from cdclint.project.stored import StoredFiles
from cdclint.project.template_files import HELM_VALUE, is_terraform, template_files

_OPENSHIFT = re.compile(r"""\bkind\W+Template\b""")
_STRUCTURE = re.compile(r"""(?:\b(?:apiVersion|kind|class|name|required)|[\w\]]\[)["':= ]*\Z""")
"""What comes before a value by which something else is found."""
_ESCAPE = re.compile(r"(?<!\\)\\[nrt]|^<<-?\w+|\n\s*[A-Z]+\Z")
"""With the markers of a here-document."""
_NOT_A_VALUE = re.compile(r"\$\{|\{\{")


def redact_templates(pipeline: Pipeline, seen: StoredFiles) -> Iterator[tuple[str, str]]:
    """The path and the new text of each."""
    paths = list(pipeline.env_files)
    for path in filter(seen.is_file, pipeline.configs):
        with suppress(InputError):
            text = seen.read(path).text
            if is_terraform(path) or HELM_VALUE.search(text) or _OPENSHIFT.search(text):
                paths.append(path)
                paths += template_files(seen, path)
    needed = (
        {part for each in _connectors(pipeline, seen) for part in _parts(each)} if paths else set()
    )
    for path in map(posixpath.normpath, paths):
        with suppress(InputError):
            yield path, _redacted(path, seen.read(path).text, needed)


def _connectors(pipeline: Pipeline, seen: StoredFiles) -> Iterator[Connector]:
    values = pipeline.variables, seen, pipeline.env_files
    for path in pipeline.configs:
        with suppress(InputError):  # The base may lack it.
            yield from read_connectors(seen.read(path), *values)
        with suppress(InputError):
            yield read_worker(seen.read(path), *values)


def _parts(connector: Connector) -> Iterator[str]:
    yield from PART.findall(connector.name)
    for key, option in connector.options.items():
        yield from PART.findall(option.value if known_part(key, option.value) else "")


def _redacted(path: str, text: str, needed: set[str]) -> str:
    tree = parse(path.replace(".tfvars", ".tf"), text)
    splices = [Splice(a, b, "\n" * text.count("\n", a, b)) for a, b in tree.comments]
    for scalar in tree.scalars:
        written, before = (
            text[scalar.start : scalar.end],
            text[max(scalar.start - 20, 0) : scalar.start],
        )
        is_structure = _NOT_A_VALUE.search(written) or _STRUCTURE.search(before)
        if not (is_structure or needed.issuperset(PART.findall(_ESCAPE.sub(" ", written)))):
            splices.append(
                Splice(scalar.start, scalar.end, f'"{REMOVED}"' + "\n" * written.count("\n"))
            )
    return spliced(text, splices)
