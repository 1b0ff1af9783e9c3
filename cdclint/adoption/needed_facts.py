"""What the lint needs of the records that it read, and the words that cdclint itself knows."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from pathlib import Path

from cdclint.connect.secret_options import is_secret
from cdclint.model.catalog import Default
from cdclint.model.config import Option
from cdclint.model.warehouse import Conversion, Setting

# Punctuation binds a word as it does a password. An escape is no part of one.
WORD = re.compile(r"\\(?:[nrt]|u[0-9a-fA-F]{4})|(\w++(?:[-@!#$%^&*+/?~]++\w++)*+)")
PART = re.compile(r"[^\W_]+")
_OWNER = re.compile(r"^(?:(?:transforms|predicates)\.[^.]+|(?:key|value)\.converter)\.")
_IN_ADDRESS = re.compile(r"//(?:.*@)?([\w.:/-]*)|(?:currentSchema|database(?:Name)?)=([\w-]+)")
_KEYED = re.compile("crypt|hmac")
_SETTINGS = ("properties", "settings", "arguments")
_KEYWORDS = "Illuminate protected nonlocal"
"""Those of the ORMs' languages that no reader has to name."""


def facts(record: object, key: str = "") -> Iterator[object]:
    """What a record holds, less the values of options and calls that cdclint does not know."""
    match record:
        case Option(value, location, written_key, unresolved):
            yield from facts((location, written_key))
            yield from facts((known_part(key, value), unresolved if _is_known(key) else None))
        case Setting(value):
            yield known_part(key, value)
        case Default(constant=False):
            yield False
        case Conversion(function) if function not in vocabulary() or _KEYED.search(function):
            yield function
        case Mapping():
            for name, value in record.items():
                is_setting = key in _SETTINGS and isinstance(value, str)
                yield from facts((name, known_part(name, value)) if is_setting else name)
                yield from () if is_setting else facts(value, str(name))
        case tuple() | list() | frozenset():
            for item in sorted(record, key=repr) if isinstance(record, frozenset) else record:
                yield from facts(item)
        case _ if is_dataclass(record):
            for each in fields(record):
                if each.compare:  # Not a query's text as it was written.
                    yield from facts(getattr(record, each.name), each.name)
        case _:
            yield record


def _is_known(key: str) -> bool:
    """Whether cdclint names the option, or the end that it shares with others of its kind."""
    parts = _OWNER.sub("", key).lower().split(".")
    ends = {".".join(parts), ".".join(parts[-2:]), parts[-1] * ("-" in parts[-1])}
    return parts[0] == "column" or not ends.isdisjoint(vocabulary())


def known_part(key: str, value: str) -> object:
    if is_secret(key, value) or not _is_known(key):
        return ""
    is_address = "://" in value or value.startswith("jdbc:")
    return " ".join(map("".join, _IN_ADDRESS.findall(value))) if is_address else value


@cache
def vocabulary() -> frozenset[str]:
    """The words and options that cdclint's own source spells, which are nobody's secret."""
    modules = Path(__file__).parents[1].rglob("*.py")
    text = " ".join([_KEYWORDS, *(each.read_text("utf-8") for each in modules)]).lower()
    words = {*re.findall(r"\w[\w.-]*\w", text), *WORD.findall(text), *PART.findall(text)}
    return frozenset(words | {word.replace("_", "") for word in words}) - {""}
