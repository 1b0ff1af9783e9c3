"""Resolves the reads of each sink mapping into a contract."""

from collections.abc import Sequence

from cdclint.contracts.changelogs import misread_delete
from cdclint.contracts.layout import lay_out
from cdclint.contracts.lineages import follow
from cdclint.contracts.resolution import resolve_reads
from cdclint.contracts.unread import unread_fields
from cdclint.contracts.upsert_tables import UpsertTables
from cdclint.model.contract import ColumnLineage, Contract
from cdclint.model.mapping import SinkMapping
from cdclint.model.warehouse import SinkTable, TableKind, Warehouse


def bind(mappings: Sequence[SinkMapping], warehouses: Sequence[Warehouse]) -> tuple[Contract, ...]:
    upsert_tables = UpsertTables(warehouses)
    tables = (table for warehouse in warehouses for table in warehouse.tables)
    stored = {table.name: table for table in tables if table.kind is TableKind.TABLE}
    return tuple(_contract(mapping, upsert_tables, stored) for mapping in mappings)


def _contract(
    mapping: SinkMapping, upsert_tables: UpsertTables, stored: dict[str, SinkTable]
) -> Contract:
    root = lay_out(mapping.stream)
    resolved_fields = resolve_reads(mapping, root)
    lineages = follow(resolved_fields)
    sink = mapping.behaviour
    strict = sink.rejects_extra_fields and not sink.adds_columns and not mapping.table.incomplete
    unread = unread_fields(root, resolved_fields) if strict else ()
    by_table: dict[str, list[ColumnLineage]] = {}
    for lineage in lineages:
        by_table.setdefault(lineage.destination.table, []).append(lineage)
    keyed = upsert_tables.of(mapping, by_table)
    misread = misread_delete(mapping, by_table, keyed, stored)
    lost_updates = upsert_tables.lost_updates(mapping, by_table)
    return Contract(mapping, resolved_fields, lineages, keyed, unread, misread, lost_updates)
