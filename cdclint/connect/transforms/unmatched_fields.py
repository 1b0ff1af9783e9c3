"""Transforms that miss their column, in the envelope or in another case, and do nothing."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from cdclint.connect.transforms.settings import TransformOptions
from cdclint.connect.transforms.structs import UNWRAP_FIRST, column_within
from cdclint.model.capture import ConfigFault, FaultKind
from cdclint.model.message import Field


def out_of_reach(
    settings: TransformOptions, key: str, names: Iterable[str], root: Field, hides: bool = False
) -> Iterator[ConfigFault]:
    for name in names:
        column = column_within(root, name)
        if column is None or column.origin is None:
            continue
        table, source = column.origin.table, column.origin.column.name
        fault = settings.ignored(
            key,
            f"The {settings.name} does not {'hide' if hides else 'change'} {table}.{source}: it"
            " sees only top-level fields, and the column lies inside the envelope.\nThe value is"
            " sent as it is, with no error.",
            UNWRAP_FIRST + (", and name the column alone" if name != column.name else ""),
        )
        kind = FaultKind.MASK_INEFFECTIVE if hides else fault.kind
        yield replace(fault, kind=kind, table=table, column=source)


def in_another_case(
    settings: TransformOptions, key: str, names: Collection[str], root: Field
) -> Iterator[ConfigFault]:
    """The columns of `root` that `names` were meant to hide."""
    written = {name.lower(): name for name in names if not root.schema.field(name)}
    for field in root.schema.fields if written else ():
        name = written.get(field.name.lower())
        if name is not None and field.name not in names and field.origin is not None:
            table, column = field.origin.table, field.origin.column.name
            fault = settings.ignored(
                key,
                f"The {settings.name} does not hide {table}.{column}: it names {name}, and letter"
                " case matters.\nThe value is sent as it is, with no error.",
                f"write {field.name} in {settings.spelt(key)}",
            )
            yield replace(fault, kind=FaultKind.MASK_INEFFECTIVE, table=table, column=column)
