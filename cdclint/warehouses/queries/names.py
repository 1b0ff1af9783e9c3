"""Names in a query, and the words that look like columns and are not."""

import re
from collections.abc import Callable

Name = tuple[str, ...]
Key = Callable[[str], str]

TAKES_A_DATE_PART = re.compile(r"date|time|trunc|last_day|week")
DATE_PART = re.compile(
    r"(iso)?(year|quarter|month|week|day|hour|minute|(milli|micro|nano)?second)s?"
    r"|(mon|tues|wednes|thurs|fri|satur|sun)day|day_?of_?(week|year)(_?iso)?|epoch(_\w+)?"
    r"|y{1,4}|yrs?|q|qtr|mm|mon|w|wk|dd?|dow|doy|hh?|hrs?|mi?|mins?|s|secs?|[mun]s(ec)?",
    re.IGNORECASE,
)
"""A word that such a function takes, and that looks like a column."""

_PSEUDO_COLUMN = re.compile(
    r"_(?!_|cdc$).*|.*\$.*|rowid|rownum|level|sysdate|systimestamp|(current|session)_\w+|ctid|xm(in|ax)",
    re.IGNORECASE,
)


def lowered(name: Name) -> Name:
    return tuple(part.lower() for part in name)


def is_pseudo_column(name: str) -> bool:
    """Whether a name that no DDL declares is likely to be one that the warehouse supplies."""
    return _PSEUDO_COLUMN.fullmatch(name) is not None
