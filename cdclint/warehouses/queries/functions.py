"""What a call does to its arguments, by the name that it was written with."""

import re
from collections.abc import Callable, Sequence

from cdclint.model.warehouse import FALSE, RANKED, TRUE, Conversion, SinkType, spellings
from cdclint.warehouses.queries.extractors import Call, extract
from cdclint.warehouses.queries.facts import NO_FACTS, all_of, both, either
from cdclint.warehouses.queries.types import parse_type
from cdclint.warehouses.queries.values import (
    Value,
    any_of,
    as_fallback,
    comparison,
    converted,
    gather,
    marked,
    predicate,
    taken_if,
    truth,
)

PICKS_LATEST = frozenset({"argmax", "arg_max", "max_by"})
_TEXT = frozenset({"string", "text", "varchar"})
# The first argument passes through; any others only decide which row's value that is.
_TRANSPARENT = frozenset(
    {
        *("assumenotnull", "tonullable", "tolowcardinality", "materialize", "nullif"),
        *("any", "anylast", "any_value", "first", "last", "first_value", "last_value"),
        *(*PICKS_LATEST, "argmin", "arg_min", "min_by"),
        *("parse_json", "try_parse_json", "json_parse", "json", "json_unquote", "json_format"),
        *("to_json", "to_jsonb", "to_json_string", "tojsonstring", "from_json", "json_transform"),
        *("to_variant", "to_object", "as_object", "strip_null_value", "as_varchar", "as_boolean"),
        *("to_varchar", "to_boolean", "try_to_boolean", "string", "bool"),
        *("lax_string", "lax_bool"),
    }
)
_ROW_COLLECTORS = frozenset({"array_agg", "list", "collect_list", "grouparray"})
_CASTS_BY_STRING = frozenset(
    {"cast", "_cast", "accuratecast", "accuratecastornull", "accuratecastordefault"}
)
_PREDICATES = frozenset(
    {
        *("isnull", "isnotnull", "empty", "notempty", "is_null_value", "isvalidjson"),
        *("like", "notlike", "ilike", "match", "regexp_like", "regexp_contains", "contains"),
        *("startswith", "endswith", "starts_with", "ends_with", "has", "hasany", "hasall"),
        *("less", "greater", "lessorequals", "greaterorequals"),
    }
)
_CLICKHOUSE_CAST = re.compile(
    r"to(u?int\d+|float\d+|bool|string|fixedstring|uuid|date|date32|datetime|datetime64|decimal\d+)"
    r"(ornull|orzero|ordefault)?"
)
_CLICKHOUSE_TYPES = {
    "fromunixtimestamp": "DateTime",
    "fromunixtimestamp64second": "DateTime64(0)",
    "fromunixtimestamp64milli": "DateTime64(3)",
    "fromunixtimestamp64micro": "DateTime64(6)",
    "fromunixtimestamp64nano": "DateTime64(9)",
}


def apply(call: Call) -> Value:
    if (special := _SPECIAL.get(call.name)) and len(call.arguments) >= 2:
        return special(call.arguments)
    if (result := extract(call)) is not None:
        return result
    if call.name in _PREDICATES:
        return predicate(call.arguments)
    constants = tuple(each.constant for each in call.arguments if each.constant is not None)
    gives, is_cast = _result_type(call, constants)
    if call.arguments and (is_cast or call.name in _TRANSPARENT):
        first, *others = call.arguments
        result = converted(first, Conversion(call.name, gives, constants, transparent=True))
        if call.name in PICKS_LATEST:
            others = [marked(other, RANKED) for other in others]
        return any_of([result], [other for other in others if other.uses])
    mixed = Value(gather(argument.uses for argument in call.arguments))
    result = converted(mixed, Conversion(call.name, gives, constants))
    if call.arguments and call.name in _ROW_COLLECTORS:
        result.row = call.arguments[0].row
    return result


def branches(arguments: Sequence[Value]) -> Value:
    """Choose by `test, result, test, result, ..., otherwise`."""
    options, deciders, earlier_failed = [], arguments[:-1:2], NO_FACTS
    for test, result in zip(deciders, arguments[1::2], strict=True):
        if_true, if_false = truth(test)
        options.append(taken_if(result, both(earlier_failed, if_true)))
        earlier_failed = both(earlier_failed, if_false)
    if len(arguments) % 2:
        options.append(taken_if(arguments[-1], earlier_failed))
    return any_of(options, deciders)


def switch(arguments: Sequence[Value]) -> Value:
    """Choose by `subject, candidate, result, candidate, result, ..., otherwise`."""
    subject, *rest = arguments
    for index in range(0, len(rest) - 1, 2):
        rest[index] = equals([subject, rest[index]])
    return branches(rest)


def equals(operands: Sequence[Value]) -> Value:
    """Whether the first is one of the others."""
    subject, *candidates = operands
    if subject.constant is not None and len(candidates) == 1:
        subject, candidates = candidates[0], [subject]
    constants = [each.constant for each in candidates if each.constant is not None]
    kind = subject.type.name if subject.type else ""
    # An Enum's numbers are not what the message says, and a boolean has many spellings.
    numbered = kind.startswith("enum") and any(text.isdecimal() for text in constants)
    if kind.startswith("bool"):
        constants = [text.lower() for text in constants if text.lower() in TRUE | FALSE]
    if len(constants) < len(candidates) or not constants or numbered:
        return predicate(operands)
    # Text holds a flag as it was sent, so '1' does not equal 'true'.
    as_sent = kind in _TEXT and subject.cases is None
    exact = {text for text in constants if as_sent and text.isdecimal()}
    result = predicate(operands, *comparison(subject, spellings(set(constants) - exact) | exact))
    if constants == ["1"]:
        result.keeps = subject.ranks
    return result


def negation(value: Value) -> Value:
    if_true, if_false = truth(value)
    return predicate([value], if_false, if_true)


def conjunction(operands: Sequence[Value]) -> Value:
    holds, fails = zip(*map(truth, operands), strict=True)
    result = predicate(operands, all_of(holds), either(fails))
    result.keeps = next((operand.keeps for operand in operands if operand.keeps), None)
    return result


def disjunction(operands: Sequence[Value]) -> Value:
    return negation(conjunction([negation(operand) for operand in operands]))


def coalesce(arguments: Sequence[Value]) -> Value:
    first, *others = arguments
    if others and not others[-1].uses and others[-1].cases != ():
        # Nothing else would show that a NULL does not stay one.
        filler = tuple(text for text, _ in others[-1].cases or ())
        first = converted(first, Conversion("coalesce", None, filler, transparent=True))
    return any_of([first, *map(as_fallback, others)])


def _if_not_null(arguments: Sequence[Value]) -> Value:
    return any_of([coalesce(arguments[1:])], arguments[:1])


_SPECIAL: dict[str, Callable[[Sequence[Value]], Value]] = {
    **dict.fromkeys(("if", "iff", "multiif"), branches),
    **dict.fromkeys(("coalesce", "ifnull", "nvl", "firstnondefault"), coalesce),
    **dict.fromkeys(("equals", "equal_null"), equals),
    "notequals": lambda arguments: negation(equals(arguments)),
    "casewithexpression": switch,
    "nvl2": _if_not_null,
}


def _result_type(call: Call, constants: tuple[str, ...]) -> tuple[SinkType | None, bool]:
    """The type that a ClickHouse function names, and whether it is only a cast to that."""
    if not call.dialect.typed_functions:
        return None, False
    if call.name in _CASTS_BY_STRING and len(call.arguments) > 1:
        return parse_type(call.arguments[1].constant or "", call.location, call.dialect), True
    if text := _CLICKHOUSE_TYPES.get(call.name):
        return parse_type(text, call.location, call.dialect), False
    match = _CLICKHOUSE_CAST.fullmatch(call.name)
    if match is None:
        return None, False
    text = match[1]
    if text.startswith(("decimal", "datetime64", "fixedstring")) and len(call.arguments) > 1:
        text += f"({call.arguments[1].constant})"
    if match[2] == "ornull":
        text = f"Nullable({text})"
    return parse_type(text, call.location, call.dialect), True
