"""The sink expects another shape of message than the topic carries.

## Symptom

Rows arrive, one for each change, with a default in every column.

## Cause

A row can lie at the top of the message, under the envelope's `after`, under the JSON converter's
`payload`, or under Snowflake's `RECORD_CONTENT`. The transforms and the converter decide which,
and a sink that looks elsewhere finds nothing.

## Example

No transform unwraps the envelope, so the message is `{"after": {"id": 1}, "op": "c"}`, while the
Kafka table has:

    id Int64, total String

## Fix

Change one side to the other's shape, as the finding says. Changing the connector changes the
topic for all of its consumers.

## Repair

Delete the rows of defaults. After a change to the sink, read the topic again; after a change to
the connector, take a new snapshot.
"""

import re
from collections.abc import Iterator

from cdclint.model.analysis import Analysis
from cdclint.model.contract import Contract, Path, ResolvedField
from cdclint.model.finding import Finding, Severity
from cdclint.model.wording import listing
from cdclint.rules.rule import Rule
from cdclint.rules.wording import emptiness, severity_cap

RULE = Rule.of_module(__name__, __doc__, Severity.ERROR)

_IMAGE = re.compile(r"(before|after)([\W_].+)?", re.IGNORECASE)


def check(analysis: Analysis) -> Iterator[Finding]:
    reported: set[str] = set()
    # Conduit has neither converters nor an unwrap to change its messages with.
    fixed = {each.connector.id for each in analysis.captures if each.connector.is_conduit}
    for contract in analysis.contracts:
        fault = contract.mapping.shape_fault
        fields = [resolved for resolved in contract.resolved_fields if resolved.misplaced]
        if contract.sink in reported or not (fault or fields):
            continue
        reported.add(contract.sink)
        severity, why = severity_cap(contract)
        if fault is not None:
            message = f"{contract.sink} cannot take the messages of {contract.source}: {fault}."
            fix, fields = fault.fix, []
        else:
            example = next((resolved for resolved in fields if resolved.origin), fields[0])
            message = _message(contract, fields, example)
            fix = _fix(contract, example, contract.stream.connector not in fixed)
        where = contract.mapping.table.location
        if fields and all(resolved.read.extracted for resolved in fields):
            where = fields[0].read.location
        yield RULE.about(
            contract, where, message + why, fix, at_most=severity, resolved_fields=fields
        )


def _message(contract: Contract, fields: list[ResolvedField], example: ResolvedField) -> str:
    via = "" if example.read.table == contract.sink else f" (through {example.read.table})"
    sent = f"has it at {_spelt(example.path)}" if example.path else "is the row itself"
    return (
        f"{contract.sink}{via} expects {_spelt(example.read.path)}, but the message from"
        f" {contract.source} {sent}.\nThat affects {listing(each.read.column for each in fields)}."
        f" {emptiness(contract, example)}"
    )


def _spelt(path: Path) -> str:
    """A path in which a dot inside a name differs from a step into a struct."""
    return ".".join(f'"{name}"' if "." in name else name for name in path)


def _in_an_image(path: Path) -> bool:
    return any(_IMAGE.fullmatch(name) for name in ".".join(path).split("."))


def _fix(contract: Contract, example: ResolvedField, at_source: bool) -> str:
    sent = {part.lower() for name in example.path[:-1] for part in name.split(".")}
    wanted = {part.lower() for name in example.read.path for part in name.split(".")}
    enveloped, wants_envelope = _in_an_image(example.path), _in_an_image(example.read.path)
    remedies = []
    stream, switch = contract.stream, "set value.converter.schemas.enable"
    named = stream.value_encoding.location
    if named is None or named.file != stream.connector.file:  # It counts only beside the class.
        switch = f"set value.converter=org.apache.kafka.connect.json.JsonConverter, and {switch}"
    if "payload" in sent - wanted:
        remedies.append(f"{switch}=false")
    # A sink connector that reads schemas strips the wrapper, whatever the source writes.
    if "payload" in wanted - sent and contract.mapping.connector is None:
        remedies.append(f"{switch}=true")
    if enveloped and not wants_envelope:
        remedies.append("add the transform io.debezium.transforms.ExtractNewRecordState")
    if wants_envelope and not (enveloped or stream.polled):
        remedies.append("remove the transform that unwraps the envelope")
    options = (
        [f"on the source connector, {' and '.join(remedies)}"] if remedies and at_source else []
    )
    dotted = len(example.path) > 1 and example.read.path[-1:] == (".".join(example.path),)
    if contract.behaviour.shape_fix and len(example.path) > len(example.read.path):
        options.append(contract.behaviour.shape_fix)
    elif "record_content" in wanted - sent:
        options.append(
            "set snowflake.enable.schematization=false on the sink connector, or give the table a"
            " column for each field"
        )
    elif example.read.extracted and dotted:
        keys = ", ".join(f"'{name}'" for name in example.path)
        options.append(f"a dot is read as part of a key, so give each key by itself: {keys}")
    elif example.path:
        options.append(f"read {_spelt(example.path)}, and the other fields likewise")
    return "; or ".join(options or ["give the table a column for each field of the row"])
