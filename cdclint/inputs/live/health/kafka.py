"""How far each sink's consumer group is behind, and how long schema histories are kept."""

import os
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from cdclint.connect.config import read_properties
from cdclint.connect.patterns import JavaPattern, PatternError
from cdclint.model.config import ConnectorId
from cdclint.model.files import SourceFile
from cdclint.model.health import GroupLag, Health, HistoryTopic
from cdclint.model.record import record
from cdclint.model.state import PipelineState
from cdclint.model.unknown import Unknown
from cdclint.model.wording import listing
from cdclint.sinks.clickhouse.kafka.topics import consumer_group, subscription
from cdclint.sinks.protocol import Subscription
from cdclint.sinks.routing.connector_routes import subscription_of

if TYPE_CHECKING:
    from cdclint.systems.kafka import Kafka

_HISTORY_OPTIONS = ("schema.history.internal.kafka.topic", "database.history.kafka.topic")


@record
class _Member:
    """A sink, as a member of its consumer group."""

    sink: ConnectorId | str
    name: str
    group: str
    subscription: Subscription


def client_properties(file: SourceFile | None, variables: Mapping[str, str]) -> dict[str, str]:
    options = read_properties(file, {**os.environ, **variables}) if file else {}
    return {name: option.value for name, option in options.items()}


def read(health: Health, kafka: "Kafka", state: PipelineState, notes: list[Unknown]) -> Health:
    lags, histories = _lags(kafka, state, notes), _histories(kafka, state, notes)
    return replace(health, lags=tuple(lags), history_topics=tuple(histories))


def _lags(kafka: "Kafka", state: PipelineState, notes: list[Unknown]) -> Iterator[GroupLag]:
    unchecked: dict[tuple[str, str], list[str]] = defaultdict(list)
    members, groups = {}, defaultdict[str, set[str]](set)
    for member in _members(state):
        if not member.group or "{" in member.group:
            unchecked["the group's name is not known", "state it, or pass --var"].append(
                member.name
            )
        elif topics := _subscribed(member.subscription, kafka.topics):
            members[member] = topics
            groups[member.group] |= topics
        else:
            fix = "once they exist, allow this user Describe on them"
            unchecked["this user sees none of the topics", fix].append(member.name)
    committed = kafka.committed(groups)  # Before the ends, which then lie at or past them.
    wanted = set().union(*groups.values())
    firsts, ends = kafka.offsets(wanted, first=True), kafka.offsets(wanted)
    for member, topics in members.items():
        partitions = [(topic, each) for topic in sorted(topics) for each in kafka.topics[topic]]
        done = committed.get(member.group)
        if done is None or not all(at in firsts and at in ends for at in partitions):
            fix = "allow this user Describe on each group and its topics"
            unchecked["Kafka did not give the offsets", fix].append(member.name)
            continue
        records, expired = Counter[str](), 0
        read = {at: done[at] for at in partitions if done.get(at, -1) >= 0}
        for at in partitions:
            start = read.get(at, firsts[at])
            records[at[0]] += max(ends[at] - start, 0)
            expired += max(firsts[at] - start, 0)
        place = kafka.address.at(member.group)
        yield GroupLag(member.group, place, member.sink, records, bool(read), expired)
    for (why, fix), names in unchecked.items():
        reason = f"The lag of {listing(names)} is not checked: {why}."
        notes.append(Unknown(kafka.address.at(), reason, fix))


def _members(state: PipelineState) -> Iterator[_Member]:
    for each in state.connectors.sinks:
        group = each.text("consumer.override.group.id") or f"connect-{each.name}"
        named = each.location.running or not each.location.file.endswith(each.name)
        known = not each.managed and (named or "consumer.override.group.id" in each.options)
        yield _Member(each.id, each.name, group if known else "", subscription_of(each))
    for warehouse in state.warehouses:
        producers = {query.target for query in warehouse.queries}
        for table in warehouse.tables:
            if table.kafka and table.name not in producers:
                group = consumer_group(table, table.kafka)
                yield _Member(table.name, table.name, group, subscription(table, table.kafka))


def _subscribed(wanted: Subscription, topics: Collection[str]) -> set[str]:
    found = {name for name in wanted.topics if name in topics}
    for source in wanted.patterns:
        with suppress(PatternError):  # Another rule reports it.
            found.update(filter(JavaPattern(source, wanted.location).matches, topics))
    return found


def _histories(
    kafka: "Kafka", state: PipelineState, notes: list[Unknown]
) -> Iterator[HistoryTopic]:
    named = {each.text(key): each for each in state.connectors.sources for key in _HISTORY_OPTIONS}
    named.pop("", None)
    present = [name for name in named if name in kafka.topics]
    settings, firsts = kafka.settings(present), kafka.offsets(present, first=True)
    for name, connector in named.items():
        place = kafka.address.at(name)
        if name not in settings:
            hidden = "the settings of " if name in present else ""
            reason = (
                f"Kafka does not show {hidden}{name}, so it is not known whether it can expire."
            )
            fix = "once it exists, allow this user Describe and DescribeConfigs on that topic"
            notes.append(Unknown(place, reason, fix))
        truncated = firsts.get((name, 0), 0) > 0
        yield HistoryTopic(connector, name, place, settings.get(name, {}), truncated)
