"""The property that cdclint is held to on the real chain."""

from importlib.metadata import version

from cdclint import Project

DEBEZIUM = "3.7"
_HARMLESS = {"source-column-not-captured"}


def findings_of(folder):
    """For the releases that the chain runs."""
    clickhouse = version("chdb-core")
    return Project(folder, debezium_version=DEBEZIUM, clickhouse_version=clickhouse).lint().findings


def breach(findings, harm):
    """`harm` is what differed or stopped. Gives what is wrong with the verdict, if anything is."""
    if not harm and any(each.severity == "error" for each in findings):
        return "false error"
    if harm and all(each.rule in _HARMLESS for each in findings):
        return "false ok"
    return None
