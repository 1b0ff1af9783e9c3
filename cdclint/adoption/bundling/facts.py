"""What the lint needs of the records that it read."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass

from cdclint.adoption.bundling.vocabulary import is_known_option
from cdclint.connect.secret_options import is_secret
from cdclint.inputs.files import FileReader, read_base
from cdclint.model.catalog import Default
from cdclint.model.config import Option
from cdclint.model.settings import Workspace
from cdclint.model.state import BaseState
from cdclint.model.warehouse import Conversion, Setting
from cdclint.project.baseline import baseline_of

_IN_ADDRESS = re.compile(r"//(?:.*@)?([\w.:/-]*)|(?:currentSchema|database(?:Name)?)=([\w-]+)")
_KEYED = re.compile("crypt|hmac")
_SETTINGS = ("properties", "settings", "arguments")


def facts_of(workspace: Workspace) -> tuple[list[object], list[object]]:
    """All that the readers make of the connectors' files, and of every file."""
    connectors: list[object] = []
    records: list[object] = [baseline_of(workspace)]
    for pipeline in workspace.settings.pipelines:
        state = FileReader(pipeline, workspace.files).state()
        base = workspace.open_base and read_base(pipeline, workspace.open_base())
        connectors += state.connectors, base.sources if isinstance(base, BaseState) else None
        records += state, base
    return list(_facts(connectors)), list(_facts(records))


def _facts(record: object, key: str = "") -> Iterator[object]:
    """What a record holds, less defaults and the values of options and calls that are not known."""
    match record:
        case Option(value, location, written_key):
            yield from _facts((location, written_key, _known_part(key, value)))
        case Setting(value):
            yield _known_part(key, value)
        case Default(constant=constant):
            yield constant
        case Conversion(function) if not record.type or _KEYED.search(function):
            yield from (function, record.transparent, record.extracts)
        case Mapping():
            for name, value in record.items():
                is_setting = key in _SETTINGS and isinstance(value, str)
                yield from _facts(name)
                yield from _facts(_known_part(name, value) if is_setting else value, str(name))
        case tuple() | list() | frozenset():
            for item in sorted(record, key=repr) if isinstance(record, frozenset) else record:
                yield from _facts(item)
        case _ if is_dataclass(record):
            for each in fields(record):
                if each.compare:  # Not a query's text as it was written.
                    yield from _facts(getattr(record, each.name), each.name)
        case _:
            yield record


def _known_part(key: str, value: str) -> str:
    if value.strip().lower() in ("true", "false"):  # It may count only under another version.
        return value
    if is_secret(key, value) or not is_known_option(key):
        return ""
    is_address = "://" in value or value.startswith("jdbc:")
    return " ".join(map("".join, _IN_ADDRESS.findall(value))) if is_address else value
