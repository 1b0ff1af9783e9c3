"""Recognises a choice that is `coalesce` written out, such as `if(a IS NULL, b, a)`."""

from sqlglot import exp

from cdclint.warehouses.queries.values import Value, as_fallback

_NULL_TESTS = {"isnull": True, "empty": True, "is_null_value": True}
_NULL_TESTS |= {"isnotnull": False, "notempty": False, "jsonhas": False, "json_exists": False}


def with_fallback(test: exp.Expr, values: list[Value]) -> list[Value]:
    """`values` are those of `test` and of the branches. The spare branch is marked as that."""
    if len(values) == 3 and (absent := _tests_absence(test)) is not None:
        usual, spare = (2, 1) if absent else (1, 2)
        if _looks_at(values[0], values[usual]):
            values[spare] = as_fallback(values[spare])
    return values


def _tests_absence(node: exp.Expr) -> bool | None:
    """True for a test that a value is null or empty, and False for its opposite."""
    node = node.unnest()
    if isinstance(node, exp.Not):
        inner = _tests_absence(node.this)
        return None if inner is None else not inner
    if isinstance(node, exp.Is) and isinstance(node.expression, exp.Null):
        return not node.args.get("negate")
    if isinstance(node, exp.EQ | exp.NEQ) and isinstance(node.expression, exp.Literal):
        return isinstance(node, exp.EQ) if node.expression.name in ("", "0", "null") else None
    return _NULL_TESTS.get(node.name.lower()) if isinstance(node, exp.Anonymous) else None


def _looks_at(test: Value, value: Value) -> bool:
    """Whether `test` is on `value` itself, on the struct around it or on a sibling there."""
    roots = {(use.table, use.column, use.path[:-1]) for use in test.uses}
    return any(
        (use.table, use.column, use.path[:depth]) in roots
        for use in value.uses
        for depth in range(len(use.path) + 1)
    )
