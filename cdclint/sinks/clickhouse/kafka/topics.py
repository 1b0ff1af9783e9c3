"""The topics that a Kafka table consumes."""

import re

from cdclint.connect.variables import wildcarded
from cdclint.model.unknown import Unknown
from cdclint.model.warehouse import KafkaEngine, SinkTable
from cdclint.sinks.protocol import Subscription

_OPTION = "kafka_topic_list"
_MACRO = re.compile(r"\{[A-Za-z_][\w.]*(:\w+)?\}")


def subscription(table: SinkTable, engine: KafkaEngine) -> Subscription:
    setting = engine.settings.get(_OPTION)
    if setting is None:
        return Subscription(table.location, _OPTION, unknown=_unstated(table, engine))
    listed = _with_own_macros(setting.value, table)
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
            f"The topic {unfilled[0]} of {table.name} holds a placeholder or a macro, so it"
            " is checked only if a single topic fits."
        )
        unknown = Unknown(setting.location, reason, "give its value with --var NAME=VALUE")
    return Subscription(setting.location, _OPTION, tuple(topics), tuple(patterns), unknown)


def consumer_group(table: SinkTable, engine: KafkaEngine) -> str:
    setting = engine.settings.get("kafka_group_name")
    return _with_own_macros(setting.value, table) if setting else ""


def _with_own_macros(text: str, table: SinkTable) -> str:
    text = text.replace("{table}", table.bare_name)
    return text.replace("{database}", table.qualifiers[0]) if table.qualifiers else text


def _unstated(table: SinkTable, engine: KafkaEngine) -> Unknown:
    collection = engine.missing_collection
    if collection:
        why = f"takes its topics from the named collection {collection}, which no file creates"
    else:
        why = "names no topic"
    reason = f"{table.name} {why}, so it is not checked."
    return Unknown(table.location, reason, f"set {_OPTION} in its SETTINGS")
