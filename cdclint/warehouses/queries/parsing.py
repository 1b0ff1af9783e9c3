"""sqlglot's parser, made to keep calls as they were written and to end on any input."""

import logging
import re
from collections.abc import Sequence
from functools import cache

from sqlglot import exp
from sqlglot.dialects.dialect import Dialect as SqlglotDialect
from sqlglot.errors import ParseError, TokenError
from sqlglot.tokenizer_core import TokenType

from cdclint.model.location import Location
from cdclint.model.record import record
from cdclint.sql.dialect import Dialect
from cdclint.sql.tokens import Unreadable
from cdclint.warehouses.queries.limits import TOO_DEEP, check_depth
from cdclint.warehouses.queries.names import Name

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

    def at(self, node: exp.Expr) -> Location:
        """The line of `node`, or of the first name or literal inside it."""
        line = node.meta_get("line")
        if line is None:
            line = next(filter(None, (each.meta_get("line") for each in node.dfs())), None)
        if line is None:
            return self.location
        if self.lines:
            return Location(self.location.file, self.lines[min(line, len(self.lines)) - 1])
        return Location(self.location.file, (self.location.line or 1) + line - 1)

    def name(self, identifier: exp.Expr) -> str:
        return self.dialect.fold(undisguised(identifier.name), bool(identifier.args.get("quoted")))

    def table_name(self, table: exp.Table) -> Name:
        return tuple(self.name(part) for part in table.parts)


def parse(text: str, location: Location, dialect: Dialect) -> Parsed:
    """Read the one statement in `text`, which starts at `location`.

    Raises `Unreadable`, whose message quotes none of the text.
    """
    reader = _sqlglot_dialect(dialect.name)
    # A variable that nothing fills may stand for a name, or for part of one.
    written = text
    text, variables = _PLACEHOLDER.subn(lambda found: f"__var_{found[0].encode().hex()}__", text)
    _LOGGER.addFilter(_silence)
    try:
        tokens = reader.tokenize(text)
        check_depth(tokens)
        for token in tokens:
            # The mark by which sqlglot neither renames a call nor reorders its arguments.
            if token.token_type is TokenType.R_PAREN:
                token.comments = [exp.SQLGLOT_ANONYMOUS]
        parser = reader.parser(max_nodes=_NODES_PER_TOKEN * len(tokens) + _SPARE_NODES)
        trees = parser.parse(tokens, text)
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
    return Parsed(found[0], location, dialect, has_variables=variables > 0, text=written)


def undisguised(name: str) -> str:
    """With each variable that `parse` hid from sqlglot as it was written."""
    if "__var_" not in name:
        return name
    return _DISGUISED.sub(lambda found: bytes.fromhex(found[1]).decode(errors="replace"), name)


def select_all(table: Name, location: Location, dialect: Dialect) -> Parsed:
    parts = (exp.to_identifier(part, quoted=True) for part in reversed(table))
    source = exp.Table(**dict(zip(("this", "db", "catalog"), parts, strict=False)))
    return Parsed(
        exp.Select(expressions=[exp.Star()], from_=exp.From(this=source)), location, dialect
    )


def _silence(_record: logging.LogRecord) -> bool:
    """sqlglot logs the text of what it cannot read, which may hold a password."""
    return False
