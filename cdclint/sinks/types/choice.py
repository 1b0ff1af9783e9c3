"""The right column for a field. `generate` writes it, and the fix of a type finding names it."""

import re

from cdclint.model.mapping import Read
from cdclint.model.record import record


@record
class ColumnChoice:
    read_as: str
    """The type of the column that the field arrives in."""
    conversion: str = "{0}"
    """What a view makes of that column, which is `{0}`."""
    converted_to: str = ""
    remark: str = ""
    """What a reader would not guess from the type."""

    @property
    def stored_as(self) -> str:
        return self.converted_to or self.read_as

    def fix(self, read: Read | None = None) -> str:
        """What to write in place of `read`. `x` stands for a value that has no column's name."""
        verb = "extract" if read and read.extracted else "read"
        if self.converted_to:
            is_named = read and not read.extracted and re.fullmatch(r"[\w.]+", read.column)
            conversion = self.conversion.format(read.column if read and is_named else "x")
            return (
                f"{verb} it as {self.read_as}, convert that in a view with {conversion},"
                f" and store it as {self.converted_to}"
            )
        if read and any(to.table != read.table or to.conversions for to in read.destinations):
            return f"{verb} it as {self.read_as} and store it unchanged"
        return f"declare it {self.read_as}"
