"""A model's query, with the lines that it has in the model's own file."""

from difflib import SequenceMatcher
from typing import NamedTuple

from sqlglot import exp

from cdclint.model.errors import InputError
from cdclint.model.files import Files
from cdclint.model.location import Location
from cdclint.model.record import replace
from cdclint.model.unknown import Unknown
from cdclint.sql.dialect import Dialect
from cdclint.sql.tokens import Unreadable
from cdclint.warehouses.dbt.manifest import DbtNode
from cdclint.warehouses.dbt.templates import render
from cdclint.warehouses.queries.parsing import Parsed, parse

EPHEMERAL = "__dbt__cte__"
_COMPILE = "run dbt compile and pass the manifest that it writes"
# Past this, matching lines up costs more than the rest of the lint.
_MOST_LINES = 2000


class ModelSelect(NamedTuple):
    query: Parsed | Unknown
    gap: Unknown | None = None
    """Why the model may read more than `query` does."""


def code_start(model: DbtNode, at: Location, files: Files) -> Location:
    """A manifest lacks a file's leading blank lines, and all that is above a snapshot's block."""
    try:
        text = files.read(at.file).text
    except InputError:
        return at
    code = model.raw_code.lstrip()
    above, found, _ = text.partition(code.partition("\n")[0].strip() or "\0")
    skipped = above.count("\n") - model.raw_code.removesuffix(code).count("\n")
    return Location(at.file, 1 + max(skipped, 0)) if found else at


def select_of(
    model: DbtNode, parents: list[DbtNode], at: Location, dialect: Dialect
) -> ModelSelect:
    def unknown(what: str, why: str, fix: str = "") -> Unknown:
        reason = f"{what} the dbt model {model.name} reads is {why}."
        return Unknown(at, reason, fix, sink_table=".".join(model.relation))

    if model.language != "sql":
        return ModelSelect(unknown("What", "not checked, because it is not written in SQL"))
    sql, whole = (
        (model.compiled_code, True) if model.compiled_code else render(model.raw_code, parents)
    )
    uses_jinja = "because it uses Jinja that only dbt can run"
    try:
        parsed = parse(sql, at, dialect)
    except Unreadable as error:
        if whole:
            return ModelSelect(unknown("What", f"not checked, because {error}"))
        return ModelSelect(unknown("What", f"not checked, {uses_jinja}", _COMPILE))
    if model.compiled_code:
        _drop_ephemerals(parsed.tree)
        parsed = replace(parsed, lines=_source_lines(sql, model.raw_code, at.line or 1))
    return ModelSelect(
        parsed, None if whole else unknown("Not all that", f"checked, {uses_jinja}", _COMPILE)
    )


def _drop_ephemerals(tree: exp.Expr) -> None:
    """dbt pastes these into their children, but each is read once, in its own file."""
    clause = tree.args.get("with_")
    if clause is not None:
        own = [cte for cte in clause.expressions if not cte.alias.lower().startswith(EPHEMERAL)]
        clause.set("expressions", own)


def _source_lines(compiled: str, raw: str, top: int) -> list[int]:
    """A line that Jinja wrote belongs to the first line of the template that it replaced."""
    made, written = ([line.strip() for line in text.split("\n")] for text in (compiled, raw))
    if max(len(made), len(written)) > _MOST_LINES:
        return [top]
    lines: list[int] = []
    for _, start, stop, first, last in SequenceMatcher(None, made, written).get_opcodes():
        in_step = stop - start == last - first
        lines += (
            top + min(first + step * in_step, len(written) - 1) for step in range(stop - start)
        )
    return lines
