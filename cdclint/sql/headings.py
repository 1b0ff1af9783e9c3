"""What the first words of a statement were meant to say, when they cannot be read as they are."""

from collections.abc import Sequence

from cdclint.sql.cursor import Cursor

_KEYWORDS = ("TABLE", "VIEW", "MATERIALIZED", "REPLACE", "ENGINE", "SETTINGS")
_LONGEST_HEADING = 6
_LIKENESS = 0.75  # Two letters swapped in a word of four.


def refuse_misspelling(cursor: Cursor) -> None:
    """Call it before passing over an unknown word, which may be a keyword with a typo."""
    meant = _resembled(cursor.peek(), _KEYWORDS)
    if meant and meant != cursor.peek():
        raise cursor.unexpected(meant)


def seek_subject(cursor: Cursor, kinds: Sequence[str]) -> bool:
    """Moves to the name that follows one of the `kinds`, such as TABLE, however that is spelt."""
    for ahead in range(_LONGEST_HEADING):
        if _resembled(cursor.peek(ahead), kinds):
            cursor.position += ahead + 1
            while cursor.accept_any("IF", "NOT", "EXISTS", "ONLY"):
                pass
            return True
    return False


def _resembled(word: str, keywords: Sequence[str]) -> str:
    from difflib import get_close_matches

    return next(iter(get_close_matches(word[:20], keywords, 1, _LIKENESS)), "")
