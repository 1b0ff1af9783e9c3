"""The parts of Conduit's Go templates that a table alone decides: its records' metadata."""

import re

from cdclint.connect.variables import wildcarded
from cdclint.model.message import Field

_ACTION = re.compile(r"\{\{-?(.*?)-?\}\}", re.DOTALL)
_LOOKUP = r'index\s+\.Metadata\s+"([^"]*)"'
_FORMATTED = re.compile(rf'printf\s+"([^"%]*)%[sv]([^"%]*)"\s+\(\s*{_LOOKUP}\s*\)')
_COMPARISON = re.compile(rf'\{{\{{\s*(eq|ne)\s+\(\s*{_LOOKUP}\s*\)((?:\s+"[^"]*")+)\s*\}}\}}')


def rendered(template: str, record: Field) -> str:
    """With a `*` for whatever else the template or a placeholder puts in."""

    def filled(action: re.Match[str]) -> str:
        if formatted := _FORMATTED.fullmatch(action[1].strip()):
            return formatted[1] + _metadata(record, formatted[3]) + formatted[2]
        lookup = re.fullmatch(_LOOKUP, action[1].strip())
        return _metadata(record, lookup[1]) if lookup else "*"

    return (
        "*" if re.search(r"\{\{-?\s*end\b", template) else wildcarded(_ACTION.sub(filled, template))
    )


def holds(condition: str, record: Field) -> bool | None:
    """Whether a processor's condition is met, or None if it depends on more than the metadata."""
    if not condition:
        return True
    comparison = _COMPARISON.fullmatch(condition)
    if comparison is None or "*" in (value := _metadata(record, comparison[2])):
        return None
    return (f'"{value}"' in comparison[3]) == (comparison[1] == "eq")


def _metadata(record: Field, name: str) -> str:
    metadata = record.schema.field("metadata")
    entry = metadata.schema.field(name) if metadata else None
    return entry.constant if entry and entry.constant else "*"
