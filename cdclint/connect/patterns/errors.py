"""The two ways in which a pattern can be of no use."""


class PatternError(Exception):
    """Its text is a clause that gives the reason: `a group is not closed`."""


class PatternRefused(PatternError):
    """Java would throw on this pattern or replacement."""


class PatternUntranslatable(PatternError):
    """Java may accept the pattern, but cdclint cannot be sure of its meaning."""
