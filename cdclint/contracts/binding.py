"""Turns feeds into contracts."""

from collections.abc import Sequence

from cdclint.contracts.arrivals import Stores, follow
from cdclint.contracts.layout import lay_out
from cdclint.contracts.links import link_reads
from cdclint.contracts.unread import unread_fields
from cdclint.model.contract import Contract
from cdclint.model.feed import Feed
from cdclint.model.warehouse import Warehouse


def bind(feeds: Sequence[Feed], warehouses: Sequence[Warehouse]) -> tuple[Contract, ...]:
    stores = Stores(warehouses)
    return tuple(_contract(feed, stores) for feed in feeds)


def _contract(feed: Feed, stores: Stores) -> Contract:
    root = lay_out(feed.stream)
    links = link_reads(feed, root)
    arrivals = follow(links)
    strict = feed.rejects_extra_fields and not feed.adds_columns and not feed.table.incomplete
    unread = unread_fields(root, links) if strict else ()
    return Contract(feed, links, arrivals, stores.of(feed, arrivals), unread)
