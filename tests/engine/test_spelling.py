"""The name that a misspelling means, among many."""

import pytest

from cdclint.model.spelling import Spellings

WIDE = Spellings([f"column_{n}" for n in range(500)] + ["discount_cents"])


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("colunm_317", "column_317"),
        ("siscount_cents", "discount_cents"),
        ("discount_cnets", "discount_cents"),
        ("quantity", None),
    ],
)
def test_a_typo_is_found_at_either_end_of_a_name(written, meant):
    assert WIDE.closest(written, 0.8) == meant
