"""Phrases that several rules' messages share."""

from cdclint.model.contract import Contract, ResolvedField
from cdclint.model.finding import Severity
from cdclint.model.mapping import MappingEvidence
from cdclint.model.message import Format
from cdclint.model.warehouse import TableKind
from cdclint.rules.dependence import needs_value


def reader(resolved: ResolvedField) -> str:
    return f"{resolved.read.table}.{resolved.read.column}"


def emptiness(contract: Contract, resolved: ResolvedField) -> str:
    """What a read that finds no field gives, as a sentence."""
    sink, read = contract.behaviour, resolved.read
    if contract.mapping.table.kind is TableKind.CONSUMER:
        return "The consumer never gets it."
    if (resolved.misplaced or resolved.flattened) and contract.unread:
        return f"The fields that it does send have no column, so {failure(contract)}."
    if read.extracted:
        return "The query gets an empty value on every row, with no error."
    if read.defaulted:
        return "Every row gets the column's default, with no error."
    if needs_value(contract, resolved):
        return f"The column needs a value, so {failure(contract)}."
    return f"Every row gets {sink.absent}, with no error."


def failure(contract: Contract) -> str:
    """What happens when the sink refuses a record, as a clause."""
    sink = contract.behaviour
    skip, idle = sink.skips_errors, sink.ignored_tolerance
    if skip is None:
        despite = f", which {idle.name} ({idle.location}) does not prevent here" if idle else ""
        return f"the sink fails and stops consuming{despite}"
    return f"the write fails, and {skip.name} ({skip.location}) makes that a silently lost row"


def guess(contract: Contract) -> str:
    """A line that says so, where only its name maps a table to its source."""
    if contract.mapping.evidence is not MappingEvidence.GUESSED:
        return ""
    return (
        f"\nNo sink connector was given, so {contract.sink} is taken to be fed by"
        f" {contract.source} because of its name."
    )


def severity_cap(contract: Contract) -> tuple[Severity, str]:
    """How sure a finding about shape or type can be, and a line that says why not more."""
    mapping = contract.mapping
    if mapping.evidence is MappingEvidence.GUESSED:
        return Severity.WARNING, f"{guess(contract)} Pass --sink-connector to be sure."
    if mapping.wrapper_unknown or mapping.stream.value_encoding.format is Format.UNKNOWN:
        return Severity.WARNING, (
            "\nNo file names the value converter. Set value.converter or pass --worker to be sure."
        )
    return Severity.ERROR, ""
