"""The conditions under which a transform runs."""

from collections.abc import Callable

from cdclint.connect.transforms.message import Message
from cdclint.connect.transforms.settings import TransformOptions
from cdclint.connect.transforms.topic_pattern import TopicPattern
from cdclint.model.unknown import Unknown

Predicate = Callable[[Message], bool | Unknown]

_PACKAGE = "org.apache.kafka.connect.transforms.predicates."


def read_predicate(transform: TransformOptions) -> Predicate | None:
    alias, connector = transform.text("predicate"), transform.connector
    negated = transform.flag("negate", False)
    if not alias:
        if transform.option("negate") and not connector.embedded:
            fix = f"set {transform.spelt('predicate')}, or remove negate"
            raise transform.rejected("negate", "sets negate and has no predicate", fix)
        return None
    if alias not in connector.items("predicates") and "${" not in connector.text("predicates"):
        listing = connector.spelt("predicates")
        problem = f"names the predicate {alias}, which {listing} does not list"
        raise transform.rejected("predicate", problem, f"add {alias} to {listing}")
    holds = _build(TransformOptions(connector, "predicate", alias, transform.version))

    def test(message: Message) -> bool | Unknown:
        result = holds(message)
        return result if isinstance(result, Unknown) else result != negated

    return test


def _build(settings: TransformOptions) -> Predicate:
    name = settings.required("type").removeprefix(_PACKAGE)
    if name == "RecordIsTombstone":
        return lambda message: message.value is None
    if name == "TopicNameMatches":
        pattern = TopicPattern(settings, "pattern")
        return lambda message: (
            pattern.matches(message.topic)
            if "*" in message.topic or message.topic_unknown is None
            else message.topic_unknown
        )
    reason = f"The {settings.name} ({name}) is not modelled, so what runs under it is not checked."
    unknown = Unknown(settings.where(), reason)
    return lambda _: unknown
