"""All that shared code may know of a SQL dialect. It asks this, and never compares names."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto

NEVER = "(?!)"
"""The pattern for syntax that a dialect lacks."""


class NameCase(Enum):
    """What a server does with the letter case of an identifier."""

    SENSITIVE = auto()
    INSENSITIVE = auto()
    LOWER_UNLESS_QUOTED = auto()
    UPPER_UNLESS_QUOTED = auto()
    ALWAYS_LOWER = auto()


_LOWERED, _RAISED = NameCase.LOWER_UNLESS_QUOTED, NameCase.UPPER_UNLESS_QUOTED
_ALWAYS_LOWER = NameCase.ALWAYS_LOWER


@dataclass(slots=True, eq=False, repr=False)
class Dialect:
    """One server's SQL. Each is made once, and never changed."""

    name: str
    """As users write it, and as sqlglot knows it."""

    # Quotes, comments and scripts. Each text is a regular expression, unless it says otherwise.
    strings: tuple[str, ...] = ()
    quoted_names: tuple[str, ...] = ()
    name_quotes: str = field(init=False)
    """The characters that open a quoted name."""
    string_prefixes: str = ""
    """The letters that may lead a string, as in `E'...'` or `N'...'`."""
    name_letters: str = ""
    """The characters besides letters and digits that a bare name may hold, such as `@` and `#`."""
    triple_quotes: bool = False
    backslash_escapes: bool = True
    escapes_in_names: bool = False
    """A backslash escapes the next character of a quoted name too."""
    line_comment: str = "--"
    block_comment: str = r"/\*"
    nested_comments: bool = False
    dollar_quote: str = NEVER
    """What opens a dollar-quoted string; the same text closes it."""
    filler: str = NEVER
    """Text that counts as white space."""
    client_command: str = NEVER
    """A line between statements that the command-line client keeps to itself."""
    send_command: str = NEVER
    """A client command that ends the statement before it."""
    batch_separator: str = NEVER
    """What ends a statement when it is alone on its line, such as sqlcmd's `GO`."""
    whole_batches: bool = False
    """Semicolons are optional, so a script is cut only at its batch separators."""
    inline_data: str = NEVER
    r"""A statement that is followed by rows, up to a line holding `\.`."""
    routine: str = NEVER
    """A statement in which `BEGIN` and `END` enclose semicolons."""
    plsql: bool = False
    """A block or a stored unit holds semicolons, and runs to the batch separator."""
    delimiter_command: bool = False
    liquibase_names: frozenset[str] = frozenset()
    engines: tuple[tuple["Dialect", str], ...] = ()
    """For a table format: the dialects that its files come in, each with the words that show it."""

    # Identifiers.
    name_case: NameCase = NameCase.INSENSITIVE
    max_name_bytes: int | None = None
    ansi_quotes: bool = False
    """A string in double quotes is also taken where a name is due."""
    dashed_table_names: bool = False

    # DDL and routines.
    default_schema: str | None = None
    """The schema that `USE database` enters, and that `database..table` leaves out."""
    schemas_are_databases: bool = False
    """A table's qualifier is its database, and one session reaches all of a server's."""
    create_enters_namespace: bool = False
    rename_moves_table: bool = False
    """RENAME TO an unqualified name moves the table to the current schema."""
    table_branches: bool = False
    """ALTER TABLE takes Iceberg's BRANCH and TAG."""
    declare_section: bool = False
    """One DECLARE lists several variables, with semicolons, before BEGIN."""
    positional_credentials: bool = False
    """Table engines and table functions take a password as a plain argument."""
    views_fill_tables: bool = False
    """A materialized view may write to a table of another name."""
    sql_psm: bool = False
    """Routines are in SQL/PSM: DECLARE follows BEGIN, and a lone SET can be the body."""

    # Types, expressions and queries.
    nullable_by_default: bool = True
    respell_type: Callable[[str], str] = str
    """Turns sqlglot's spelling of a type into the server's."""
    conjunctions: tuple[str, ...] = ("AND",)
    plus_concatenates: bool = False
    concat_propagates_null: bool = False
    try_cast: str = "try_cast"
    typed_functions: bool = False
    """A function's name gives its result's type, as `toInt32` does."""
    names_outputs_by_text: bool = False
    """An output with no alias is named after its whole expression, and not its function."""
    dotted_output_names: bool = False
    """An output can keep its qualifier, as in `after.id` or `b.id`."""
    aliases_hide_columns: bool = False
    whole_row_references: bool = True
    star_includes_computed: bool = True
    unnest_exposes_members: bool = False

    def __post_init__(self) -> None:
        self.name_quotes = "".join(pattern.lstrip("\\")[0] for pattern in self.quoted_names)

    @property
    def ignores_case(self) -> bool:
        """Whether the server takes two stored names that differ only in case for one."""
        return self.name_case in (NameCase.INSENSITIVE, _ALWAYS_LOWER)

    @property
    def name_key(self) -> Callable[[str], str]:
        """Makes comparable the names whose quotes may have been lost, as in a dbt manifest."""
        return str if self.name_case is NameCase.SENSITIVE else str.lower

    def fold(self, name: str, quoted: bool) -> str:
        """An identifier as the server stores it. One with a `${variable}` keeps its case."""
        case = None if "${" in name else self.name_case
        if case is _LOWERED and not quoted:
            name = (
                name.lower()
                if name.isascii()
                else re.sub("[A-Z]+", lambda run: run[0].lower(), name)
            )
        elif case is _RAISED and not quoted:
            name = name.upper()
        elif case is _ALWAYS_LOWER:
            name = name.lower()
        size = self.max_name_bytes
        return name if size is None or (len(name) <= size and name.isascii()) else clip(name, size)

    def quotes_names_with(self, opener: str) -> bool:
        return opener in self.name_quotes

    def comment_end(self, text: str, start: int) -> int | None:
        """Where the block comment that opens at `start` ends, if it does."""
        close = text.find("*/", start + 2)
        if close < 0:
            return None
        if not self.nested_comments or text.find("/*", start + 2, close + 1) < 0:
            return close + 2
        depth = 0
        for edge in re.compile(r"/\*|\*/").finditer(text, start):
            depth += 1 if edge[0] == "/*" else -1
            if depth == 0:
                return edge.end()
        return None


def clip(name: str, size: int) -> str:
    """The start of `name` that fits in `size` bytes."""
    return name[:size] if name.isascii() else name.encode()[:size].decode(errors="ignore")
