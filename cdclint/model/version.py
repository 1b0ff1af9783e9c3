"""Release numbers of Debezium and ClickHouse."""

import re
from typing import NamedTuple


class Version(NamedTuple):
    """Major and minor only: no behaviour that cdclint models changed in a patch release."""

    major: int
    minor: int

    @classmethod
    def parse(cls, text: str) -> "Version":
        """Read `3.6`, `v2.7.1.Final` or `24.8.4.13-alpine`; raise ValueError for anything else."""
        match = re.fullmatch(r"[vV]?([0-9]{1,4})\.([0-9]{1,4})(?:[.-][\w.-]+)?", text.strip())
        if not match:
            raise ValueError(f"{text!r} is not a version such as 3.6 or 25.8")
        return cls(int(match[1]), int(match[2]))

    def __str__(self) -> str:
        return f"{self.major}.{self.minor}"
