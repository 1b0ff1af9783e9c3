import pytest

from cdclint import InputError, Project, Severity
from tests.command_line.shop import ERROR


def test_named_inputs_lead_from_the_directory(broken, monkeypatch):
    monkeypatch.chdir(broken.root.parent)
    project = Project("shop", migrations="db", connectors="connector.json", sinks=["warehouse"])
    report = project.lint()
    (finding,) = report.findings
    assert report.failed
    assert (finding.rule, finding.severity) == (ERROR, Severity.ERROR)
    assert (finding.file, finding.line) == ("warehouse/001_orders.sql", 3)


def test_each_call_reads_the_files_anew(broken):
    project = Project(broken.root)
    before = project.fingerprint()
    assert project.lint().failed
    assert project.fingerprint() == before
    broken.connector({})
    assert not project.lint().failed
    assert project.fingerprint() != before


def test_the_warehouse_is_known_even_if_the_lint_cannot_run(shop):
    project = Project(shop.root)
    before = project.fingerprint()
    (shop.root / "connector.json").unlink()
    with pytest.raises(InputError, match=r"connector\.json"):
        project.lint()
    assert project.fingerprint() != before
    tables = {table.name: table.filled_from for table in project.warehouse()}
    assert tables == {"kafka_orders": (), "orders": ("kafka_orders",)}


def test_false_is_an_argument_that_was_not_given(broken):
    assert Project(broken.root, base=False, fail_on=False).lint() == Project(broken.root).lint()
