"""How the migrations and the source database differ."""

import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal, InvalidOperation
from functools import partial

from cdclint.connect.secret_options import STAND_IN
from cdclint.model.analysis import Analysis
from cdclint.model.catalog import Catalog, Column, ColumnType, Identity, Publication, Table
from cdclint.model.drift import ABSENT, PRESENT, Drift, DriftSide, listed
from cdclint.sql.dialects import dialect_named

_RUNNERS_OWN = re.compile(
    r"_*(flyway_schema_history|schema_(migrations?|version|lock)|databasechangelog(lock)?"
    r"|(prisma|sqlx|diesel_schema|drizzle|django|knex|gorp|seaql|pg|)_?migrations(_lock)?"
    r"|goose_db_version|alembic_version|ar_internal_metadata|atlas_schema_revisions"
    r"|efmigrationshistory|schemaversions|refactorlog|sequelizemeta|dbmetadata)",
    re.IGNORECASE,
)
_LITERAL = re.compile(r"\(*(?:'((?:[^'\\]|'')*)'|([-+]?[\w.]+))\)*(?:::[\w .\"(),]+)?")
_TRUTH = dict.fromkeys(("true", "t", "yes", "on"), "1")
_TRUTH |= dict.fromkeys(("false", "f", "no", "off"), "0")
_NUMBERS = re.compile(r"(tiny|small|medium|big)?int\d?|numeric|decimal|bool")
# MariaDB keeps JSON as an alias.
_SAME_TYPES = {("json", "longtext")}
_drift = partial(Drift, DriftSide.SOURCE)


def source_drifts(
    declared: Catalog, running: Catalog, analyses: Callable[[], Sequence[Analysis]]
) -> Iterator[Drift]:
    if found := list(_tables(declared, running)):
        captured = _captured(analyses())
        yield from (each for each in found if each.table in captured)
    for name, publication in declared.publications.items():
        if found := list(_publication(publication, running.publications.get(name))):
            read = name in _publications_read(analyses())
            captured = _captured(analyses()) | {""}
            yield from (each for each in found if read and each.table in captured)


def _captured(analyses: Sequence[Analysis]) -> set[str]:
    """With the tables that a sink waits for, and the partitions that are sent under their root."""
    names = {contract.source for each in analyses for contract in each.contracts}
    captures = [capture for each in analyses for capture in each.captures]
    if not captures:
        return {name for each in analyses for name in each.catalog.tables}
    names |= {s.table.qualified_name for c in captures for s in c.streams if not s.excluded}
    tables = (table for each in analyses for table in each.catalog.tables.values())
    return names | {table.qualified_name for table in tables if table.partition_of in names}


def _publications_read(analyses: Sequence[Analysis]) -> set[str]:
    """Not one that the connector itself rewrites from its lists."""
    return {
        capture.connector.text("publication.name", "dbz_publication")
        for each in analyses
        for capture in each.captures
        if capture.connector.text("publication.autocreate.mode").lower() != "filtered"
    }


def _tables(declared: Catalog, running: Catalog) -> Iterator[Drift]:
    fold = str.lower if dialect_named(running.dialect).ignores_case else str
    unmatched = dict(running.tables)
    folded = {fold(name): name for name in running.tables if name not in declared.tables}
    for name, table in declared.tables.items():
        live = unmatched.pop(name, None) or unmatched.pop(folded.get(fold(name), ""), None)
        if live is not None:
            yield from _table(table, live, fold)
        elif not table.incomplete:
            yield _drift(table.location, f"table {name}", PRESENT, ABSENT, table=name)
    for name, table in () if declared.may_have_other_tables else unmatched.items():
        # Partitions are made on a schedule, and a runner makes its own table.
        if not (table.partition_of or _RUNNERS_OWN.fullmatch(table.name)):
            at = declared.dropped_tables.get(name, table.location)
            yield _drift(at, f"table {name}", ABSENT, PRESENT, table=name)


def _table(declared: Table, running: Table, fold: Callable[[str], str]) -> Iterator[Drift]:
    name = running.qualified_name
    drift = partial(_drift, table=name)
    unmatched = {fold(each.name): each for each in running.columns}
    for column in declared.columns:
        live = unmatched.pop(fold(column.name), None)
        if live is None or not (declared.incomplete or _same_column(column, live)):
            at, subject = column.typed_at, f"column {name}.{column.name}"
            other = _definition(live) if live else ABSENT
            yield drift(at, subject, _definition(column), other, column=column.name)
    if declared.incomplete:
        return
    for live in unmatched.values():
        at = declared.dropped_columns.get(live.name, declared.location)
        yield drift(at, f"column {name}.{live.name}", ABSENT, _definition(live), column=live.name)
    theirs = _properties(running)
    for what, value in _properties(declared).items():
        if fold(value) != fold(theirs[what]):
            identity = declared.replica_identity if what == "replica identity" else None
            yield drift((identity or declared).location, f"{what} of {name}", value, theirs[what])


def _properties(table: Table) -> dict[str, str]:
    identity = table.replica_identity
    mode = identity.mode.upper() if identity else ""
    if identity and identity.mode is Identity.INDEX:
        mode = f"USING INDEX {listed(identity.columns)}"
    key = listed(table.primary_key) + " DEFERRABLE" * table.deferrable_key
    # With no primary key, Debezium keys the records by a unique one.
    if not table.primary_key and table.candidate_keys:
        key += f", with UNIQUE {' and '.join(sorted(set(map(listed, table.candidate_keys))))}"
    return {
        "primary key": key,
        "replica identity": mode,
        "logging": "UNLOGGED" if table.unlogged else "LOGGED",
        "parent": table.partition_of or listed(table.inherits),
        "storage": "partitioned" if table.partitioned else "one table",
    }


def _same_column(declared: Column, running: Column) -> bool:
    """A column that a query made has no known type, and nothing to compare."""
    if declared.type is None or running.type is None:
        return True
    values = _default_value(declared), _default_value(running)
    return (
        _same_type(declared.type, running.type)
        and (declared.nullable, declared.generated) == (running.nullable, running.generated)
        and (values[0] == values[1] or (None in values and "" not in values))
    )


def _same_type(declared: ColumnType, running: ColumnType) -> bool:
    """The type of an extension is printed with its schema, and a domain hides its base."""
    return (
        (declared.name, running.name) in _SAME_TYPES
        or (
            (declared.name, declared.arguments, declared.unsigned, declared.members)
            == (running.name, running.arguments, running.unsigned, running.members)
            and bool(declared.dimensions) == bool(running.dimensions)
        )
        or (declared.domain is None and declared.name == running.domain)
    )


def _default_value(column: Column) -> Decimal | str | None:
    """Empty with no constant default, the one kind that reaches the message's schema.

    None for a constant that servers respell, such as a date, or that a bundle left out.
    """
    if not (column.default and column.default.constant):
        return ""
    literal, type_ = _LITERAL.fullmatch(column.default.sql), column.type
    if literal is None or type_ is None or type_.dimensions or STAND_IN.search(literal[0]):
        return None
    text = literal[2] or literal[1]
    if type_.name.endswith(("text", "varchar")) or (type_.members and type_.name != "set"):
        folded = text.lower() if type_.name == "enum" else text
        return f"'{folded}'" if literal[1] is not None else None
    try:
        number = Decimal(_TRUTH.get(text.lower(), text))
    except InvalidOperation:
        return None
    if not (_NUMBERS.fullmatch(type_.name) and number.is_finite()):
        return None
    # MySQL rounds it to the column's scale.
    rounded = type_.name == "decimal" and -int(number.as_tuple().exponent) > type_.arguments[1]
    return None if rounded else number


def _definition(column: Column) -> str:
    type_, default = column.type, column.default
    sql = type_.sql if type_ else PRESENT
    if type_ and type_.members and "(" not in sql:
        sql += f" {listed(type_.members)}"
    elif type_ and type_.domain:
        sql += f" (a domain over {type_.name}{listed(type_.arguments) if type_.arguments else ''})"
    sql += " NOT NULL" * (not column.nullable)
    sql += f" DEFAULT {default.sql}" if default and default.constant else ""
    return f"{sql} GENERATED {column.generated.upper()}" if column.generated else sql


def _publication(declared: Publication, running: Publication | None) -> Iterator[Drift]:
    name = declared.name
    if declared.incomplete:
        return
    if running is None:
        yield _drift(declared.location, f"publication {name}", PRESENT, ABSENT)
        return
    theirs = _terms(running)
    for what, value in _terms(declared).items():
        if value != theirs[what]:
            yield _drift(declared.location, f"{what} of publication {name}", value, theirs[what])
    for table in {**declared.tables, **running.tables}:
        if (value := _membership(declared, table)) != (live := _membership(running, table)):
            at = declared.tables.get(table, declared).location
            yield _drift(at, f"table {table} in publication {name}", value, live, table=table)


def _terms(publication: Publication) -> dict[str, str]:
    schemas = f"TABLES IN SCHEMA {listed(sorted(publication.schemas))}"
    scope = schemas if publication.schemas else "the listed tables"
    return {
        "scope": "ALL TABLES" if publication.all_tables else scope,
        "publish": listed(sorted(publication.operations)),
        "publish_via_partition_root": str(publication.via_partition_root).lower(),
        "publish_generated_columns": "stored" if publication.generated_columns else "none",
    }


def _membership(publication: Publication, table: str) -> str:
    member = publication.tables.get(table)
    if member is None:
        return "not listed"
    text = "listed"
    if member.columns is not None:
        text += f" with the columns {listed(sorted(member.columns))}"
    return f"{text}, under a row filter" if member.row_filter else text
