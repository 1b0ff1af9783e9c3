"""The functions and operators that dig a value out of JSON, a map or a struct, by a path."""

import re
from collections.abc import Callable, Sequence
from itertools import islice, product, takewhile
from typing import NamedTuple

from sqlglot import exp

from cdclint.model.location import Location
from cdclint.model.record import record, replace
from cdclint.model.warehouse import Conversion
from cdclint.sql.dialect import Dialect
from cdclint.sql.dialects import CLICKHOUSE
from cdclint.warehouses.queries.facts import all_of
from cdclint.warehouses.queries.types import parse_type
from cdclint.warehouses.queries.values import (
    ELEMENT,
    Value,
    any_of,
    converted,
    extracted,
    member,
    taken_if,
    tests,
)

_MOST_PATHS = 16
_MODE = re.compile(r"\s*(?:(?:lax|strict)\s+)?\$", re.IGNORECASE)
_KEY = re.compile(r"""\.?(?:"([^"]*)"|'([^']*)'|\[\s*(?:"([^"]*)"|'([^']*)')\s*\]|([^.\["'*?]+))""")


class JsonPath(NamedTuple):
    keys: tuple[str, ...]
    whole: bool = True
    """False if it goes on past `keys`, into an array or by a wildcard."""


def _dotted(arguments: list[str]) -> JsonPath:
    """Read `$.a."b c"[0]`, or Snowflake's `a.b`."""
    text = arguments[0] if arguments else ""
    root = _MODE.match(text)
    position = root.end() if root else 0
    keys = []
    while match := _KEY.match(text, position):
        keys.append(match[match.lastindex or 0] if match.lastindex != 5 else match[5].strip())
        position = match.end()
    return JsonPath(tuple(keys), not text[position:].strip())


def _rooted(arguments: list[str]) -> JsonPath:
    """Read a JSONPath, or what DuckDB also takes: a JSON pointer or a bare key."""
    if not arguments or _MODE.match(arguments[0]):
        return _dotted(arguments)
    text = arguments[0]
    return _listed(text[1:].split("/") if text.startswith("/") else [text])


def _listed(steps: list[str]) -> JsonPath:
    """Read one key or array index after another."""
    for count, step in enumerate(steps):
        if step.lstrip("-").isdecimal():
            return JsonPath(tuple(steps[:count]), whole=False)
    return JsonPath(tuple(steps))


def operator_path(node: exp.Expr | None) -> JsonPath:
    """Read the right-hand side of `:`, `->` or `#>`."""
    if isinstance(node, exp.Literal):
        text = node.name
        return _listed(text.strip("{}").split(",")) if text.startswith("{") else _rooted([text])
    if not isinstance(node, exp.JSONPath):
        return JsonPath((), whole=False)
    keys: list[str] = []
    for step in node.expressions:
        if isinstance(step, exp.JSONPathKey) and isinstance(step.this, str):
            keys.append(step.this)
        elif not isinstance(step, exp.JSONPathRoot):
            return JsonPath(tuple(keys), whole=False)
    return JsonPath(tuple(keys))


@record
class Call:
    name: str
    """The function's name, in lower case."""
    arguments: Sequence[Value]
    location: Location
    dialect: Dialect


@record
class _Extractor:
    read_path: Callable[[list[str]], JsonPath]
    gives: str = ""
    """The ClickHouse type of its result."""
    names_type: bool = False
    """The function's last argument is the type of its result."""
    transparent: bool = True
    tests: bool = False


_SCALARS = {
    "string": "String",
    "int": "Int64",
    "uint": "UInt64",
    "float": "Float64",
    "bool": "Bool",
}
_BY_KEYS = _Extractor(_listed)
_BY_JSON_PATH = _Extractor(_rooted)
_EXTRACTORS = {
    **{
        prefix + suffix: _Extractor(_listed, gives)
        for prefix in ("jsonextract", "simplejsonextract", "visitparamextract")
        for suffix, gives in {**_SCALARS, "raw": "String"}.items()
    },
    "jsonextract": _Extractor(_listed, names_type=True),
    "jsonextractkeysandvalues": _Extractor(
        lambda arguments: _listed(arguments[:-1]), transparent=False
    ),
    **dict.fromkeys(
        ("jsonextractarrayraw", "jsonextractkeys", "jsonextractkeysandvaluesraw"),
        _Extractor(_listed, transparent=False),
    ),
    **dict.fromkeys(
        ("jsonhas", "jsontype", "jsonlength", "simplejsonhas", "visitparamhas"),
        _Extractor(_listed, transparent=False, tests=True),
    ),
    "json_exists": _Extractor(_rooted, transparent=False, tests=True),
    **dict.fromkeys(
        (
            *("json_value", "json_query", "json_extract", "json_extract_scalar"),
            *("json_extract_string", "get_json_object", "variant_get", "try_variant_get"),
        ),
        _BY_JSON_PATH,
    ),
    **dict.fromkeys(
        ("json_value_array", "json_query_array", "json_extract_array", "json_extract_string_array"),
        _Extractor(_rooted, transparent=False),
    ),
    **dict.fromkeys(("jsonb_extract_path", "jsonb_extract_path_text", "get"), _BY_KEYS),
    **dict.fromkeys(("json_extract_path", "json_extract_path_text"), _BY_KEYS),
    "get_path": _Extractor(_dotted),
}
_OF_ONE_DIALECT = {
    ("clickhouse", "json_value"): _Extractor(_rooted, "String"),
    ("snowflake", "json_extract_path_text"): _Extractor(_dotted),
    ("duckdb", "json_extract_path"): _BY_JSON_PATH,
    ("duckdb", "json_extract_path_text"): _BY_JSON_PATH,
}
_GET = Conversion("get", transparent=True, extracts=True)
_MEMBER_FUNCTIONS = frozenset({"tupleelement", "struct_extract", "getsubcolumn"})
_SUBSCRIPT_FUNCTIONS = frozenset({"arrayelement", "element_at", "try_element_at"})


def extract(call: Call) -> Value | None:
    """The result of `call`, or None if it is not an extractor."""
    if not call.arguments:
        return None
    subject, *keys = call.arguments
    if keys and call.name in _SUBSCRIPT_FUNCTIONS:
        return subscript(subject, keys[0], call.location)
    if keys and call.name in _MEMBER_FUNCTIONS:
        return _member(subject, keys[0], call.location)
    extractor = _OF_ONE_DIALECT.get((call.dialect.name, call.name)) or _EXTRACTORS.get(call.name)
    if extractor is None:
        return None
    type_text = keys.pop().constant if extractor.names_type and keys else extractor.gives
    gives = parse_type(type_text, call.location, CLICKHOUSE) if type_text else None
    conversion = Conversion(call.name, gives, (), extractor.transparent, extracts=True)
    result = _along_keys(subject, keys, call.location, extractor, conversion)
    return Value(tests([result])) if extractor.tests else result


def subscript(subject: Value, key: Value, at: Location) -> Value:
    """`subject[key]`, on an array, a map, a struct or JSON."""
    if subject.row is not None and (key.constant or "").isdecimal():
        # An element of an array of rows has those rows' members.
        return subject
    if subject.type is not None and subject.type.members:
        return _member(subject, key, at)
    return _along_keys(subject, [key], at, _BY_KEYS, _GET)


def along(subject: Value, path: JsonPath, at: Location, extractor: Conversion) -> Value:
    if path.whole:
        return extracted(subject, path.keys, at, replace(extractor, arguments=path.keys))
    if path.keys:
        subject = extracted(subject, path.keys, at, replace(extractor, type=None))
    return converted(subject, ELEMENT)


def _member(subject: Value, key: Value, at: Location) -> Value:
    if key.constant is None:
        return any_of([converted(subject, ELEMENT)], [key])
    return member(subject, key.constant, at)


def _along_keys(
    subject: Value, keys: list[Value], at: Location, extractor: _Extractor, conversion: Conversion
) -> Value:
    """A key may be a choice, as in `JSONExtractInt(raw, if(op = 'd', 'before', 'after'))`."""
    known = list(takewhile(bool, [key.cases or () for key in keys]))
    options = []
    for choice in islice(product(*known), _MOST_PATHS):
        path = extractor.read_path([text for text, _ in choice])
        if len(known) < len(keys):
            path = JsonPath(path.keys, whole=False)
        facts = all_of([implied for _, implied in choice if implied])
        options.append(taken_if(along(subject, path, at, conversion), facts))
    return any_of(options, [key for key in keys if key.uses])
