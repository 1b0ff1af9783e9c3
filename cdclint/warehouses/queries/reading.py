"""Turns a parsed query into the model's `Query`."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from sqlglot import exp

from cdclint.model.location import Location
from cdclint.model.record import record
from cdclint.model.unknown import Unknown
from cdclint.model.warehouse import UNUSED, Output, Query, Use
from cdclint.sql.tokens import Unreadable
from cdclint.warehouses.queries.facts import conditions_on
from cdclint.warehouses.queries.limits import TOO_DEEP
from cdclint.warehouses.queries.names import Name, lowered
from cdclint.warehouses.queries.ordering import postorder
from cdclint.warehouses.queries.parsing import Parsed, undisguised
from cdclint.warehouses.queries.relations import Named, Relation, SourceRelation, TableRelation
from cdclint.warehouses.queries.selects import Context, SelectReader, table_name
from cdclint.warehouses.queries.writes import read_merge, read_update


@record
class Reading:
    query: Query
    relation: Relation | None = None
    """Set if a star passes on columns that no DDL lists, which later queries may still name."""


def read_query(
    heading: Query,
    parsed: Parsed,
    find_table: Callable[[Name, Location], SourceRelation | None],
    columns: Sequence[str] = (),
) -> Reading:
    """Fill in the sources, outputs and filters of `heading` from a SELECT, MERGE or UPDATE.

    `columns` name the outputs by position.
    """
    sources: dict[str, None] = {}

    def find(name: Name, node: exp.Table) -> SourceRelation | None:
        source = find_table(name, parsed.at(node))
        if source is not None:
            sources[source.name] = None
        return source

    reader = SelectReader(parsed, find)
    try:
        relation = _relation(reader, columns)
    except (Unreadable, RecursionError):
        for name, node in tables_in(parsed):
            find(name, node)
        unread = _unread(heading, TOO_DEEP)
        return Reading(replace(heading, sources=tuple(sources), unread=unread))
    outputs = tuple(map(as_output, relation.outputs))
    reasons = reader.unknowns.reasons
    query = replace(
        heading,
        sources=tuple(sources),
        outputs=outputs,
        key=relation.latest,
        filters=(*relation.filters, *_idle(reader.unknowns.guessed, outputs, relation.filters)),
        unread=heading.unread or (_unread(heading, reasons[0]) if reasons else None),
    )
    if parsed.has_variables and (certain := keeping(query, _is_spelt_out)) != query:
        unread = query.unread or _unread(heading, "a variable stands for a name in it")
        query = replace(certain, unread=unread)
    return Reading(query, relation if relation.open else None)


def read_computed(table: SourceRelation, expressions: Mapping[str, Parsed]) -> tuple[Output, ...]:
    """The columns that `table` works out from its others, each after those that it needs."""
    outputs = {}
    for column in table.columns:
        if (parsed := expressions.get(column.name)) is None:
            continue
        reader = SelectReader(parsed, lambda _name, _node: None)
        evaluator = reader.evaluator(Context())
        evaluator.scope.add("", TableRelation(parsed.dialect, table))
        with suppress(Unreadable, RecursionError):
            value = evaluator.value(parsed.tree)
            outputs[column.name] = as_output(Named(column.name, column.location, value))

    def needs(name: str) -> list[str]:
        return [use.column for use in outputs[name].uses if use.column in outputs]

    return tuple(outputs[name] for name in postorder(outputs, needs))


def tables_in(parsed: Parsed) -> list[tuple[Name, exp.Table]]:
    """Every table that a query names, without working out its lineage."""
    nodes = list(parsed.tree.find_all(exp.Table, exp.CTE))
    ctes = {(node.alias.lower(),) for node in nodes if isinstance(node, exp.CTE)}
    named = ((table_name(node, parsed), node) for node in nodes if isinstance(node, exp.Table))
    return [(name, node) for name, node in named if name and lowered(name) not in ctes]


def keeping(query: Query, wanted: Callable[[Use], bool]) -> Query:
    outputs = (replace(each, uses=tuple(filter(wanted, each.uses))) for each in query.outputs)
    return replace(query, outputs=tuple(outputs), filters=tuple(filter(wanted, query.filters)))


def _is_spelt_out(use: Use) -> bool:
    return not any("${" in undisguised(name) for name in (use.column, *use.path))


def as_output(named: Named) -> Output:
    value = named.value
    tables = {use.table for use in value.uses} if value.cases else ()
    cases = tuple(
        (text, conditions_on(table, facts))
        for table in (tables if len(tables) == 1 else ())
        for text, facts in value.cases or ()
    )
    return Output(
        named.name, named.location, value.uses, named.aliased, value.type, cases, value.constant
    )


def _relation(reader: SelectReader, columns: Sequence[str]) -> Relation:
    tree = reader.parsed.tree
    if isinstance(tree, exp.Merge):
        return read_merge(reader, tree, columns)
    if isinstance(tree, exp.Update):
        return read_update(reader, tree)
    relation = reader.query(tree, Context())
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


def _unread(heading: Query, why: str) -> Unknown:
    reason = f"Not all that {heading.name} reads is checked, because {why}."
    return Unknown(heading.location, reason, sink_table=heading.target)
