"""Points a connector's config at the chain's own servers, and keeps it apart from other runs.

A last transform puts the run's name before each topic, and a sink's first transform takes it off,
so the config's own routers and table names see the topics that they were written for.
"""

import re

_CONNECT = "org.apache.kafka.connect."
_CONNECTION = re.compile(
    r"(connection|driver|producer|consumer|admin|schema\.history|signal\.kafka|openlineage"
    r"|iceberg\.(catalog|kafka|hadoop|control|connect)|hibernate)\b"
    r"|database\.(?!(include|exclude|whitelist|blacklist|server\.name))"
)


def without_connection(config):
    return {option: value for option, value in config.items() if not _CONNECTION.match(option)}


def _names(listed):
    return [name.strip() for name in listed.split(",") if name.strip()]


def _router(name, regex, replacement):
    return {
        f"transforms.{name}.type": _CONNECT + "transforms.RegexRouter",
        f"transforms.{name}.regex": regex,
        f"transforms.{name}.replacement": replacement,
    }


def source_config(config, database, broker, run):
    """The records that show how far the connector has read pass by the config's transforms."""
    config = without_connection(config)
    transforms = _names(config.get("transforms", ""))
    pacing = re.escape(config.get("topic.prefix", "")) + r"\.message"
    if "MySql" in config["connector.class"]:
        pacing = "" if "heartbeat.interval.ms" in config else r"__debezium-heartbeat\..*"
    for name in transforms:
        if f"transforms.{name}.predicate" not in config:
            config |= {
                f"transforms.{name}.predicate": "pacing",
                f"transforms.{name}.negate": "true",
            }
    config |= database.settings | {
        "custom.metric.tags": f"run={run}",  # A connector waits while its MBean's name is taken.
        "errors.max.retries": "0",
        "poll.interval.ms": "50",
        "predicates": ",".join([*_names(config.get("predicates", "")), "pacing"]),
        "predicates.pacing.type": _CONNECT + "transforms.predicates.TopicNameMatches",
        "predicates.pacing.pattern": f"{pacing}|{run}-pacing",
        "transforms": ",".join(["pacing", *transforms, "run"]),
        **_router("pacing", pacing or "^$", f"{run}-pacing"),
        **_router("run", f"(?!{run}-pacing)(.*)", f"{run}.$1"),
    }
    if "MySql" in config["connector.class"]:
        return config | {
            "heartbeat.interval.ms": "100",
            "schema.history.internal": "io.debezium.storage.kafka.history.KafkaSchemaHistory",
            "schema.history.internal.kafka.bootstrap.servers": broker.address,
            "schema.history.internal.kafka.topic": f"{run}-history",
        }
    return config | {"slot.name": run}


def sink_config(config, run):
    """One record a batch, as when changes trickle in, so a bad record stops only what follows."""
    config = without_connection(config)
    if "topics" in config:
        config["topics"] = ",".join(f"{run}.{topic}" for topic in _names(config["topics"]))
    if "topics.regex" in config:
        config["topics.regex"] = rf"{run}\.(?:{config['topics.regex'].removeprefix('^')})"
    return config | {
        "consumer.override.max.poll.records": "1",
        "transforms": ",".join(["run", *_names(config.get("transforms", ""))]),
        **_router("run", rf"{run}\.(.*)", "$1"),
    }


def subscribed(config, topics):
    if "topics.regex" in config:
        return [topic for topic in topics if re.fullmatch(config["topics.regex"], topic)]
    return [topic for topic in topics if topic in _names(config.get("topics", ""))]
