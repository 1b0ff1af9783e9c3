"""Turns the replayed drafts into the catalog."""

from cdclint.model.catalog import Catalog, Column, Default, ReplicaIdentity, Table, UniqueKey
from cdclint.sources.layouts import History
from cdclint.sources.state import doubts
from cdclint.sources.state.database import Database
from cdclint.sources.state.namespace import TEMPORARY, is_real
from cdclint.sources.state.tables import ColumnDraft, KeyKind, TableDraft, resolved
from cdclint.sources.state.values import shown


def freeze(database: Database, history: History) -> Catalog:
    drafts = database.tables.values()
    unnamed = [t for t in drafts if not (is_real(t) or t.presumed or t.schema == TEMPORARY)]
    unknowns = (*history.unknowns, *database.unknowns, *map(doubts.unknown_name, unnamed[:1]))
    return Catalog(
        dialect=database.dialect,
        tables={draft.qualified_name: _table(draft) for draft in drafts if is_real(draft)},
        publications=database.publications(),
        migrations=history.migrations,
        dropped_tables=database.dropped_tables,
        unknowns=unknowns,
        may_have_other_tables=database.may_have_other_tables
        or history.may_have_other_tables
        or bool(unnamed)
        # Files that only alter tables leave the making of them to something else.
        or (bool(drafts) and all(draft.presumed for draft in drafts)),
    )


def _table(draft: TableDraft) -> Table:
    primary = draft.primary_key
    parents = tuple(shown(parent.qualified_name) for parent in draft.parents)
    is_partition = any(parent.partitioned for parent in draft.parents)
    return Table(
        schema=draft.schema,
        name=draft.name,
        columns=tuple(map(_column, draft.columns.values())),
        location=draft.location,
        primary_key=_names(primary.columns) if primary else (),
        deferrable_key=primary is not None and primary.deferrable,
        unique_keys=tuple(
            UniqueKey(
                shown(key.name),
                _names(key.columns),
                key.location,
                key.partial,
                _names(key.included),
                key.prefixed,
            )
            for key in draft.keys
            if key.kind is KeyKind.UNIQUE and key.plain and key.columns
        ),
        replica_identity=_identity(draft),
        partitioned=draft.partitioned,
        partition_of=parents[0] if is_partition else None,
        inherits=() if is_partition else parents,
        unlogged=draft.unlogged,
        incomplete=draft.incomplete
        or next(filter(None, (p.incomplete for p in draft.parents)), None),
        former_names=tuple(map(shown, draft.former_names)),
        dropped_columns=draft.dropped_columns,
        renamed_at=draft.renamed_at,
    )


def _column(draft: ColumnDraft) -> Column:
    return Column(
        draft.name,
        resolved(draft.type),
        draft.nullable,
        draft.location,
        draft.default and Default(shown(draft.default.sql), draft.default.constant),
        draft.generated,
        draft.former_names,
        draft.retyped_at,
    )


def _identity(draft: TableDraft) -> ReplicaIdentity | None:
    if draft.identity is None:
        return None
    key = draft.identity_key
    columns = _names(key.columns) if key is not None and key in draft.keys else ()
    return ReplicaIdentity(draft.identity, draft.identity_at or draft.location, columns)


def _names(columns: list[ColumnDraft]) -> tuple[str, ...]:
    return tuple(column.name for column in columns)
