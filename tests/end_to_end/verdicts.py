"""The property that cdclint is held to on the real chain."""

from importlib.metadata import version

from cdclint import Project
from tests.end_to_end.generator.source import DELETED_ROWS
from tests.end_to_end.landing import harm_of, uncopied

_HARMLESS = {"source-column-not-captured"}


def findings_of(folder):
    """For the releases that the chain runs. Its JDBC sink is a release behind its sources."""
    is_jdbc = any(b"JdbcSink" in path.read_bytes() for path in folder.glob("*.json"))
    debezium = "3.6" if is_jdbc else "3.7"
    clickhouse = version("chdb-core")
    return Project(folder, debezium_version=debezium, clickhouse_version=clickhouse).lint().findings


def judged(folder, landing):
    """A generated pipeline's findings and harm. No value is long, so TOAST excuses nothing."""
    findings = [each for each in findings_of(folder) if each.rule != "toast-placeholder"]
    return findings, harm_of(landing, len(DELETED_ROWS)) | uncopied(landing)


def verdict(findings):
    """The highest severity, or `ok`. A note that foretells no harm does not count."""
    severities = {each.severity for each in findings if each.rule not in _HARMLESS}
    return next((each for each in ("error", "warning", "info") if each in severities), "ok")


def breach(findings, harm):
    """What is wrong with the verdict, if anything is."""
    return {("error", False): "false error", ("ok", True): "false ok"}.get(
        (verdict(findings), bool(harm))
    )
