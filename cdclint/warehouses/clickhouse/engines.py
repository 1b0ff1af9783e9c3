"""A table's ENGINE, and the clauses that follow it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from cdclint.model.location import Location
from cdclint.model.record import record
from cdclint.model.warehouse import Setting
from cdclint.sql.cursor import Cursor
from cdclint.warehouses.clickhouse.clauses import assignments, constant, names_in
from cdclint.warehouses.clickhouse.statements import is_placeholder

Collections = Mapping[str, Mapping[str, Setting]]

_CLAUSES = frozenset(
    {
        *("ENGINE", "ORDER", "PARTITION", "PRIMARY", "SAMPLE", "TTL", "SETTINGS", "COMMENT"),
        *("AS", "POPULATE", "EMPTY", "CLONE", "DEFINER", "SQL"),
    }
)
_KAFKA_ARGUMENTS = (
    *("broker_list", "topic_list", "group_name", "format", "row_delimiter", "schema"),
    *("num_consumers", "max_block_size", "skip_broken_messages", "commit_every_batch"),
    *("client_id", "poll_timeout_ms", "flush_interval_ms", "thread_per_consumer"),
    "handle_error_mode",
)
_FORWARDS_AT = {"distributed": 1, "buffer": 0}
_MERGE_TREE = re.compile(r"(?:replicated|shared)?(\w*)mergetree")
_ROLES = {
    "replacing": ("version", "is_deleted"),
    "collapsing": ("sign",),
    "versionedcollapsing": ("sign", "version"),
}


@record
class KeyClause:
    names: tuple[str, ...]
    location: Location
    columns: tuple[str, ...] = ()
    """Those of `names` that stand alone between commas and brackets, and so must be columns."""
    plain: tuple[str, ...] = ()
    """Those that are the key's own parts, with no function around them."""


@dataclass(slots=True)
class Engine:
    name: str = ""
    location: Location | None = None
    keys: dict[str, KeyClause] = field(default_factory=dict)
    """By clause: `ORDER BY`, `PRIMARY KEY`, `PARTITION BY`."""
    settings: dict[str, Setting] = field(default_factory=dict)
    """A Kafka engine's arguments and named collection are folded in."""
    missing_collection: str = ""
    """A named collection that it uses and no statement creates."""
    forwards_to: tuple[str, ...] = ()
    merges: tuple[str, str] | None = None
    """What `merged_tables` gives, for a Merge engine."""
    named_arguments: tuple[str, ...] = ()
    """Those that are not strings, such as a ReplacingMergeTree's version column."""

    @property
    def is_kafka(self) -> bool:
        return self.name.lower() == "kafka"

    @property
    def family(self) -> str | None:
        """`replacing` for any ReplacingMergeTree, and so on. None for other engines."""
        found = _MERGE_TREE.fullmatch(self.name.lower())
        return found[1] if found else None

    @property
    def column_roles(self) -> dict[str, str]:
        """The columns that its arguments name, by what ClickHouse calls each."""
        names = (name for name in self.named_arguments if "{" not in name)
        return dict(zip(_ROLES.get(self.family or "", ()), names, strict=False))


def read_engine(cursor: Cursor, engine: Engine, collections: Collections) -> None:
    """Reads clauses into `engine` up to the first that is not one of them, such as AS."""
    while not cursor.done:
        location = cursor.location
        if cursor.accept("ENGINE"):
            cursor.accept("=")
            engine.name, engine.location = cursor.name(), location
            _read_arguments(cursor.group().split() if cursor.at("(") else [], engine, collections)
        elif cursor.accept("SETTINGS"):
            engine.settings.update(assignments(cursor.until(_CLAUSES).split()))
        elif word := cursor.accept_any("ORDER", "PARTITION", "PRIMARY", "SAMPLE"):
            clause = f"{word} {cursor.take().key}"
            engine.keys[clause] = read_key(cursor, location)
        elif cursor.accept_any("TTL", "COMMENT"):
            cursor.until(_CLAUSES)
        elif is_placeholder(cursor):
            cursor.skip()
        else:
            return


def read_key(cursor: Cursor, location: Location) -> KeyClause:
    # A key is never empty, so it may begin with a column that is named like a clause.
    first = (cursor.name(),) if cursor.peek() in _CLAUSES and cursor.peek(1) != "(" else ()
    body = cursor.until(_CLAUSES)
    names, tokens = first + names_in(body), [token.text for token in body.tokens]
    alone = {
        text.strip('`"')
        for before, text, after in zip(["(", *tokens], tokens, [*tokens[1:], ")"], strict=False)
        if before in "(," and after in "),"
    }
    columns = tuple(name for name in names if name in alone and "->" not in body.text)
    return KeyClause(names, location, columns, () if "(" in tokens[1:] else columns)


def merged_tables(arguments: list[Cursor]) -> tuple[str, str] | None:
    """Patterns for the databases and the tables that a Merge shows. The current one is empty."""
    if len(arguments) != 2:
        return ("", constant(arguments[0])) if arguments else None
    database, tables = arguments[0].copy(), constant(arguments[1])
    if database.accept("REGEXP"):
        return constant(database.group()), tables
    name = constant(database)
    return f"^{re.escape(name)}$" if name and "(" not in name else "", tables


def _read_arguments(arguments: list[Cursor], engine: Engine, collections: Collections) -> None:
    engine.named_arguments = tuple(name for each in arguments for name in names_in(each))
    first = _FORWARDS_AT.get(engine.name.lower())
    if first is not None and len(arguments) > first + 1:
        database, table = (constant(argument) for argument in arguments[first : first + 2])
        stated = database and "(" not in database
        engine.forwards_to = (database, table) if stated else (table,)
    if engine.name.lower() == "merge":
        engine.merges = merged_tables(arguments)
    if not engine.is_kafka or not arguments:
        return
    is_name = arguments[0].at_name and arguments[0].size == 1
    if is_name and all(argument.peek(1) == "=" for argument in arguments[1:]):
        collection = arguments[0].name()
        engine.missing_collection = "" if collection in collections else collection
        engine.settings.update({**collections.get(collection, {}), **assignments(arguments[1:])})
        return
    for name, argument in zip(_KAFKA_ARGUMENTS, arguments, strict=False):
        engine.settings[f"kafka_{name}"] = Setting(constant(argument), argument.location)
