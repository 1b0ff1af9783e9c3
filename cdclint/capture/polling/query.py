"""The rows of the JDBC source's `query`, which count as those of the first table in its FROM."""

from dataclasses import replace

from sqlglot import exp, parse_one
from sqlglot.errors import SqlglotError

from cdclint.capture.polling.options import PollingOptions
from cdclint.capture.polling.types import PolledTypes
from cdclint.model.catalog import Catalog, Table
from cdclint.model.message import UNKNOWN_TYPE, ConnectType, Dropped, Field, Schema
from cdclint.model.unknown import Unknown
from cdclint.sql.dialects import dialect_named

_TAIL_CLAUSES = ("where", "group", "having", "order", "limit")
_SQLGLOT_NAMES = {"sqlserver": "tsql"}
_Members = list[Field | Dropped]


def read_query(
    options: PollingOptions, catalog: Catalog, types: PolledTypes
) -> tuple[Table, Schema] | Unknown:
    key = options.query_key
    try:
        dialect = _SQLGLOT_NAMES.get(catalog.dialect, catalog.dialect)
        select = parse_one(options.text(key) or "", dialect)
        clause = next(filter(select.args.get, _TAIL_CLAUSES), None)
        if clause and {"timestamp", "incrementing"}.intersection(options.offset_kinds):
            problem = f"{key} has a {clause.upper()} clause, and the connector appends a WHERE."
            options.refuse(key, problem, "wrap it: SELECT * FROM (...) t")
        table, members = _Query(catalog, types).rows(select)
    except (SqlglotError, LookupError, RecursionError):
        return options.unknown(key, "its topic is not checked")
    # A message has one source table, so a joined table's column keeps only its type.
    fields = tuple(
        each if each.origin and each.origin.table == table.qualified_name else _joined(each)
        for each in members
        if isinstance(each, Field)
    )
    sent = {each.origin.column.name for each in members if each.origin} | {f.name for f in fields}
    dropped = [each for each in members if isinstance(each, Dropped)]
    for each in (types.field(table, column) for column in table.columns if column.name not in sent):
        cause = options.step(key, "does not select it", f"add {each.name} to {key}")
        dropped.append(Dropped(each.name, each.origin, cause))
    return table, Schema(ConnectType.STRUCT, None, fields, tuple(dropped), open=table.incomplete)


def _joined(field: Field) -> Field:
    return replace(field, origin=None)


class _Query:
    """Raises LookupError at what it cannot follow, such as a view or a UNION."""

    def __init__(self, catalog: Catalog, types: PolledTypes) -> None:
        self._catalog = catalog
        self._types = types
        self._dialect = dialect_named(catalog.dialect)

    def rows(self, node: exp.Expr) -> tuple[Table, _Members]:
        if isinstance(node, exp.Subquery):
            return self.rows(node.this)
        if isinstance(node, exp.Table):
            table = self._table(node)
            return table, [self._types.field(table, column) for column in table.columns]
        if not isinstance(node, exp.Select) or not node.args.get("from_") or node.ctes:
            raise LookupError
        items = [node.args["from_"].this, *(each.this for each in node.args.get("joins") or ())]
        sources = {item.alias_or_name.lower(): self.rows(item) for item in items}
        members: _Members = []
        for output in node.expressions:
            value = output.unalias()
            owner = value.table.lower() if isinstance(value, exp.Column) else ""
            visible = [m for name in sources if owner in ("", name) for m in sources[name][1]]
            if output.is_star:
                members += visible
                continue
            name = self._name(output.args.get("alias") or output.this)
            read = (each for each in visible if each.name.lower() == value.name.lower())
            found = next(read, None) if isinstance(value, exp.Column) else None
            member = found or Field(name, UNKNOWN_TYPE)
            members.append(replace(member, name=name))
        return next(iter(sources.values()))[0], members

    def _name(self, node: object) -> str:
        if not isinstance(node, exp.Identifier):
            raise LookupError
        return self._dialect.fold(node.name, node.quoted)

    def _table(self, node: exp.Table) -> Table:
        found = [
            table
            for table in self._catalog.tables.values()
            if table.name.lower() == node.name.lower()
            and node.db.lower() in ("", table.schema.lower())
        ]
        if len(found) != 1:
            raise LookupError
        return found[0]
