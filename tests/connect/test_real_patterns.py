"""Compares the translation of seeded random patterns with `java.util.regex`."""

import random

from cdclint.connect.patterns import JavaPattern, PatternList, PatternRefused, PatternUntranslatable
from cdclint.model.location import Location

HERE = Location("connector.json", 1)
_PIECES = r"""
    a b A B _ 1 - é É . . \. * + ? *? +? ?+ *+ {2} {1,2} {2,} {2,1} { } | ( ( ) ) (?: (?<n> (?= (?!
    (?<= (?<! (?> (?i) (?-i) (?iu) (?s) (?m) (?i: (?P<n> [ ] [^ && [a-z] [^a] [A-Z&&[^B]] a-b ^ $ \b
    \B \A \z \Z \w \W \d \s \Q \E \1 \k<n> \x61 \u0041 \0141 \p{Alpha} \p{Lower} \P{L} \pL \y \- \\
"""
PIECES = _PIECES.split()
LETTERS = "aabbAB_1.-éÉ"
REPLACEMENTS = ["x", "$0$0", "<$1>", "$12", "${n}", r"\$", "$", "$x"]


def cases(seed=0, count=4000):
    chosen = random.Random(seed)
    for _ in range(count):
        source = "".join(chosen.choices(PIECES, k=chosen.randint(1, 6)))
        texts = ["".join(chosen.choices(LETTERS, k=chosen.randint(1, 3))) for _ in range(8)]
        yield source, chosen.random() < 0.5, [*texts, source], chosen.choice(REPLACEMENTS)


def translated(source, ignore_case, texts, replacement):
    try:
        pattern = JavaPattern(source, HERE, ignore_case=ignore_case)
    except PatternRefused:
        return None
    results = [(pattern.matches(text), replaced(pattern, text, replacement)) for text in texts]
    if ignore_case:
        listed = PatternList([source], HERE)
        assert [listed.matches(text) for text in texts] == [each[0] for each in results], source
    return results


def replaced(pattern, text, replacement):
    try:
        return pattern.replace_first(text, replacement)
    except PatternRefused:
        return None


def misreadings(in_java, tried):
    """Those that differ, and the number that were declined."""
    found, declined = [], 0
    for case, real in zip(tried, in_java("match", tried), strict=True):
        try:
            if (ours := translated(*case)) != real:
                found.append((case, ours, real))
        except PatternUntranslatable:
            declined += 1
    return found, declined


def test_a_pattern_is_read_as_java_reads_it_or_declined(in_java):
    tried = list(cases())
    found, declined = misreadings(in_java, tried)
    assert found == []
    assert declined < len(tried) / 20
