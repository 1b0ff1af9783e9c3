"""The topics that a Kafka table consumes."""

import re

from cdclint.connect.variables import wildcarded
from cdclint.model.unknown import Unknown
from cdclint.sinks.protocol import Subscription
from cdclint.warehouses.clickhouse.builders import ClickHouseTableBuilder

_OPTION = "kafka_topic_list"
_MACRO = re.compile(r"\{[A-Za-z_][\w.]*(:\w+)?\}")


def subscription(table: ClickHouseTableBuilder) -> Subscription:
    setting = table.storage.settings.get(_OPTION)
    if setting is None:
        return Subscription(table.location, _OPTION, unknown=_unstated(table))
    listed = setting.value.replace("{table}", table.name[-1])
    if len(table.name) > 1:
        listed = listed.replace("{database}", table.name[0])
    topics, patterns, unfilled = [], [], []
    for entry in filter(None, map(str.strip, listed.split(","))):
        template = _MACRO.sub("*", wildcarded(entry))
        if template != entry:
            unfilled.append(entry)
        if not entry.startswith("^"):
            topics.append(template)
        elif template == entry:
            # librdkafka searches, so the pattern need not reach the end of the topic.
            patterns.append(entry if entry.endswith(("$", ".*")) else f"{entry}.*")
    unknown = None
    if unfilled:
        reason = (
            f"The topic {unfilled[0]} of {table.full_name} holds a placeholder or a macro, so it"
            " is checked only if a single topic fits."
        )
        unknown = Unknown(setting.location, reason, "give its value with --var NAME=VALUE")
    return Subscription(setting.location, _OPTION, tuple(topics), tuple(patterns), unknown)


def _unstated(table: ClickHouseTableBuilder) -> Unknown:
    collection = table.storage.missing_collection
    if collection:
        why = f"takes its topics from the named collection {collection}, which no file creates"
    else:
        why = "names no topic"
    reason = f"{table.full_name} {why}, so it is not checked."
    return Unknown(table.location, reason, f"set {_OPTION} in its SETTINGS")
