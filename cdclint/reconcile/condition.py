"""Writes a condition on the source's columns for each side."""

import re
from datetime import UTC, datetime, timedelta
from typing import TypeGuard

import sqlglot
from sqlglot import exp
from sqlglot.errors import ErrorLevel, SqlglotError
from sqlglot.optimizer.normalize_identifiers import normalize_identifiers

from cdclint.reconcile.comparison import ColumnPair, Comparison, NotComparableError, ValueKind
from cdclint.reconcile.sides import Side

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_REFUSED = (exp.Query, exp.AggFunc, exp.Window, exp.Anonymous, exp.Placeholder, exp.Parameter)
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_DAYS = (ValueKind.DATE, ValueKind.TIMESTAMP)


def parse_condition(text: str, dialect: str) -> exp.Expr:
    """Raises `ValueError` unless the text is one test of a row's own columns."""
    try:
        trees = [tree for tree in sqlglot.parse(text, dialect) if tree]
    except (SqlglotError, RecursionError):
        trees = []
    if len(trees) != 1 or not isinstance(trees[0], exp.Condition) or not trees[0].find(exp.Column):
        raise ValueError('write one condition on the source\'s columns, such as "id > 1000"')
    tree = exp.Paren(this=normalize_identifiers(trees[0], dialect))
    for node in reversed(list(tree.walk())):
        if (plain := _portable(node)) is not node:
            node.replace(plain)
    if tree.find(*_REFUSED):
        raise ValueError("a subquery, an aggregate or a database's own function cannot be carried")
    return tree


def _portable(node: exp.Expr) -> exp.Expr:
    """Undoes what Postgres makes of a publication's WHERE: casts everywhere, and ANY for IN."""
    if isinstance(node, exp.Paren) and isinstance(node.this, exp.Column) and node.parent:
        return node.this
    if isinstance(node, exp.Cast):
        inner = node.this.unnest()
        if isinstance(inner, exp.Literal) and node.is_type(*exp.DataType.NUMERIC_TYPES):
            return exp.Literal.number(inner.name) if _NUMBER.fullmatch(inner.name) else node
        as_text = node.is_type(*exp.DataType.TEXT_TYPES, "bpchar", "array", "uuid")
        named = node.to.this is exp.DType.USERDEFINED
        constant = inner.is_string or isinstance(inner, exp.Array)
        return inner if constant and (as_text or named) else node
    if isinstance(node, exp.EQ | exp.NEQ) and (listed := node.expression.find(exp.Array)):
        among = node.this.isin(*listed.expressions)
        return among if isinstance(node, exp.EQ) else exp.not_(among)
    return node


def columns_in(condition: exp.Expr) -> set[str]:
    return {column.name.lower() for column in condition.find_all(exp.Column)}


def write_condition(condition: exp.Expr, comparison: Comparison, side: Side) -> str:
    """In the side's own names and types. A time with no zone is in UTC."""
    pairs = (*comparison.columns, *comparison.key)
    by_name = {pair.source.name.lower(): pair for pair in pairs}
    by_name |= {pair.source.name: pair for pair in pairs}
    tree = exp.Paren(this=condition.copy())
    for column in list(tree.find_all(exp.Column)):
        pair = by_name.get(column.name) or by_name.get(column.name.lower())
        if pair is None:
            raise NotComparableError(f"it has no copy of {column.name}, which the condition tests")
        test = column.parent
        if pair.kind in _DAYS and isinstance(test, exp.Predicate):
            for other in list(test.iter_expressions()):
                _pin_time(other, pair, side)
        if side.is_sink and pair.null_as is not None and _is_null_test(test):
            equals = "<>" if test.args.get("negate") else "="
            test.replace(_sql(f"{side.text(pair)} {equals} {side.sql.string(pair.null_as)}"))
        elif side.is_sink:
            column.replace(_sql(_typed(pair, side)))
        else:
            column.replace(exp.Var(this=side.column(pair)))
    dialect = side.sql.dialect
    try:
        return tree.unnest().sql(dialect, comments=False, unsupported_level=ErrorLevel.RAISE)
    except SqlglotError:
        raise NotComparableError(f"the condition has no form in {dialect}") from None


def _sql(text: str) -> exp.Expr:
    return exp.Var(this=f"({text})")


def _is_null_test(node: exp.Expr | None) -> TypeGuard[exp.Is]:
    return isinstance(node, exp.Is) and isinstance(node.expression, exp.Null)


def _pin_time(node: exp.Expr, pair: ColumnPair, side: Side) -> None:
    """Each database would read a literal in the zone of its own session or column."""
    literal = node.this if isinstance(node, exp.Cast) else node
    try:
        moment = datetime.fromisoformat(literal.name if literal.is_string else "")
    except ValueError:
        return
    moment = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    steps = side.operand(pair).steps
    written = moment.replace(tzinfo=None).isoformat(" ")
    micros = (moment - _EPOCH) // timedelta(microseconds=1)
    if steps == ("date",):
        node.replace(exp.cast(exp.Literal.string(written[:10]), "date"))
    else:
        template = "zoned_moment" if steps == ("timestamp",) else "moment"
        node.replace(exp.Var(this=side.sql.apply(template, str(micros), written)))


def _typed(pair: ColumnPair, side: Side) -> str:
    """The sink's column as a value of the source column's type."""
    column, steps, sql = side.column(pair), pair.sink.steps, side.sql
    if pair.kind in _DAYS and steps[0] in ("text", "integer"):
        micros = sql.through(steps, column)
        if len(steps) == 1:
            count = sql.apply("number", f"NULLIF({micros}, '')")
            micros = f"{count} * {pair.unit.numerator} / {pair.unit.denominator}"
        return sql.apply("instant", micros)
    if pair.kind in (ValueKind.NUMBER, ValueKind.FLOAT):
        return sql.apply("number", f"NULLIF({column}, '')") if steps[0] == "text" else column
    if pair.kind is ValueKind.BOOLEAN:
        truth = f"({side.text(pair)} = '1')"
        return truth if pair.source.steps == ("boolean",) else f"CAST({truth} AS INTEGER)"
    if pair.kind is ValueKind.TEXT:
        return column if steps == ("text",) else side.text(pair)
    if pair.kind.is_temporal and steps[0] not in ("text", "integer"):
        return column
    raise NotComparableError(f"the condition tests {pair.source.name}, which it holds otherwise")
