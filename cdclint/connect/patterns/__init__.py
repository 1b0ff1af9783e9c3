"""Java's regular expressions, as Debezium and Kafka Connect use them."""

from cdclint.connect.patterns.errors import PatternError, PatternRefused, PatternUntranslatable
from cdclint.connect.patterns.lists import PatternList, split_list
from cdclint.connect.patterns.pattern import JavaPattern

__all__ = [
    "JavaPattern",
    "PatternError",
    "PatternList",
    "PatternRefused",
    "PatternUntranslatable",
    "split_list",
]
