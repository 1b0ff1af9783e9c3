"""The comparison of rows is the judge of the other tests here, so it must be able to fail them."""

from datetime import UTC, date, datetime
from decimal import Decimal

import pytest

from tests.end_to_end.landing import MISSING_ROWS, STALE_ROWS, differences, same
from tests.support.chain import Landing

ONE, TWO = {"id": "1", "quantity": "10"}, {"id": "2", "quantity": "20"}
NOON = datetime(2024, 6, 15, 12, 0, 0, 123456, UTC)


@pytest.mark.parametrize(
    ("landed", "is_log", "expected"),
    [
        ([ONE], False, set()),
        ([], False, {MISSING_ROWS}),
        ([ONE | {"is_deleted": "1"}], False, {MISSING_ROWS}),
        ([ONE, TWO], False, {STALE_ROWS}),
        ([ONE, ONE], False, {STALE_ROWS}),
        ([ONE, TWO | {"is_deleted": "1"}], False, set()),
        ([ONE | {"quantity": "0"}], False, {"quantity"}),
        ([ONE | {"quantiy": None}], False, {"quantiy"}),
        ([ONE | {"quantity": "9"}, ONE, TWO | {"op": "c"}, TWO | {"op": "d"}], True, set()),
        ([ONE, TWO | {"op": "c"}], True, {STALE_ROWS}),
        ([ONE, TWO, TWO | {"id": "3"}], True, {STALE_ROWS}),
    ],
)
def test_rows_are_compared_by_key(landed, is_log, expected):
    source, logs = {"orders": [{"id": 1, "quantity": 10}]}, {"orders"} if is_log else set()
    landing = Landing(source, {"orders": ["id"]}, {"orders": landed}, logs, {})
    assert differences(landing) == expected


@pytest.mark.parametrize(
    ("value", "right", "wrong"),
    [
        (Decimal("1.50"), "1.5", "AJY="),
        (date(2024, 7, 1), "2024-07-01 00:00:00", "19905"),
        (NOON, "2024-06-15T14:00:00.123+02:00", "2024-06-15 12:00:00"),
        (None, None, ""),
        (False, "0", None),
    ],
)
def test_a_value_is_compared_by_its_meaning(value, right, wrong):
    assert (same(value, right), same(value, wrong)) == (True, False)
