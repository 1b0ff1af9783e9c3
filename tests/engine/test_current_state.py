"""What a contract records of how a table's current rows are found."""

import pytest

from cdclint import Project
from cdclint.engine.analysis import analyse
from cdclint.inputs.files import FileReader
from cdclint.model.contract import DeleteFlag
from tests.support.corpus import CORPUS, lay_out

SET = frozenset({"true", "1"})
# The version column, the flag, and whether a query keeps the one row.
CASES = {
    "delete-flag-inverted": ("version", DeleteFlag("is_deleted", SET), False),
    "delete-flag-never-set": ("", DeleteFlag("is_deleted", SET), False),
    "ok-deletes-through-a-view-of-their-own": ("", DeleteFlag("gone", SET), False),
    "jdbc-upsert-never-deletes": ("", None, False),
    "deletes-filtered-before-argmax": ("", None, True),
    "merge-has-no-delete-clause": ("", None, True),
}


@pytest.mark.parametrize("case", CASES)
def test_a_healthy_table_has_its_key_version_and_flag(tmp_path, case):
    lay_out(CORPUS / case, tmp_path, repaired=not case.startswith("ok-"))
    workspace = Project(tmp_path)._open()
    state = FileReader(workspace.settings.pipelines[0], workspace.files).state()

    (table,) = analyse(state).contracts[0].upsert_tables

    assert [name.lower() for name in table.key.columns] == ["id"]
    assert (table.key.version, table.flag, table.by_query) == CASES[case]
