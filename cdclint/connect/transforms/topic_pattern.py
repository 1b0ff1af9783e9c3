"""A transform's regex, matched against topics of which a part may be unknown."""

from cdclint.connect.patterns import JavaPattern, PatternRefused, PatternUntranslatable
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
        self._matches: dict[str, bool | Unknown] = {}
        self.unknown: Unknown | None = None
        """Why no result of this pattern is sure."""
        source = self.template(key, default)
        if settings.connector.managed:  # Confluent Cloud names a group as RE2 does.
            source = source.replace("(?P<", "(?<")
        try:
            self._pattern = JavaPattern(source, settings.where(key))
        except PatternRefused as error:
            if self.unknown is None:
                problem = f"has a {key} that is not a Java pattern: {error}"
                raise settings.rejected(key, problem, f"correct {settings.spelt(key)}") from None
        except PatternUntranslatable as error:
            self.unknown = self._unknown(f"cannot be followed, since {error}")

    def template(self, key: str, default: str | None = None) -> str:
        """An option's text, with the stand-in for each placeholder that has no value."""
        option = self._settings.option(key)
        if option is None:
            if default is None:
                raise self._settings.lacking(key)
            return default
        if option.unresolved is None:
            return option.value.strip()
        self.unknown = self.unknown or option.unresolved
        return wildcarded(option.value.strip(), _STAND_IN)

    def matches(self, topic: str) -> bool | Unknown:
        if topic not in self._matches:
            self._matches[topic] = self._match(topic)
        return self._matches[topic]

    def _match(self, topic: str) -> bool | Unknown:
        if self._pattern is not None and self._pattern.matches(topic.replace("*", _STAND_IN)):
            return True
        if self.unknown is None and "*" in topic:
            return self._unknown("may match topics whose names the files give only in part")
        return self.unknown or False

    def replaced(self, topic: str, key: str, replacement: str) -> str:
        """The new name of a topic that matches. `key` is the option that holds the replacement."""
        if self._pattern is None:
            return topic
        try:
            routed = self._pattern.replace_first(topic.replace("*", _STAND_IN), replacement)
        except PatternRefused as error:
            fix = f"use only the groups of {self._key} in {key}"
            raise self._settings.rejected(key, f"cannot apply {key}: {error}", fix) from None
        if len(routed) > _LONGEST_TOPIC:
            problem = f"makes a topic's name longer than Kafka's {_LONGEST_TOPIC} characters"
            raise self._settings.rejected(key, problem, f"shorten {self._settings.spelt(key)}")
        return routed.replace(_STAND_IN, "*")

    def _unknown(self, why: str) -> Unknown:
        reason = f"{self._settings.spelt(self._key)} {why}, so what depends on it is not checked."
        return Unknown(self._settings.where(self._key), reason)
