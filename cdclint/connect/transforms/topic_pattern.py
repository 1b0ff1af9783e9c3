"""A transform's regex, matched against topics of which a part may be unknown."""

from functools import cache

from cdclint.connect.patterns import JavaPattern, PatternRefused, PatternUntranslatable
from cdclint.connect.transforms.message import Message
from cdclint.connect.transforms.settings import TransformOptions
from cdclint.connect.variables import wildcarded
from cdclint.model.unknown import Unknown

_LONGEST_TOPIC = 249
_STAND_IN = "xunknownx"
"""Takes the place of a `*` in a topic and of a placeholder in an option, which may be the same."""


class TopicPattern:
    def __init__(self, settings: TransformOptions, key: str, default: str | None = None) -> None:
        self._settings = settings
        self._key = key
        self._pattern: JavaPattern | None = None
        self.matches = cache(self._match)
        self._doubt: Unknown | None = None
        """Why no result of this pattern is sure."""
        source = self._template(key, default)
        if settings.connector.managed:  # Confluent Cloud names a group as RE2 does.
            source = source.replace("(?P<", "(?<")
        try:
            self._pattern = JavaPattern(source, settings.where(key))
        except PatternRefused as error:
            if self._doubt is None:
                problem = f"has a {key} that is not a Java pattern: {error}"
                raise settings.rejected(key, problem, f"correct {settings.spelt(key)}") from None
        except PatternUntranslatable as error:
            self._doubt = self._unknown(f"cannot be followed, since {error}")

    def _template(self, key: str, default: str | None = None) -> str:
        """An option's text, with the stand-in for each placeholder that has no value."""
        option = self._settings.option(key)
        if option is None:
            if default is None:
                raise self._settings.lacking(key)
            return default
        if option.unresolved is None:
            return option.value.strip()
        self._doubt = self._doubt or option.unresolved
        return wildcarded(option.value.strip(), _STAND_IN)

    def _match(self, topic: str) -> bool | Unknown:
        if self._pattern is not None and self._pattern.matches(topic.replace("*", _STAND_IN)):
            return True
        if self._doubt is None and "*" in topic:
            return self._unknown("may match topics whose names the files give only in part")
        return self._doubt or False

    def _unknown(self, why: str) -> Unknown:
        reason = f"{self._settings.spelt(self._key)} {why}, so what depends on it is not checked."
        return Unknown(self._settings.where(self._key), reason)


class TopicRoute(TopicPattern):
    """A regex that must match all of a topic, and the replacement of its first match."""

    def __init__(
        self,
        settings: TransformOptions,
        prefix: str = "",
        regex: str | None = None,
        replacement: str | None = None,
    ) -> None:
        """`regex` and `replacement` are the defaults of the options so named, after `prefix`."""
        super().__init__(settings, f"{prefix}regex", regex)
        self._replacement_key = f"{prefix}replacement"
        self._replacement = self._template(self._replacement_key, replacement)

    def __call__(self, message: Message) -> None:
        matched = self.matches(message.topic)
        if matched is True and self._pattern:
            message.topic = self._replaced(self._pattern, message.topic)
            message.lose_topic(self._doubt)
        elif isinstance(matched, Unknown):
            message.lose_topic(matched)

    def _replaced(self, pattern: JavaPattern, topic: str) -> str:
        settings, key = self._settings, self._replacement_key
        try:
            routed = pattern.replace_first(topic.replace("*", _STAND_IN), self._replacement)
        except PatternRefused as error:
            fix = f"use only the groups of {self._key} in {key}"
            raise settings.rejected(key, f"cannot apply {key}: {error}", fix) from None
        if len(routed) > _LONGEST_TOPIC:
            problem = f"makes a topic's name longer than Kafka's {_LONGEST_TOPIC} characters"
            raise settings.rejected(key, problem, f"shorten {settings.spelt(key)}")
        return routed.replace(_STAND_IN, "*")
