"""A running MySQL or MariaDB server's catalog, from `information_schema`."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from operator import itemgetter

from cdclint.inputs.live.fragments import cursor_over, default_of
from cdclint.model.catalog import (
    AutoIncrement,
    Catalog,
    Column,
    ColumnType,
    Default,
    Generated,
    Table,
    UniqueKey,
)
from cdclint.model.location import Location
from cdclint.sources.mysql.type_names import read_type
from cdclint.sql.dialects import MYSQL
from cdclint.systems.session import Row, Session

_SYSTEM_DATABASES = ("mysql", "sys", "information_schema", "performance_schema")
# Three plain queries, since MariaDB joins these views row by row.
_QUERY = "SELECT TABLE_SCHEMA, TABLE_NAME, {} FROM information_schema.{} AND TABLE_SCHEMA {}"
_TABLES = "TABLE_TYPE", "TABLES WHERE TABLE_TYPE IN ('BASE TABLE', 'SYSTEM VERSIONED')"
_COLUMNS = (
    "ORDINAL_POSITION, COLUMN_NAME, COLUMN_TYPE, IS_NULLABLE, COLUMN_DEFAULT, EXTRA",
    "COLUMNS WHERE TRUE",
)
_INDEXES = "INDEX_NAME, SEQ_IN_INDEX, COLUMN_NAME, SUB_PART", "STATISTICS WHERE NON_UNIQUE = 0"
_GENERATED = {"STORED GENERATED": Generated.STORED, "VIRTUAL GENERATED": Generated.VIRTUAL}


def read_catalog(session: Session, databases: Sequence[str] = ()) -> Catalog:
    """With no `databases`, all that the user can see."""
    names = databases or _SYSTEM_DATABASES
    among = f"{'' if databases else 'NOT '}IN ({', '.join(['%s'] * len(names))})"

    def by_table(query: tuple[str, str]) -> dict[tuple[str, str], list[Row]]:
        groups: dict[tuple[str, str], list[Row]] = defaultdict(list)
        for row in session.rows(_QUERY.format(*query, among), names):
            schema, table, *rest = (
                each.decode(errors="replace") if isinstance(each, bytes) else each for each in row
            )
            groups[schema, table].append(rest)
        return groups

    mariadb = "MariaDB" in session.value("SELECT VERSION()")
    places, columns, indexes = map(by_table, (_TABLES, _COLUMNS, _INDEXES))
    tables = {}
    for place in sorted(places.keys() & columns.keys()):
        at = session.address.at(".".join(place))
        keys = {key.name: key for key in _keys(indexes[place], at)}
        primary = keys.pop("PRIMARY", None)
        tables[at.name] = Table(
            *place,
            tuple(_column(row, at, mariadb) for row in sorted(columns[place], key=itemgetter(0))),
            at,
            primary.columns if primary else (),
            unique_keys=tuple(keys.values()),
        )
    return Catalog(MYSQL.name, tables)


def _keys(rows: list[Row], at: Location) -> list[UniqueKey]:
    keys = []
    for name, group in groupby(sorted(rows, key=itemgetter(0, 1)), itemgetter(0)):
        *_, columns, prefixes = zip(*group, strict=True)
        if all(columns):  # A part that is an expression has no column.
            keys.append(UniqueKey(name, columns, at, prefixed=any(prefixes)))
    return keys


def _column(row: Row, at: Location, mariadb: bool) -> Column:
    _, name, sql, nullable, default, extra = row
    generated = next((kind for words, kind in _GENERATED.items() if words in extra), None)
    if default is not None:
        is_sql = mariadb or "DEFAULT_GENERATED" in extra or default.startswith("CURRENT_TIMESTAMP")
        literal = "'" + default.replace("\\", "\\\\").replace("'", "''") + "'"
        # MySQL escapes the quotes of an expression's strings once more.
        expression = default if mariadb else default.replace("\\'", "'")
        default = default_of(expression, MYSQL) if is_sql else Default(literal, constant=True)
    numbered = AutoIncrement.BY_DEFAULT if "auto_increment" in extra else None
    return Column(
        name, _type(sql), nullable == "YES", at, default, generated, auto_increment=numbered
    )


@lru_cache(maxsize=1024)
def _type(sql: str) -> ColumnType | None:
    return read_type(cursor_over(sql, MYSQL))
