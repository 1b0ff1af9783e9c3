"""Finds the versions of Debezium and ClickHouse in image tags."""

import re

from cdclint.adoption.init.survey import Survey
from cdclint.model.location import Location
from cdclint.model.version import Version

_NAMES = r"\.ya?ml$|Dockerfile|Containerfile|^\.env|\.env$|\.tf$"
_LARGEST = 1_000_000
_NUMBER = r"(?:\$\{\w+:?-)?v?(\d{1,4}\.\d{1,4})"
_ASSIGNED = r"_VERSION[\"']?\s*[=: ]\s*[\"']?"
_TAGS = {
    "debezium": rf"debezium/(?:connect|server)[\w-]*:|DEBEZIUM{_ASSIGNED}"
    r"|debezium-connector-(?:postgres(?:ql)?|mysql|mariadb)[-:/]",
    "clickhouse": rf"clickhouse-server:|image:\s*[\"']?(?:\w+/)?clickhouse:|CLICKHOUSE{_ASSIGNED}",
}


def find_tags(survey: Survey) -> dict[str, list[tuple[Version, Location]]]:
    tags: dict[str, list[tuple[Version, Location]]] = {product: [] for product in _TAGS}
    for path, text in survey.matching(_NAMES, _LARGEST):
        for product, prefix in _TAGS.items():
            for match in re.finditer(rf"^[^#\n]*?(?:{prefix}){_NUMBER}", text, re.MULTILINE):
                line = text.count("\n", 0, match.start()) + 1
                tags[product].append((Version.parse(match[1]), Location(path, line)))
    return tags
