"""`--env-file`: variables from files of `NAME=VALUE` lines."""

from collections.abc import Iterator
from io import StringIO

from cdclint.model.errors import InputError
from cdclint.model.files import Files, SourceFile
from cdclint.model.location import Location
from cdclint.model.record import replace
from cdclint.model.settings import Pipeline

_FOR_TEMPLATES = (".tfvars", ".yaml", ".yml")
_LONGEST_VALUE = 1_000_000


def with_env_files(pipeline: Pipeline, files: Files) -> Pipeline:
    """Leaves in `env_files` only Terraform's and Helm's, which are read with their templates."""
    left = tuple(path for path in pipeline.env_files if path.lower().endswith(_FOR_TEMPLATES))
    found: dict[str, str] = {}
    for path in pipeline.env_files:
        if path not in left:
            for name, value in _assignments(files.read(path), found):
                found[name] = pipeline.variables.get(name, value)
    return replace(pipeline, env_files=left, variables={**found, **pipeline.variables})


def _assignments(file: SourceFile, earlier: dict[str, str]) -> Iterator[tuple[str, str]]:
    """A value that needs the environment is passed over, and so stays unknown."""
    from dotenv.parser import parse_stream
    from dotenv.variables import Atom, Literal, Variable, parse_variables

    for name, value, (written, line), failed in parse_stream(StringIO(file.text)):
        at = Location(file.path, line + written.removesuffix(written.lstrip()).count("\n"))
        if failed:
            raise InputError.at(at, "this line is not NAME=VALUE, or its quote is not closed")
        if name is None or value is None:
            continue
        is_literal = written.partition("=")[2].lstrip().startswith("'")
        parts: list[Atom] = [Literal(value)] if is_literal else list(parse_variables(value))
        if all(p.name in earlier or p.default for p in parts if isinstance(p, Variable)):
            texts = [part.resolve(earlier) for part in parts]
            if sum(map(len, texts)) > _LONGEST_VALUE:
                raise InputError.at(at, "this value is longer than the limit of 1 MB")
            yield name, "".join(texts)
