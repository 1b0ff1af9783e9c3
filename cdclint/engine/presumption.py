"""With no migrations, presumes the source tables and columns that the other inputs name."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches

from cdclint.capture import default_database
from cdclint.capture.releases import spellings
from cdclint.connect.patterns import split_list
from cdclint.contracts.shapes import belongs_to_a_shape
from cdclint.model.catalog import Catalog, Column, Table
from cdclint.model.config import Connector, Connectors
from cdclint.model.contract import Contract, Outcome
from cdclint.model.location import Location

_ENTRY = re.compile(r"((?:[\w-]+\.)*)(?:([\w-]+)|\((?:\?:)?([\w|-]+)\))")
_IMAGE = re.compile(r"^(?:before|after)[._]")


def with_named_tables(
    catalog: Catalog, connectors: Connectors, topics: Sequence[tuple[str, Location]] = ()
) -> Catalog:
    """The tables of the include lists, and of the `topics` that sinks subscribe to."""
    tables: dict[str, Table] = {}
    lists = [_entries(source) for source in connectors.sources]
    for source, entries in zip(connectors.sources, lists, strict=True):
        listed = [name for entry in entries for name in _names(entry)]
        read = ((name, at) for topic, at in topics for name in _sent_to(topic, source, listed))
        for name, where in (*((name, source.location) for name in listed), *read):
            *above, bare = name.split(".")
            # Lists ignore letter case and topics do not, so a topic's spelling comes last.
            if above:
                table = Table(above[-1], bare, (), where, incomplete=catalog.presumed)
                tables[table.qualified_name.lower()] = table
    return replace(
        catalog,
        tables={each.qualified_name: each for each in tables.values()},
        may_have_other_tables=not all(each and all(map(_names, each)) for each in lists),
    )


def with_read_columns(
    catalog: Catalog, connectors: Connectors, contracts: Sequence[Contract]
) -> Catalog:
    """A column for each field that a sink looks for in a row, and that nothing else supplies."""
    renamed = {
        entry.rpartition(":")[2].strip()
        for each in (*connectors.sources, *connectors.sinks)
        for key in each.options
        for entry in (each.items(key) if key.endswith(".renames") else ())
    }
    read: dict[tuple[str, str], dict[str, Column]] = defaultdict(dict)
    for contract in contracts:
        for found in contract.resolved_fields:
            if found.outcome is Outcome.UNKNOWN and found.path and not found.read.defaulted:
                name = _IMAGE.sub("", found.path[-1])
                if not (name in renamed or name.startswith("_") or belongs_to_a_shape((name,))):
                    column = Column(name, None, True, found.read.location)
                    read[contract.source, name.lower()].setdefault(name, column)
    columns: dict[str, list[Column]] = defaultdict(list)
    for (table, _), spelt in read.items():
        # Of two spellings, nothing says which is the source's.
        columns[table] += spelt.values() if len(spelt) == 1 else ()
    tables = {name: replace(t, columns=tuple(columns[name])) for name, t in catalog.tables.items()}
    return replace(catalog, tables=tables)


def _entries(source: Connector) -> list[str]:
    keys = spellings("table.include.list")
    return [entry for each in keys for entry in split_list(source.text(each))]


def _names(entry: str) -> list[str]:
    """What an entry such as `public\\.(orders|items)` spells. Nothing for any other pattern."""
    match = _ENTRY.fullmatch(re.sub(r"\\\.|\[\.\]", ".", entry.strip().strip("^$")))
    return [match[1] + name for name in (match[2] or match[3]).split("|")] if match else []


def _sent_to(topic: str, source: Connector, listed: list[str]) -> Iterator[str]:
    """The table that a topic is named for, unless it misspells a listed one."""
    prefix = source.text("topic.prefix") or source.text("database.server.name")
    rest = topic.removeprefix(f"{prefix}.")
    if rest != topic and re.fullmatch(r"([\w-]+\.){1,2}[\w-]+", rest):
        if rest.lower() in map(str.lower, listed) or not get_close_matches(rest, listed, 1, 0.95):
            yield rest
    elif re.fullmatch(r"[\w.-]+", topic) and _is_routed(source) and not listed:
        yield f"{default_database(source) or 'public'}.{topic.rpartition('.')[2]}"


def _is_routed(source: Connector) -> bool:
    return any(source.text(key).endswith("RegexRouter") for key in source.options)
