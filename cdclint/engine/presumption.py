"""With no migrations, presumes the source tables and columns that the other inputs name."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches

from cdclint.capture.kinds import capture, default_database, is_debezium, source_dialect
from cdclint.capture.releases import spellings
from cdclint.connect.patterns import split_list
from cdclint.contracts.shapes import belongs_to_a_shape
from cdclint.model.catalog import Catalog, Column, Table
from cdclint.model.config import Connector, Connectors
from cdclint.model.contract import Contract, Outcome
from cdclint.model.location import Location
from cdclint.model.record import replace
from cdclint.model.version import Version
from cdclint.sql.dialects import dialect_named

_ENTRY = re.compile(r"((?:[\w-]+\.)*)(?:([\w-]+)|\((?:\?:)?([\w|-]+)\))")
_IMAGE = re.compile(r"^(?:before|after)[._]")


def with_named_tables(
    catalog: Catalog,
    connectors: Connectors,
    debezium: Version,
    topics: Sequence[tuple[str, Location]] = (),
) -> Catalog:
    """The tables of the include lists, and of the `topics` that sinks subscribe to."""

    def holding(names: Iterable[tuple[str, Location]]) -> Catalog:
        places = ((name.split("."), where) for name, where in names if "." in name)
        tables = (
            Table(
                schema, name, (), at, incomplete=catalog.presumed, database="".join(above) or None
            )
            for (*above, schema, name), at in places
        )
        # Lists ignore letter case and topics do not, so the later spelling wins.
        distinct = {each.qualified_name.lower(): each for each in tables}.values()
        return replace(catalog, tables={each.qualified_name: each for each in distinct})

    named: list[tuple[str, Location]] = []
    lists = [listed_tables(source) for source in connectors.sources]
    for source, entries in zip(connectors.sources, lists, strict=True):
        listed = [name for entry in entries for name in _names(entry)]
        if not is_debezium(source):
            schema = _default_schema(source)
            listed = [name if "." in name else f"{schema}.{name}" for name in listed]
        named += ((name, source.location) for name in listed)
        named += ((name, at) for topic, at in topics for name in _named_by(topic, source, listed))
        if not listed and source.text("transforms"):
            guesses = holding((n, at) for topic, at in topics for n in _routed_to(topic, source))
            streams = capture(guesses, source, connectors.worker, debezium).streams
            wanted = dict(topics)
            sent = {each.topic: each.table for each in streams if not each.excluded}
            named += ((sent[t].qualified_name, wanted[t]) for t in wanted if t in sent)
    is_closed = all(each and all(map(_names, each)) for each in lists)
    return replace(holding(named), may_have_other_tables=not is_closed)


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


def listed_tables(source: Connector) -> list[str]:
    if source.is_conduit:
        return [f"{default_database(source) or 'public'}.{name}" for name in source.items("tables")]
    keys = spellings("table.include.list")
    return [entry for each in keys for entry in split_list(source.text(each))]


def _names(entry: str) -> list[str]:
    """What an entry such as `public\\.(orders|items)` spells. Nothing for any other pattern."""
    match = _ENTRY.fullmatch(re.sub(r"\\\.|\[\.\]", ".", entry.strip().strip("^$")))
    return [match[1] + name for name in (match[2] or match[3]).split("|")] if match else []


def _named_by(topic: str, source: Connector, listed: list[str]) -> Iterator[str]:
    """The table in `prefix.schema.table`, unless it misspells a listed one."""
    rest = topic.removeprefix(f"{source.topic_prefix}.")
    is_misspelt = rest.lower() not in map(str.lower, listed) and get_close_matches(
        rest, listed, 1, 0.95
    )
    if rest != topic and re.fullmatch(r"([\w-]+\.){1,2}[\w-]+", rest) and not is_misspelt:
        yield rest


def _routed_to(topic: str, source: Connector) -> Iterator[str]:
    """The tables that the usual routers would send to a topic."""
    schema, last = _default_schema(source), topic.rpartition(".")[2]
    for name in (last, last.removeprefix(f"{source.topic_prefix}_{schema}_")):
        if re.fullmatch(r"\w+", name):
            yield f"{schema}.{name}"


def _default_schema(source: Connector) -> str:
    usual = dialect_named(source_dialect(source) or "").default_schema
    return default_database(source) or usual or "public"
