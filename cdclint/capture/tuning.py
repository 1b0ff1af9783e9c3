"""Tuning options, which change no record but stop the connector if their value is invalid."""

import re
from collections.abc import Mapping, Sequence

from cdclint.capture.options import SourceOptions

BOOLEAN = ("true", "false")
FAILURE_MODES = ("fail", "warn", "skip", "ignore")

_GUARDRAIL = "guardrail.collections.max"
_BATCH, _QUEUE = "max.batch.size", "max.queue.size"
_SIZES = {_BATCH: 2048, _QUEUE: 8192}
_LEAST = dict.fromkeys((*_SIZES, "poll.interval.ms", "snapshot.max.threads"), 1) | dict.fromkeys(
    (
        "heartbeat.interval.ms",
        "incremental.snapshot.chunk.size",
        "max.queue.size.in.bytes",
        "query.fetch.size",
        "snapshot.delay.ms",
        "snapshot.fetch.size",
    ),
    0,
)
_CHOICES = {
    "event.processing.failure.handling.mode": FAILURE_MODES,
    "schema.name.adjustment.mode": ("none", "avro", "avro_unicode"),
    "skip.messages.without.change": BOOLEAN,
}


def refuse_bad_tuning(options: SourceOptions, choices: Mapping[str, Sequence[str]]) -> None:
    """Reports invalid tuning values. A placeholder gets no note, since no record depends on it."""
    if options.connector.managed:
        return
    for name, values in (_CHOICES | dict(choices)).items():
        value = options.stated(name)
        if value is not None and value.strip().lower() not in values:
            options.refuse_value(name, value, f"set {name} to one of {', '.join(values)}")
    for name, least in _LEAST.items():
        value = options.stated(name)
        if value is not None and ((number := whole_number(value)) is None or number < least):
            fix = f"set {name} to a whole number, {least} or more, with no unit or space"
            options.refuse_value(name, value, fix)
    _check_queue(options)


def refuse_past_guardrail(options: SourceOptions, tables: int) -> None:
    limit = whole_number(options.stated(_GUARDRAIL)) or 0
    action = options.stated("guardrail.collections.limit.action") or ""
    if 0 < limit < tables and action.strip().lower() == "fail":
        problem = f"{_GUARDRAIL} is {limit}, and the lists let {tables} tables through."
        options.refuse(_GUARDRAIL, problem, f"raise {_GUARDRAIL}, or narrow the lists")


def whole_number(text: str | None) -> int | None:
    """`text` as an integer, if Java would parse it: no padding is allowed."""
    return int(text) if text and re.fullmatch(r"[+-]?[0-9]{1,19}", text) else None


def _check_queue(options: SourceOptions) -> None:
    batch, queue = (
        default if options.get(name) is None else whole_number(options.stated(name))
        for name, default in _SIZES.items()
    )
    if batch is not None and queue is not None and 0 < queue <= batch:
        problem = f"{_QUEUE} is {queue}, and must be larger than {_BATCH}, which is {batch}."
        written = _BATCH if options.get(_QUEUE) is None else _QUEUE
        options.refuse(written, problem, f"set {_QUEUE} to {batch * 4}")
