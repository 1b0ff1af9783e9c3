"""Finds the versions of Debezium and ClickHouse in image tags and the names of jars."""

import re
from typing import NamedTuple

from cdclint.adoption.init.survey import Survey
from cdclint.model.location import Location
from cdclint.model.version import Version

_NAMES = r"\.ya?ml$|Dockerfile|Containerfile|^\.env|\.env$|\.tf$"
_LARGEST = 1_000_000
_NUMBER = r"(?:\$\{\w+:?-)?v?(\d{1,4}\.\d{1,4})"
_ASSIGNED = r"_VERSION[\"']?\s*[=: ]\s*[\"']?"
_PLUGIN = re.compile(r"debezium-connector-(?!jdbc)([a-z]\w+)")
_TAGS = {
    "debezium": rf"debezium/(?:connect|server)[\w-]*:|DEBEZIUM{_ASSIGNED}"
    r"|debezium-connector-(?!jdbc)\w+[-:/]",
    "clickhouse": rf"clickhouse-server:|image:\s*[\"']?(?:\w+/)?clickhouse:|CLICKHOUSE{_ASSIGNED}",
}


class Tag(NamedTuple):
    version: Version
    location: Location
    plugins: frozenset[str]
    """The source connectors that its line or else its file installs, if it names any."""

    def is_for(self, class_name: str) -> bool:
        fits = (each[:5] in class_name.lower() for each in self.plugins)
        return not self.plugins or any(fits)


def find_tags(survey: Survey) -> dict[str, list[Tag]]:
    tags: dict[str, list[Tag]] = {product: [] for product in _TAGS}
    jars = ((path, path) for path in survey.paths if path.endswith(".jar"))
    for path, text in (*survey.matching(_NAMES, _LARGEST), *jars):
        for product, prefix in _TAGS.items():
            for match in re.finditer(rf"^[^#\n]*?(?:{prefix}){_NUMBER}", text, re.MULTILINE):
                line = None if text == path else text.count("\n", 0, match.start()) + 1
                is_shared = "DEBEZIUM_VERSION" in match[0] and "debezium/connect" not in text
                plugins = frozenset(_PLUGIN.findall(text if is_shared else match[0]))
                tags[product].append(Tag(Version.parse(match[1]), Location(path, line), plugins))
    return tags
