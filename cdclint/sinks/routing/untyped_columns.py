"""Source columns that land with no declared type: in a column that the sink makes, or in JSON."""

from collections.abc import Iterable, Iterator
from functools import partial

from cdclint.connect.transforms.structs import columns_in
from cdclint.model.capture import ConfigFault, FaultKind
from cdclint.model.location import Location
from cdclint.model.mapping import Certainty, Read, SinkMapping
from cdclint.model.message import Field, Image
from cdclint.sinks.protocol import SinkConnector
from cdclint.sinks.reshape import typical_value, value_fields
from cdclint.sinks.routing.tables import is_declared
from cdclint.sinks.types.checker import TypeChecker
from cdclint.sinks.types.families import holds_json
from cdclint.sinks.types.mismatches import CONNECT_TIMES, DECIMALS_AS_STRINGS
from cdclint.sinks.types.wire import COUNTS, ENCODED_DECIMALS


def untyped_columns(sink: SinkConnector, mapping: SinkMapping) -> Iterator[ConfigFault]:
    """Where a query reads such a column, the query is checked instead."""
    table, types = mapping.table, mapping.behaviour.check_type
    if mapping.stream.unmodelled or mapping.shape_fault or not isinstance(types, TypeChecker):
        return
    queried = {read.path[0].lower() for read in mapping.reads if read.path and _is_queried(read)}
    if not (table.columns and is_declared(table)):
        row = typical_value(types.stream)
        if sink.creates_tables and row and not queried:
            yield from _faults(sink, types, [row], sink.connector.location, f"creates {table.name}")
        return
    columns = {column.name.lower(): column for column in table.columns}
    if (mapping.behaviour.adds_columns or sink.evolves) and not table.incomplete:
        new = [each for each in value_fields(types.stream) if each.name.lower() not in columns]
        unread = (each for each in new if each.name.lower() not in queried)
        yield from _faults(sink, types, unread, table.location, f"adds columns to {table.name}")
    held = [
        field
        for field in value_fields(mapping.stream)
        if (column := columns.get(field.name.lower())) and column.type and holds_json(column.type)
        if field.name.lower() not in queried
    ]
    if held:
        column = columns[held[-1].name.lower()]
        does = f"writes JSON to {table.name} that no view reads"
        yield from _faults(sink, types, held, column.location, does, creates=False)


def _is_queried(read: Read) -> bool:
    return read.extracted or any(to.table != read.table for to in read.destinations)


def _faults(
    sink: SinkConnector,
    types: TypeChecker,
    fields: Iterable[Field],
    location: Location,
    does: str,
    creates: bool = True,
) -> Iterator[ConfigFault]:
    connector, table = sink.connector, types.stream.table.qualified_name
    fault = partial(ConfigFault, FaultKind.LEFT_ENCODED, connector.id, location, table=table)
    encoded: list[str] = []
    fixes: dict[str, None] = {}
    for field in (column for each in fields for column in columns_in(each)):
        if field.origin is None or field.origin.image is Image.BEFORE:
            continue
        value, name = types.sent(field), field.origin.column.name
        if creates and (mismatch := types.creates(value)):
            message = (
                f"{connector.name} {does}, and gets {table}.{name} as {value.wire}:"
                f" the column {mismatch.effect}."
            )
            proven = mismatch.certainty is Certainty.PROVEN
            yield fault(message, mismatch.fix, column=name, proven=proven)
        elif value.wire in ENCODED_DECIMALS:
            encoded.append(f"{name} as {value.wire}")
            fixes[DECIMALS_AS_STRINGS] = None
        elif value.wire in COUNTS and field.schema.logical and not types.decodes(value):
            encoded.append(f"{name} as {value.wire}")
            other = f", or {CONNECT_TIMES}" if types.stream.has_schema else ""
            fixes[f"convert the dates and times in a view{other}"] = None
    if encoded:
        message = (
            f"{connector.name} {does}, and leaves these columns of {table} in Debezium's encoding:"
            f" {', '.join(encoded)}."
        )
        yield fault(message, "; and ".join(fixes), proven=False)
