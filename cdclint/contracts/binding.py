"""Resolves the reads of each sink mapping into a contract."""

from collections.abc import Sequence

from cdclint.contracts.layout import lay_out
from cdclint.contracts.resolution import resolve_reads
from cdclint.contracts.unread import unread_fields
from cdclint.contracts.upsert_tables import UpsertTables, follow
from cdclint.model.contract import Contract
from cdclint.model.mapping import SinkMapping
from cdclint.model.warehouse import Warehouse


def bind(mappings: Sequence[SinkMapping], warehouses: Sequence[Warehouse]) -> tuple[Contract, ...]:
    upsert_tables = UpsertTables(warehouses)
    return tuple(_contract(mapping, upsert_tables) for mapping in mappings)


def _contract(mapping: SinkMapping, upsert_tables: UpsertTables) -> Contract:
    root = lay_out(mapping.stream)
    resolved_fields = resolve_reads(mapping, root)
    lineages = follow(resolved_fields)
    sink = mapping.behaviour
    strict = sink.rejects_extra_fields and not sink.adds_columns and not mapping.table.incomplete
    unread = unread_fields(root, resolved_fields) if strict else ()
    return Contract(mapping, resolved_fields, lineages, upsert_tables.of(mapping, lineages), unread)
