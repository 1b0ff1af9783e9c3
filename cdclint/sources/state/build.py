"""Builds the immutable `Catalog` once every migration is replayed."""

from cdclint.model.catalog import Catalog, Column, Default, ReplicaIdentity, Table, UniqueKey
from cdclint.sources.layouts import History
from cdclint.sources.state import unknowns
from cdclint.sources.state.catalog_builder import CatalogBuilder
from cdclint.sources.state.namespace import TEMPORARY, is_real
from cdclint.sources.state.tables import ColumnBuilder, Key, KeyKind, TableBuilder, resolved
from cdclint.sources.state.values import shown


def build_catalog(database: CatalogBuilder, history: History) -> Catalog:
    builders = database.tables.values()
    unnamed = [t for t in builders if not (is_real(t) or t.presumed or t.schema == TEMPORARY)]
    unread = (*history.unknowns, *database.unknowns, *map(unknowns.unknown_name, unnamed[:1]))
    return Catalog(
        dialect=database.dialect.name,
        tables={
            builder.qualified_name: _table(builder) for builder in builders if is_real(builder)
        },
        publications=database.publications(),
        migrations=history.migrations,
        dropped_tables=database.dropped_tables,
        unknowns=unread,
        cdc=database.cdc,
        databases=tuple(database.created_databases),
        may_have_other_tables=database.may_have_other_tables
        or history.may_have_other_tables
        or bool(unnamed or database.awaited.difference(database.tables))
        # Files that only alter tables leave the making of them to something else.
        or (bool(builders) and all(builder.presumed for builder in builders)),
    )


def _table(builder: TableBuilder) -> Table:
    primary = builder.primary_key
    parents = tuple(shown(parent.qualified_name) for parent in builder.parents)
    is_partition = any(parent.partitioned for parent in builder.parents)
    unique = (k for k in builder.keys if k.kind is KeyKind.UNIQUE and k.plain and k.columns)
    return Table(
        schema=builder.schema,
        name=builder.name,
        columns=tuple(map(_column, builder.columns.values())),
        location=builder.location,
        primary_key=_names(primary.columns) if primary else (),
        deferrable_key=primary is not None and primary.deferrable,
        unique_keys=tuple(map(_unique_key, unique)),
        replica_identity=_identity(builder),
        partitioned=builder.partitioned,
        partition_of=parents[0] if is_partition else None,
        inherits=() if is_partition else parents,
        unlogged=builder.unlogged,
        incomplete=builder.incomplete
        or next(filter(None, (p.incomplete for p in builder.parents)), None),
        former_names=tuple(map(shown, builder.former_names)),
        dropped_columns=builder.dropped_columns,
        renamed_at=builder.renamed_at,
        database=builder.database,
        capture_instances=tuple(builder.capture_instances),
        logs_all_columns=builder.logs_all_columns,
        cdc_disabled_at=builder.cdc_disabled_at,
    )


def _column(builder: ColumnBuilder) -> Column:
    return Column(
        builder.name,
        resolved(builder.type),
        builder.nullable,
        builder.location,
        builder.default and Default(shown(builder.default.sql), builder.default.constant),
        builder.generated,
        builder.former_names,
        builder.retyped_at,
        builder.auto_increment,
    )


def _unique_key(key: Key) -> UniqueKey:
    columns, included = _names(key.columns), _names(key.included)
    return UniqueKey(shown(key.name), columns, key.location, key.partial, included, key.prefixed)


def _identity(builder: TableBuilder) -> ReplicaIdentity | None:
    if builder.identity is None:
        return None
    key = builder.identity_key
    columns = _names(key.columns) if key is not None and key in builder.keys else ()
    return ReplicaIdentity(builder.identity, builder.identity_at or builder.location, columns)


def _names(columns: list[ColumnBuilder]) -> tuple[str, ...]:
    return tuple(column.name for column in columns)
