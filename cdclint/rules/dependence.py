"""What in a warehouse depends on a field, such as one whose column was renamed or dropped."""

import re

from cdclint.model.contract import Contract, Outcome, ResolvedField
from cdclint.model.mapping import Destination
from cdclint.model.warehouse import UNUSED

_CHANGES_FORM = re.compile(r"time|date|decimal|uuid|ornull|orzero")


def reads_new_name(contract: Contract, resolved: ResolvedField) -> bool:
    """Whether a renamed column's values still arrive, under its new name."""
    if resolved.former is None or not resolved.former.renamed_to:
        return False
    tables = {to.table for to in resolved.read.destinations}
    if contract.behaviour.adds_columns and tables <= {contract.sink}:
        return True
    renamed = contract.reads_of(resolved.former.renamed_to)
    if not tables:
        return bool(renamed)
    return any(to.table in tables for each in renamed for to in each.read.destinations)


def needs_value(contract: Contract, resolved: ResolvedField) -> bool:
    """Whether the sink fails on a record that lacks the field."""
    sink, read = contract.behaviour, resolved.read
    if read.extracted or read.defaulted:
        return False
    required = read.type is not None and not read.type.nullable
    return sink.requires_all_fields or (sink.requires_fields and required)


def dependant(contract: Contract, resolved: ResolvedField) -> str | None:
    """The key, filter or expression that needs a read's value. None if it is only copied."""
    for target in contract.upsert_tables:
        if any(lineage.resolved is resolved for lineage in target.key_lineages()):
            return f"The key of {target.table}"
        if target.key.version and any(
            lineage.resolved is resolved and lineage.destination.column == target.key.version
            for lineage in target.lineages
        ):
            return f"The version of {target.table}"
    for to in resolved.read.destinations:
        if to.fallback or UNUSED in to.conversions:
            continue
        if to.column is None:
            return f"The choice of rows for {to.table}"
        if _is_computed(contract, resolved, to):
            return f"The expression for {to.table}.{to.column}"
    return None


def _is_computed(contract: Contract, resolved: ResolvedField, to: Destination) -> bool:
    """Whether a column holds more than the value itself, in another type or unit."""
    others = [
        each.destination
        for each in contract.lineages
        if (each.destination.table, each.destination.column) == (to.table, to.column)
        and each.resolved.outcome is Outcome.FOUND
        and each.resolved.origin is not None
    ]
    if any(other.fallback for other in others):
        return False
    if any(not other.tested for other in others):
        return True
    if to.tested:
        places = ((each.table, each.column, each.tested) for each in resolved.read.destinations)
        return (to.table, to.column, False) not in places
    functions = [each.function for each in to.conversions if not each.transparent]
    return bool(functions) and not any(map(_CHANGES_FORM.search, functions))
