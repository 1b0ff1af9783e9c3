"""Spells the options that a fix says to set as the source connector's file does."""

import re

from cdclint.capture.kinds import is_debezium, own_advice
from cdclint.model.config import Connectors
from cdclint.model.finding import Finding
from cdclint.model.record import replace

_SET = re.compile(
    r"(on the source connector, )?\bset (?!debezium\.)([a-z]+(?:\.[\w-]+)+)"
    r"(?=(\S* on the source connector)?)"
)


def with_option_names(finding: Finding, connectors: Connectors) -> Finding:
    """Debezium Server ignores an option that lacks its prefix, and other sources lack many."""
    sources = connectors.sources
    if sources and not any(map(is_debezium, sources)):
        finding = replace(finding, fix=own_advice(sources[0], finding.fix))
    if not sources or not all(each.embedded for each in sources):
        return finding
    of_source = not connectors.sinks or any(finding.file == each.location.file for each in sources)

    def spelt(match: re.Match[str]) -> str:
        key = sources[0].spelt(match[2]) if of_source or match[1] or match[3] else match[2]
        return match[0].removesuffix(match[2]) + key

    return replace(finding, fix=_SET.sub(spelt, finding.fix))
