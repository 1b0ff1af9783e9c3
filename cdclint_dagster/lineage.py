"""Draws source tables, topics and sink tables upstream of the user's assets."""

import re
from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

import dagster as dg

from cdclint import Node, Report, Severity
from cdclint_dagster.feeds import Feeds
from cdclint_dagster.matching import WarehouseTables, reach
from cdclint_dagster.snapshot import NoReport
from cdclint_dagster.translator import CdcLintTranslator

SINK_GROUP = "cdc_sink_tables"
_SOURCE = "Source table", "cdc_source_tables"
_TOPIC = "Topic", "cdc_topics"
_SINK = "Sink table", SINK_GROUP


@dataclass(frozen=True, slots=True)
class UpstreamSpecs:
    nodes: Sequence[dg.AssetSpec]
    parents: Mapping[dg.AssetKey, set[dg.AssetKey]]
    """For the user's assets, the nodes that lie just above each."""
    looks: Mapping[dg.AssetKey, dg.AssetSpec]
    """For an asset that stands for a sink table, the node that the table would have had."""
    whole: bool
    """False if a fault keeps some sink table from being drawn below its source table."""


def draw(
    report: Report | NoReport | None,
    tables: WarehouseTables,
    feeds: Feeds,
    translator: CdcLintTranslator,
) -> UpstreamSpecs:
    """Edges start only at added nodes, so no two of the user's assets become related."""
    nodes: dict[dg.AssetKey, dg.AssetSpec] = {}
    parents: dict[dg.AssetKey, set[dg.AssetKey]] = defaultdict(set)
    looks = {}
    at_fault = _at_fault(report, tables)
    # A broken connector may give a topic another name than the one that the sink DDL reads.
    read = {name: tables.by_name[name].topics for name in at_fault if tables.by_name[name].topics}
    flows = [
        flow
        for flow in (report.flows if isinstance(report, Report) else ())
        if flow.topic.name in read.get(flow.sink.name, [flow.topic.name])
    ]

    def add(spec: dg.AssetSpec) -> dg.AssetKey:
        return nodes.setdefault(spec.key, spec).key

    above: dict[str, set[dg.AssetKey]] = defaultdict(set)
    for flow in flows:
        topic = add(_spec(flow.topic, *_TOPIC, translator))
        parents[topic].add(add(_spec(flow.source, *_SOURCE, translator)))
        above[flow.sink.name].add(topic)
    sinks = {flow.sink.name: flow.sink for flow in flows}
    untraced = [name for name in at_fault if name not in sinks]
    for name in untraced:
        table = tables.by_name[name]
        sinks[name] = _node(tables, name)
        for topic_name in table.topics:
            node = Node(name=topic_name, system="kafka", columns={}, location=table.location)
            above[name].add(add(_spec(node, *_TOPIC, translator)))

    def standing_in(name: str) -> list[dg.AssetKey]:
        return [key for key in feeds.fed.get(name, ()) if key in feeds.named[name]]

    def drawn_below(name: str) -> list[str]:
        filled = () if standing_in(name) else tables.fills(name)
        return [each for each in filled if tables.by_name[each].kind != "model"]

    specs = {
        name: _spec(sinks.get(name) or _node(tables, name), *_SINK, translator, taken=nodes)
        for name in reach(sinks, drawn_below)
    }
    for name, spec in specs.items():
        for filled in drawn_below(name):
            above[filled].add(spec.key)
    for name, spec in specs.items():
        looks.update(dict.fromkeys(standing_in(name), spec))
        if not standing_in(name):
            parents[add(spec)] |= above[name]
        for key in _topmost(feeds.fed.get(name, ()), feeds):
            parents[key] |= above[name] if standing_in(name) else {spec.key}
    _break_cycles(parents)
    linked = [
        spec.merge_attributes(deps=sorted(parents.pop(key, ()))) for key, spec in nodes.items()
    ]
    return UpstreamSpecs(linked, parents, looks, not untraced)


def _at_fault(report: Report | NoReport | None, tables: WarehouseTables) -> list[str]:
    """The tables where messages land that an error concerns, or all if the lint cannot run."""
    if not isinstance(report, Report):
        return tables.landing if report else []
    errors = (each for each in report.findings if each.severity is Severity.ERROR)
    concerned = {impact.table for each in errors for impact in each.impacts}
    return [name for name in tables.landing if name in concerned]


def _node(tables: WarehouseTables, name: str) -> Node:
    table = tables.by_name[name]
    return Node(name=name, system=table.dialect, columns=table.columns, location=table.location)


def _spec(
    node: Node,
    role: str,
    group: str,
    translator: CdcLintTranslator,
    taken: Container[dg.AssetKey] = (),
) -> dg.AssetSpec:
    key = dg.AssetKey(["cdc", node.system, re.sub(r"[^A-Za-z0-9_.-]", "_", node.name)])
    if key in taken:  # A replica has its source table's system and name.
        key = dg.AssetKey(["cdc", "sink", *key.path[1:]])
    # No dagster/table_name: Dagster would attach the user's dependencies of that name to the node.
    columns = [dg.TableColumn(name, type or "unknown") for name, type in node.columns.items()]
    default = dg.AssetSpec(
        key,
        description=role,
        group_name=group,
        kinds={node.system},
        metadata={
            "dagster/column_schema": dg.TableSchema(columns),
            "name": node.name,
            "defined in": str(node.location),
        },
    )
    return translator.get_asset_spec(node, default)


def _topmost(keys: Sequence[dg.AssetKey], feeds: Feeds) -> list[dg.AssetKey]:
    """A dbt source and a model far below it may both be named after one table."""
    if len(keys) < 2:
        return list(keys)
    below = feeds.below(child for key in keys for child in feeds.assets[key].children - {key})
    return [key for key in keys if key not in below]


def _break_cycles(parents: Mapping[dg.AssetKey, set[dg.AssetKey]]) -> None:
    """Views may fill each other's tables, but Dagster refuses a cycle."""
    while True:
        try:
            return TopologicalSorter(parents).prepare()
        except CycleError as error:
            *_, parent, child = error.args[1]
            parents[child].remove(parent)
