"""A few generated pipelines through the real chain. docs/verification.md tells how to run more."""

import pytest

from tests.end_to_end.generator import write_pipeline
from tests.end_to_end.verdicts import breach, judged

write_case = write_pipeline


@pytest.mark.parametrize("case", range(24))
def test_an_error_means_harm_and_ok_means_none(runs, case):
    folder, future = runs[case]
    findings, harm = judged(folder, future.result())
    assert not breach(findings, harm), (folder, findings, harm)
