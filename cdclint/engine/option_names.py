"""Spells the options that a fix says to set as the source connector's file does."""

import re
from dataclasses import replace

from cdclint.capture.kinds import is_debezium
from cdclint.model.config import Connectors
from cdclint.model.finding import Finding

_SET = re.compile(
    r"(on the source connector, )?\bset (?!debezium\.)([a-z]+(?:\.[\w-]+)+)"
    r"(?=(\S* on the source connector)?)"
)
_DECIMALS, _ADDED = r"^.*decimal\.handling\.mode.*", r"^.*the unwrap('s add\.fields| has no).*"
_REWRITE = r"^set delete\.tombstone\.handling\.mode=rewrite.*"
_OPERATION = "operation is 'delete' (op is 'd' in debezium/json)"
# By a pattern for advice that holds for Debezium alone, what takes its place.
_FOR_POLLING = {
    _DECIMALS: "set value.converter.decimal.format=NUMERIC on a source connector that writes JSON,"
    " or poll a query that casts it to text",
    _REWRITE: "remove it: polling shows no delete",
    _ADDED: "remove it, or add it with the transform InsertField",
    r"^give the table a primary key, .*message\.key\.columns": "make one with ValueToKey",
}
_FOR_CONDUIT = {
    _DECIMALS: "keep it as text, and convert it where it is read",
    r"op is 'd'(, or the unwrap's __deleted,)?": _OPERATION,
    _REWRITE: f"remove it, and test whether {_OPERATION}",
    _ADDED: "remove it, or read one of the fields that `cdclint topics` lists",
    r"^set \w+\.converter\.schemas\.enable=true.*": "set sdk.record.format to debezium/json",
    r", or (true|false) on the source connector": "",
    r"heartbeat\.interval\.ms and a heartbeat\.action\.query": "up a job",
    r"(correct plugin\.name, or )?(give \S+ another) slot\.name": r"\2 logrepl.slotName",
}


def with_option_names(finding: Finding, connectors: Connectors) -> Finding:
    """Debezium Server ignores an option that lacks its prefix, and other sources lack many."""
    sources = connectors.sources
    if sources and not any(map(is_debezium, sources)):
        fix = finding.fix
        for advice, instead in (_FOR_CONDUIT if sources[0].is_conduit else _FOR_POLLING).items():
            fix = re.sub(advice, instead, fix, flags=re.DOTALL)
        finding = replace(finding, fix=fix)
    if not sources or not all(each.embedded for each in sources):
        return finding
    of_source = not connectors.sinks or any(finding.file == each.location.file for each in sources)

    def spelt(match: re.Match[str]) -> str:
        key = sources[0].spelt(match[2]) if of_source or match[1] or match[3] else match[2]
        return match[0].removesuffix(match[2]) + key

    return replace(finding, fix=_SET.sub(spelt, finding.fix))
