"""Options that Debezium silently ignores, where that changes what is streamed."""

import re
from difflib import get_close_matches

from cdclint.capture.masks import is_mask
from cdclint.capture.options import SourceOptions
from cdclint.capture.releases import FORMER_NAMES, OPTIONS, SUCCESSORS
from cdclint.connect.transforms.metadata_records import KEEPS_A_HISTORY
from cdclint.model.capture import FaultKind
from cdclint.model.config import Option

_UNWRAP_OPTIONS = ("add.fields", "delete.handling.mode", "delete.tombstone.handling.mode")
_OTHER_NAMES = {
    "tables": "table.include.list",
    "include.tables": "table.include.list",
    "exclude.tables": "table.exclude.list",
    "table.include": "table.include.list",
    "table.exclude": "table.exclude.list",
    "column.include": "column.include.list",
    "column.exclude": "column.exclude.list",
    "schema.include": "schema.include.list",
    "schema.exclude": "schema.exclude.list",
    "transform": "transforms",
    "key.columns": "message.key.columns",
    "replica.identity": "replica.identity.autoset.values",
    "time.handling.mode": "time.precision.mode",
    "time.precision": "time.precision.mode",
}
_OLD_HISTORY = "database.history.kafka.topic"
_CONNECTS_OWN = ("connector.class", "transforms", "predicates", "key.converter", "value.converter")
_LOOKALIKES = frozenset({"converter", "database.history"})
_NOT_REPORTED = frozenset({"signal.data.collection", "provide.transaction.metadata", "plugin.name"})


def report_ignored(options: SourceOptions) -> None:
    for key in options.connector.options:
        if key in OPTIONS:
            _check_lifetime(options, key)
        elif key in _UNWRAP_OPTIONS and not options.connector.managed:
            fix = f"write it as transforms.<alias>.{key}, under the unwrap's alias"
            _report(options, key, f"{key} belongs to a transform", fix, "it has no effect")
        elif key.startswith(("column.mask", "column.truncate")):
            _check_mask_name(options, key)
        elif key == _OLD_HISTORY:
            _check_history(options)
        elif key == "after.state.only":
            _check_cloud_option(options, key)
        elif not key.startswith(_CONNECTS_OWN):
            _check_spelling(options, key)
    for key, option in options.connector.misplaced_options.items():
        _check_misplaced(options, key, option)


def _check_misplaced(options: SourceOptions, key: str, option: Option) -> None:
    connector, value = options.connector, option.value.strip().lower()
    name, mode = SUCCESSORS.get(key, key), options.modes.get(key)
    matters = name in OPTIONS or key in ("transforms", "value.converter") or is_mask(key)
    if not matters or name in _NOT_REPORTED or name == "topic.prefix" or options.get(name):
        return
    if value and (mode is None or value != mode.default):
        # The rest of a mask's name may be a salt.
        shown = key.partition(".with.salt")[0]
        problem, fix = "lies outside the connector's config", "move it into config"
        if connector.embedded:
            problem, fix = "lacks Debezium Server's prefix", f"name it {connector.spelt(shown)}"
        message = f"{shown} {problem}, and is ignored: {_outcome(options, name)}."
        options.report(FaultKind.OPTION_IGNORED, option.location, message, fix)


def _check_lifetime(options: SourceOptions, key: str) -> None:
    name = SUCCESSORS.get(key, key)
    if options.knows(key) or name == "topic.prefix" or not _would_matter(options, key, name):
        return
    in_force = options.key(name)
    if in_force == key:
        fix = f"upgrade to Debezium {OPTIONS[key].first} or later, or remove {key}"
    elif name == "field.name.adjustment.mode":
        fix = f"replace {key} with {in_force}={'avro' if in_force == name else 'true'}"
    else:
        fix = f"rename {key} to {in_force}"
    problem = f"{key} {OPTIONS[key].lack(options.release)}"
    _report(options, key, problem, fix, _outcome(options, name))


def _check_spelling(options: SourceOptions, key: str) -> None:
    plain = re.sub(r"[\s_-]+", ".", key.strip().lower())
    plain = re.sub(r"^(debezium\.)?(source\.)?", "", plain)
    meant = _OTHER_NAMES.get(plain) or next(iter(get_close_matches(plain, OPTIONS, 1, 0.9)), None)
    if meant is None or plain in _LOOKALIKES:
        return
    name = SUCCESSORS.get(meant, meant)
    if name != "topic.prefix" and _would_matter(options, key, name):
        right = options.key(name)
        fix = f"rename {key} to {right}"
        _report(options, key, f"{key} is not an option", fix, _outcome(options, name))


def _check_mask_name(options: SourceOptions, key: str) -> None:
    if is_mask(key) or not options.connector.text(key):
        return
    # The rest of the name may be a salt.
    shown = ".".join(key.split(".")[:2])
    fix = (
        "name it column.mask.with.<N>.chars, column.truncate.to.<N>.chars or"
        " column.mask.hash.v2.<algorithm>.with.salt.<salt>"
    )
    problem = f"This {shown} option is not spelt as Debezium spells one"
    _report(options, key, problem, fix, "its columns are streamed as they are")


def _check_history(options: SourceOptions) -> None:
    connector = options.connector
    renamed = any(key.startswith("schema.history.internal") for key in connector.options)
    keeps_one = connector.class_name.endswith(KEEPS_A_HISTORY)
    if keeps_one and not renamed and not options.knows("database.server.name"):
        problem = f"{_OLD_HISTORY} was removed in Debezium 2.0"
        fix = "write schema.history.internal for database.history in each option's name"
        outcome = "the connector then fails for want of a history topic"
        _report(options, _OLD_HISTORY, problem, fix, outcome)


def _check_cloud_option(options: SourceOptions, key: str) -> None:
    connector = options.connector
    if connector.flag(key) and not connector.managed and not connector.items("transforms"):
        fix = "add an io.debezium.transforms.ExtractNewRecordState transform instead"
        problem = f"{key} is an option of Confluent Cloud's connectors"
        _report(options, key, problem, fix, "each message is a whole envelope")


def _would_matter(options: SourceOptions, key: str, name: str) -> bool:
    """Whether the value under `key` differs from what is in force for the option `name`."""
    value = options.connector.text(key).lower()
    if options.get(name) is not None or name in _NOT_REPORTED or not value:
        return False
    mode = options.modes.get(key) or options.modes.get(name)
    return mode is None or value != mode.default


def _outcome(options: SourceOptions, name: str) -> str:
    if name in FORMER_NAMES and name.endswith(".list"):
        level = name.partition(".")[0]
        return f"the {level}s that it should keep out are streamed"
    mode = options.modes.get(options.key(name))
    return f"{options.key(name)} stays {mode.default}" if mode else "it has no effect"


def _report(options: SourceOptions, key: str, problem: str, fix: str, outcome: str) -> None:
    message = f"{problem}, and is ignored with no error: {outcome}."
    options.report(FaultKind.OPTION_IGNORED, options.connector.where(key), message, fix)
