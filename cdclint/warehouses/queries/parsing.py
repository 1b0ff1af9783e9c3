"""sqlglot's parser, made to keep calls as they were written and to end on any input."""

import logging
import re
from collections.abc import Sequence
from dataclasses import field
from functools import cache, lru_cache
from threading import get_ident

from sqlglot import exp
from sqlglot.dialects.dialect import Dialect as SqlglotDialect
from sqlglot.errors import ParseError, TokenError
from sqlglot.tokenizer_core import Token, TokenType
from sqlglot.tokens import Tokenizer

from cdclint.model.location import Location
from cdclint.model.record import record
from cdclint.sql.dialect import Dialect
from cdclint.sql.tokens import Unreadable
from cdclint.warehouses.queries.names import Name, lowered

# Compiled sqlglot kills the process if it runs out of stack.
_MAX_NESTING = 100
_MAX_JOINS = 500
_MAX_OPEN_TOKENS = 2000
"""Of the expressions that enclose any one place. The parser may recurse once for each."""
TOO_DEEP = "it is nested too deeply"

_OPENERS = frozenset({TokenType.L_PAREN, TokenType.L_BRACKET, TokenType.L_BRACE, TokenType.CASE})
_CLOSERS = frozenset({TokenType.R_PAREN, TokenType.R_BRACKET, TokenType.R_BRACE, TokenType.END})
_SEPARATORS = frozenset(
    {TokenType.COMMA, TokenType.AND, TokenType.OR, TokenType.WHEN, TokenType.UNION, TokenType.JOIN}
)
_NESTED_TYPES = frozenset({"ARRAY", "STRUCT", "MAP", "RANGE", "TUPLE", "LIST", "OBJECT"})

# Some nested calls make sqlglot backtrack exponentially, building nodes all the while.
_NODES_PER_TOKEN = 20
_SPARE_NODES = 20_000

_PLACEHOLDER = re.compile(r"\$\{[^{}\n]*\}")
_DISGUISED = re.compile(r"__var_((?:[0-9a-f]{2})+)__")
_LOGGER = logging.getLogger("sqlglot")
_sqlglot_dialect = cache(SqlglotDialect.get_or_raise)


@record
class Parsed:
    """A syntax tree, and where its text starts."""

    tree: exp.Expr
    location: Location
    dialect: Dialect
    lines: Sequence[int] = ()
    """For generated text: the line of the file that each of its lines came from."""
    has_variables: bool = False
    text: str = ""
    _located: dict[int, Location] = field(default_factory=dict, init=False)

    def at(self, node: exp.Expr) -> Location:
        """The line of `node`, or of the first name or literal inside it."""
        line = node.meta_get("line")
        if line is None:
            line = next(filter(None, (each.meta_get("line") for each in node.dfs())), None)
        if line is None:
            return self.location
        if line not in self._located:
            in_file = (self.location.line or 1) + line - 1
            if self.lines:
                in_file = self.lines[min(line, len(self.lines)) - 1]
            self._located[line] = Location(self.location.file, in_file)
        return self._located[line]

    def name(self, identifier: exp.Expr) -> str:
        name = undisguised(identifier.name) if self.has_variables else identifier.name
        return self.dialect.fold(name, bool(identifier.args.get("quoted")))

    def table_name(self, table: exp.Table) -> Name:
        """The name of a table in a FROM clause, or none for a table function."""
        is_named = isinstance(table.this, (exp.Identifier, exp.Dot))
        return tuple(map(self.name, table.parts)) if is_named else ()

    def tables(self) -> list[tuple[Name, exp.Table]]:
        """Every table that the query names, without working out its lineage."""
        nodes = list(self.tree.find_all(exp.Table, exp.CTE))
        ctes = {(node.alias.lower(),) for node in nodes if isinstance(node, exp.CTE)}
        named = ((self.table_name(node), node) for node in nodes if isinstance(node, exp.Table))
        return [(name, node) for name, node in named if name and lowered(name) not in ctes]


def parse(text: str, location: Location, dialect: Dialect) -> Parsed:
    """Read the one statement in `text`, which starts at `location`.

    Raises `Unreadable`, whose message quotes none of the text.
    """
    # A variable that nothing fills may stand for a name, or for part of one.
    sql, variables = _PLACEHOLDER.subn(lambda found: f"__var_{found[0].encode().hex()}__", text)
    _LOGGER.addFilter(_silence)
    try:
        tokens = _tokenizer(dialect.name, get_ident()).tokenize(sql)
        _check_depth(tokens)
        for token in tokens:
            # The mark by which sqlglot neither renames a call nor reorders its arguments.
            if token.text == ")" and token.token_type is TokenType.R_PAREN:
                token.comments = [exp.SQLGLOT_ANONYMOUS]
        most_nodes = _NODES_PER_TOKEN * len(tokens) + _SPARE_NODES
        trees = _sqlglot_dialect(dialect.name).parser(max_nodes=most_nodes).parse(tokens, sql)
    except ParseError as error:
        line = (location.line or 1) + (error.errors[0].get("line") or 1) - 1 if error.errors else 0
        near = f" near line {line}" if line else ""
        raise Unreadable(f"its syntax{near} is not understood") from error
    except RecursionError as error:
        raise Unreadable(TOO_DEEP) from error
    except (TokenError, ValueError, TypeError, AttributeError, LookupError) as error:
        # sqlglot's parser meets some malformed statements with Python's own errors.
        raise Unreadable("its syntax is not understood") from error
    finally:
        _LOGGER.removeFilter(_silence)
    found = [tree for tree in trees if tree is not None and not isinstance(tree, exp.Semicolon)]
    if len(found) != 1 or isinstance(found[0], exp.Command):
        raise Unreadable("its syntax is not understood")
    return Parsed(found[0], location, dialect, has_variables=variables > 0, text=text)


def undisguised(name: str) -> str:
    """With each variable that `parse` hid from sqlglot as it was written."""
    return _DISGUISED.sub(lambda found: bytes.fromhex(found[1]).decode(errors="replace"), name)


def select_all(table: Name) -> exp.Select:
    parts = (exp.to_identifier(part, quoted=True) for part in reversed(table))
    source = exp.Table(**dict(zip(("this", "db", "catalog"), parts, strict=False)))
    return exp.Select(expressions=[exp.Star()], from_=exp.From(this=source))


@lru_cache(maxsize=16)
def _tokenizer(dialect: str, _thread: int) -> Tokenizer:
    """Making one costs as much as reading a short query, and threads cannot share it."""
    return _sqlglot_dialect(dialect).tokenizer()


def _silence(_record: logging.LogRecord) -> bool:
    """sqlglot logs the text of what it cannot read, which may hold a password."""
    return False


def _check_depth(tokens: Sequence[Token]) -> None:
    if len(tokens) <= _MAX_NESTING:
        return
    opened = [0]
    """For each open bracket, how many tokens were open at it."""
    open_tokens = angles = joins = subscripts = 0
    for index, token in enumerate(tokens):
        kind = token.token_type
        open_tokens += 1
        if kind in _SEPARATORS:
            open_tokens = opened[-1]
            joins += kind is TokenType.JOIN
        elif kind in _OPENERS:
            opened.append(open_tokens)
            chained = tokens[index - 1].token_type is TokenType.R_BRACKET
            subscripts = subscripts + 1 if chained else 0
        elif kind in _CLOSERS and len(opened) > 1:
            open_tokens = opened.pop()
        elif kind is TokenType.LT:
            angles += tokens[index - 1].text.upper() in _NESTED_TYPES
        elif kind is TokenType.GT and angles:
            angles -= 1
        if len(opened) + angles + subscripts > _MAX_NESTING or open_tokens > _MAX_OPEN_TOKENS:
            raise Unreadable(TOO_DEEP)
    if joins > _MAX_JOINS:
        raise Unreadable(f"it has more than {_MAX_JOINS} joins")


class Depth:
    """Entered once for each level of a tree that is being walked."""

    def __init__(self) -> None:
        self._levels = 0

    def __enter__(self) -> None:
        if self._levels >= _MAX_NESTING:
            raise Unreadable(TOO_DEEP)
        self._levels += 1

    def __exit__(self, *_: object) -> None:
        self._levels -= 1
