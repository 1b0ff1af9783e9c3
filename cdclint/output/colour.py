"""Colour on a terminal."""

from collections.abc import Callable
from enum import StrEnum


class Style(StrEnum):
    BOLD = "1"
    DIM = "2"
    RED = "1;31"
    GREEN = "32"
    YELLOW = "1;33"
    BLUE = "1;34"


Paint = Callable[[str, Style], str]
