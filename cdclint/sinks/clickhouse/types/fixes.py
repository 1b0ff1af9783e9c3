"""The fix for a value that ClickHouse misreads."""

from dataclasses import replace

from cdclint.model.mapping import Read
from cdclint.model.message import ConnectType, Schema, Stream
from cdclint.sinks.clickhouse.types.choice import Stage, column_for
from cdclint.sinks.types.families import TypeFamily, family_of
from cdclint.sinks.types.mismatches import DECIMALS_AS_STRINGS
from cdclint.sinks.types.wire import ENCODED_DECIMALS, WireValue


def fix_for(read: Read, value: WireValue, stream: Stream, stage: Stage) -> str:
    """`stage` is what first reads the value. Text is simpler than decoding a decimal in a view."""
    field, element = value.field, value.element or value
    if element.wire not in ENCODED_DECIMALS or value.source_name == "bigint":
        return column_for(field, stream, stage).fix(read)
    text = Schema(ConnectType.STRING)
    as_text = replace(field.schema, elements=(text,)) if value.element else text
    choice = column_for(replace(field, schema=as_text), stream, stage)
    is_ready = read.type and family_of(read.type) in (TypeFamily.DECIMAL, TypeFamily.TEXT)
    if is_ready and stage in (Stage.JSON, Stage.VIEW):
        return DECIMALS_AS_STRINGS
    return f"{DECIMALS_AS_STRINGS}, and {choice.fix(read)}"
