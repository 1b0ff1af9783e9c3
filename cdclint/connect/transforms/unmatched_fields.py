"""Transforms that miss their column, in the envelope or in another case, and do nothing."""

from collections.abc import Collection, Iterable, Iterator

from cdclint.connect.transforms.settings import TransformOptions
from cdclint.connect.transforms.structs import UNWRAP_FIRST, column_within
from cdclint.model.capture import ConfigFault, FaultKind
from cdclint.model.message import Field

_SENT = "The value is sent as it is, with no error."


def out_of_reach(
    settings: TransformOptions, key: str, names: Iterable[str], root: Field, hides: bool = False
) -> Iterator[ConfigFault]:
    for name in names:
        column = column_within(root, name)
        if column is None or column.origin is None:
            continue
        source = f"{column.origin.table}.{column.origin.column.name}"
        message = (
            f"The {settings.name} does not {'hide' if hides else 'change'} {source}: it sees only"
            f" top-level fields, and the column lies inside the envelope.\n{_SENT}"
        )
        fix = UNWRAP_FIRST + (", and name the column alone" if name != column.name else "")
        kind = FaultKind.MASK_INEFFECTIVE if hides else FaultKind.OPTION_IGNORED
        yield settings.fault(key, message, fix, kind, column.origin)


def in_another_case(
    settings: TransformOptions, key: str, names: Collection[str], root: Field
) -> Iterator[ConfigFault]:
    """The columns of `root` that `names` were meant to hide."""
    written = {name.lower(): name for name in names if not root.schema.field(name)}
    for field in root.schema.fields if written else ():
        name = written.get(field.name.lower())
        if name is not None and field.name not in names and field.origin is not None:
            source = f"{field.origin.table}.{field.origin.column.name}"
            message = (
                f"The {settings.name} does not hide {source}: it names {name}, and letter case"
                f" matters.\n{_SENT}"
            )
            fix = f"write {field.name} in {settings.spelt(key)}"
            yield settings.fault(key, message, fix, FaultKind.MASK_INEFFECTIVE, field.origin)
