"""Each corpus case, run on real servers, shows no drift and the faults that its files show."""

from collections import Counter

import pytest

from cdclint import Project
from tests.live.deployment import NotDeployableError, deploy
from tests.support.corpus import CASES, lay_out

FIXTURES = {"postgres": "postgres", "mysql": "mysql", "clickhouse": "house"}


def faults(report):
    """A deployment does not create its connectors' users."""
    found = (each for each in report.findings if "has no such user" not in each.message)
    return Counter(
        (*each.identity, each.severity.value) for each in found if each.severity != "info"
    )


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_a_deployment_is_what_its_files_say(case, tmp_path, worker, request):
    lay_out(case, tmp_path)

    def server(dialect):
        return request.getfixturevalue(FIXTURES[dialect]) if dialect in FIXTURES else None

    try:
        urls = deploy(tmp_path, server, worker)
    except NotDeployableError as error:
        pytest.skip(str(error).partition("\n")[0][:150])
    if not urls:
        pytest.skip("no part of it can run here")
    version = {"clickhouse_version": "26.11"}
    in_files, running = Project(tmp_path, **version).lint(), Project(tmp_path, **urls).live()
    print(*(f"{f.rule} {f.location} {f.message}" for f in running.findings), sep="\n")
    assert faults(running) == faults(in_files)
    assert len(running.acknowledged) == len(in_files.acknowledged)
    assert {(f.source.name, f.topic.name, f.sink.name) for f in running.flows} == {
        (f.source.name, f.topic.name, f.sink.name) for f in in_files.flows
    }
