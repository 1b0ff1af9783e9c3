"""The functions that dig a value out of JSON, a map or a struct."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice, product

from cdclint.model.location import Location
from cdclint.model.record import record
from cdclint.model.warehouse import Conversion, SinkType
from cdclint.sql.dialect import Dialect
from cdclint.sql.dialects import CLICKHOUSE
from cdclint.warehouses.queries import paths
from cdclint.warehouses.queries.facts import NO_FACTS, both
from cdclint.warehouses.queries.paths import JsonPath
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


def _rooted(arguments: list[str]) -> JsonPath:
    return paths.rooted(arguments[0]) if arguments else JsonPath(())


def _dotted(arguments: list[str]) -> JsonPath:
    return paths.dotted(arguments[0]) if arguments else JsonPath(())


_SCALARS = {
    "string": "String",
    "int": "Int64",
    "uint": "UInt64",
    "float": "Float64",
    "bool": "Bool",
}
_BY_KEYS = _Extractor(paths.listed)
_BY_JSON_PATH = _Extractor(_rooted)
_EXTRACTORS = {
    **{
        prefix + suffix: _Extractor(paths.listed, gives)
        for prefix in ("jsonextract", "simplejsonextract", "visitparamextract")
        for suffix, gives in {**_SCALARS, "raw": "String"}.items()
    },
    "jsonextract": _Extractor(paths.listed, names_type=True),
    "jsonextractkeysandvalues": _Extractor(
        lambda arguments: paths.listed(arguments[:-1]), transparent=False
    ),
    **dict.fromkeys(
        ("jsonextractarrayraw", "jsonextractkeys", "jsonextractkeysandvaluesraw"),
        _Extractor(paths.listed, transparent=False),
    ),
    **dict.fromkeys(
        ("jsonhas", "jsontype", "jsonlength", "simplejsonhas", "visitparamhas"),
        _Extractor(paths.listed, transparent=False, tests=True),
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
_ANY_DIALECT = Dialect("")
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
    result = _along_keys(call, extractor, subject, keys, gives)
    return Value(tests([result])) if extractor.tests else result


def subscript(subject: Value, key: Value, at: Location) -> Value:
    """`subject[key]`, on an array, a map, a struct or JSON."""
    if subject.row is not None and (key.constant or "").isdecimal():
        # An element of an array of rows has those rows' members.
        return subject
    if subject.type is not None and subject.type.members:
        return _member(subject, key, at)
    return _along_keys(Call("get", (), at, _ANY_DIALECT), _BY_KEYS, subject, [key], None)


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
    call: Call, extractor: _Extractor, subject: Value, keys: list[Value], gives: SinkType | None
) -> Value:
    """A key may be a choice, as in `JSONExtractInt(raw, if(op = 'd', 'before', 'after'))`."""
    conversion = Conversion(call.name, gives, transparent=extractor.transparent, extracts=True)
    known = next((count for count, key in enumerate(keys) if not key.cases), len(keys))
    options = []
    for choice in islice(product(*(key.cases or () for key in keys[:known])), _MOST_PATHS):
        facts = NO_FACTS
        for _, implied in choice:
            facts = both(facts, implied)
        path = extractor.read_path([text for text, _ in choice])
        if known < len(keys):
            path = JsonPath(path.keys, whole=False)
        options.append(taken_if(along(subject, path, call.location, conversion), facts))
    return any_of(options, [key for key in keys if key.uses])
