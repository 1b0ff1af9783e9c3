"""Reads a parsed query into the outputs and filters of the model's `Query`."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from sqlglot import exp

from cdclint.model.record import replace
from cdclint.model.warehouse import UNUSED, Output, QueryKey, Use
from cdclint.sql.tokens import Unreadable
from cdclint.warehouses.queries.facts import conditions_on
from cdclint.warehouses.queries.ordering import postorder
from cdclint.warehouses.queries.parsing import TOO_DEEP, Parsed, undisguised
from cdclint.warehouses.queries.relations import Named, Relation, SourceRelation, TableRelation
from cdclint.warehouses.queries.selects import TOP_LEVEL, FindTable, SelectReader
from cdclint.warehouses.queries.writes import read_merge, read_update


@dataclass(slots=True)
class Reading:
    sources: dict[str, None]
    outputs: tuple[Output, ...] = ()
    filters: tuple[Use, ...] = ()
    key: QueryKey | None = None
    doubt: str = ""
    """Why the query may read more than this, as a clause."""
    relation: Relation | None = None
    """Set if a star passes on columns that no DDL lists, which later queries may still name."""

    def keep(self, wanted: Callable[[Use], bool]) -> bool:
        """Leave out the other uses, and say whether there were any."""
        before = self.outputs, self.filters
        outputs = (replace(each, uses=tuple(filter(wanted, each.uses))) for each in self.outputs)
        self.outputs, self.filters = tuple(outputs), tuple(filter(wanted, self.filters))
        return (self.outputs, self.filters) != before


def read_query(parsed: Parsed, find_table: FindTable, columns: Sequence[str] = ()) -> Reading:
    """Read a SELECT, MERGE or UPDATE. `columns` name its outputs by position."""
    reader = SelectReader(parsed, find_table)
    try:
        relation = _relation(reader, columns)
    except (Unreadable, RecursionError):
        for name, node in parsed.tables():
            reader.table(name, node)
        return Reading(reader.sources, doubt=TOO_DEEP)
    outputs, reasons = tuple(map(_as_output, relation.outputs)), reader.unknowns.reasons
    filters = (*relation.filters, *_idle(reader.unknowns.guessed, outputs, relation.filters))
    reading = Reading(reader.sources, outputs, filters, relation.latest)
    if parsed.has_variables and reading.keep(_is_spelt_out):
        reasons.append("a variable stands for a name in it")
    reading.doubt = reasons[0] if reasons else ""
    reading.relation = relation if relation.open else None
    return reading


def read_computed(table: SourceRelation, expressions: Mapping[str, Parsed]) -> tuple[Output, ...]:
    """The columns that `table` works out from its others, each after those that it needs."""
    outputs = {}
    for column in table.columns:
        if (parsed := expressions.get(column.name)) is None:
            continue
        evaluator = SelectReader(parsed, lambda _name, _at: None).evaluator(TOP_LEVEL)
        evaluator.scope.add("", TableRelation(parsed.dialect, table))
        with suppress(Unreadable, RecursionError):
            value = evaluator.value(parsed.tree)
            outputs[column.name] = _as_output(Named(column.name, column.location, value))

    def needs(name: str) -> list[str]:
        return [use.column for use in outputs[name].uses if use.column in outputs]

    return tuple(outputs[name] for name in postorder(outputs, needs))


def _is_spelt_out(use: Use) -> bool:
    return not any("${" in undisguised(name) for name in (use.column, *use.path))


def _as_output(named: Named) -> Output:
    name, at, value = named.name, named.location, named.value
    if not value.cases:
        return Output(name, at, value.uses, named.aliased, value.type)
    tables = {use.table for use in value.uses}
    cases = tuple(
        (text, conditions_on(table, facts))
        for table in (tables if len(tables) == 1 else ())
        for text, facts in value.cases
    )
    return Output(name, at, value.uses, named.aliased, value.type, cases, value.constant)


def _relation(reader: SelectReader, columns: Sequence[str]) -> Relation:
    tree = reader.parsed.tree
    if isinstance(tree, exp.Merge):
        return read_merge(reader, tree, columns)
    if isinstance(tree, exp.Update):
        return read_update(reader, tree)
    relation = reader.query(tree, TOP_LEVEL)
    if columns and relation.open:
        reader.unknowns.reasons.append("a * of unknown width fills its columns by position")
    return relation.renamed(columns, reader.parsed.location)


def _idle(guessed: list[Use], outputs: Sequence[Output], filters: Sequence[Use]) -> list[Use]:
    """Columns that a CTE names and nothing takes: without them the query still fails."""
    if not guessed:
        return []
    taken = [*filters, *(use for output in outputs for use in output.uses)]
    used = {(use.table, use.column.lower()) for use in taken}
    when = {use.table: use.when for use in filters}
    idle = {(use.table, use.column.lower()): use for use in reversed(guessed)}
    return [
        replace(use, tested=True, conversions=(UNUSED,), when=when.get(use.table, ()))
        for key, use in idle.items()
        if key not in used
    ]
