from collections import Counter

import pytest

from cdclint import Project
from cdclint.inputs import files
from cdclint.project.tree import WorkingTree
from tests.support.corpus import CORPUS


@pytest.mark.parametrize(
    "case", ["include-list-typo", "dbt-model-reads-an-excluded-column", "jdbc-upsert-never-deletes"]
)
def test_each_file_is_read_once_and_each_folder_ordered_once(case, monkeypatch):
    calls = Counter()

    def counted(function):
        def call(owner, path, *rest):
            calls[function.__name__, path] += 1
            return function(owner, path, *rest)

        return call

    monkeypatch.setattr(WorkingTree, "read_bytes", counted(WorkingTree.read_bytes))
    monkeypatch.setattr(files, "read_history", counted(files.read_history))
    assert Project(CORPUS / case).lint().findings
    assert {name for name, _ in calls} == {"read_bytes", "read_history"}
    assert set(calls.values()) == {1}
