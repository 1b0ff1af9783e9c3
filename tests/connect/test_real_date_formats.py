"""What a `TimestampConverter`'s format makes of Debezium's text, by cdclint and by Java."""

from itertools import product

from cdclint.connect.transforms.date_format import DateFormat

MOMENT = "2024-12-30T12:30:45"
TEXTS = [f"{MOMENT}{fraction}Z" for fraction in ("", ".1", ".123", ".123456")]
DAYS = [
    "yyyy-MM-dd",
    "y-M-d",
    "YYYY-MM-dd",
    "yyyy-mm-dd",
    "yyyy-MM-DD",
    "yyyy-dd-MM",
    "yyyyMMdd",
    "yyyy/MM/dd",
    "yyyy-MMM-dd",
]
TIMES = [
    "'T'HH:mm:ss",
    "'T'kk:mm:ss",
    "'T'hh:mm:ss",
    "'T'HH:MM:ss",
    "'T'HH:mm:SS",
    " HH:mm:ss",
    "THH:mm:ss",
    "'THH:mm:ss",
]
ENDINGS = ["", "'Z'", "X", "Z", ".SSS", ".SSS'Z'", ".SSSSSSXXX", ".SXXXX", "''"]


def predicted(pattern, text):
    try:
        date_format = DateFormat(pattern)
    except ValueError:
        return "refused"
    if not date_format.parses(text):
        return "fails"
    return "wrong" if date_format.misreading(text) else "right"


def test_each_pattern_on_each_text(in_java):
    cases = list(product(map("".join, product(DAYS, TIMES, ENDINGS)), TEXTS))
    right = (f"{MOMENT}Z", f"{MOMENT}.123Z")
    seen = {
        case: "right" if read in right else read if read.isalpha() else "wrong"
        for case, read in zip(cases, in_java("parse_dates", cases), strict=True)
    }
    assert {case: predicted(*case) for case in cases} == seen
    assert set(seen.values()) == {"right", "wrong", "fails", "refused"}
