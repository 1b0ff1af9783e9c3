"""Names a statement by its first words, so that most need never be tokenized."""

import re

_GAP = r"(?>\s++|(?:--|#)[^\n]*+|/\*!\d*+|/\*.*?\*/|\*/)*+"
_MODIFIER = (
    r"(?:OR\s+REPLACE|UNIQUE|TEMP|TEMPORARY|GLOBAL|LOCAL|UNLOGGED|MATERIALIZED|RECURSIVE|FULLTEXT"
    r"|OR\s+ALTER|(?:NON)?CLUSTERED|COLUMNSTORE"
    r"|\w*EDITIONABLE|(?:NO\s*)?FORCE|BITMAP|PRIVATE|IMMUTABLE|BLOCKCHAIN|SHARDED|DUPLICATED"
    r"|SPATIAL|ONLINE|OFFLINE|IGNORE|ALGORITHM\s*=\s*\w+|SQL\s+SECURITY\s+\w+)\b"
    r"|DEFINER\s*=\s*[^\s@*]+(?:\s*@\s*[^\s*]+)?"
)
_COMMAND = re.compile(
    rf"(CREATE|ALTER|DROP|RENAME)\b{_GAP}(?>(?:{_MODIFIER}){_GAP})*+(\w*)|[\s(]*+(\\?\w*)",
    re.IGNORECASE | re.DOTALL,
)
_OTHER_VERBS = frozenset(
    """ABORT ANALYSE ANALYZE BEGIN CACHE CHECK CHECKPOINT CHECKSUM CLOSE CLUSTER COMMENT COMMIT
    COPY DEALLOCATE DECLARE DELETE DESC DESCRIBE DISCARD END EXPLAIN FETCH FLUSH GRANT INSERT
    LISTEN LOAD LOCK MERGE NOTIFY OPEN OPTIMIZE REASSIGN REFRESH REINDEX RELEASE REPAIR REPLACE
    RESET REVOKE ROLLBACK SAVEPOINT SECURITY SELECT SET SHOW START TABLE TRUNCATE UNLOCK UPDATE
    VACUUM VALUES WITH""".split()  # noqa: SIM905
)
_OTHER_OBJECTS = frozenset(
    """ACCESS AGGREGATE CAST COLLATION CONSTRAINT CONVERSION DATABASE DEFAULT EVENT EXTENSION
    FOREIGN FUNCTION GROUP INDEX INSTANCE LANGUAGE LARGE LOGFILE OPERATOR POLICY PREPARE PROCEDURAL
    PROCEDURE RESOURCE ROLE ROUTINE RULE SCHEMA SEQUENCE SERVER STATISTICS SUBSCRIPTION SYSTEM
    TABLESPACE TEXT TRANSFORM TRIGGER TRUSTED UNDO USER VIEW""".split()  # noqa: SIM905
)
ROW_CHANGES = ("INSERT", "UPDATE", "DELETE", "MERGE")
_TABLE_WORDS = re.compile(r"\b(?:TABLE|COLUMN|PUBLICATION)\b", re.IGNORECASE)


def command_of(text: str) -> str:
    """A statement's command, such as `CREATE TABLE` for `create unlogged table`."""
    match = _COMMAND.match(text)
    assert match is not None  # Every part of the last branch may be empty.
    return (f"{match[1]} {match[2]}" if match[1] else match[3]).upper()


def might_shape_tables(command: str, text: str) -> bool:
    """Whether a statement that has no reader could change a table's definition."""
    verb, _, noun = command.partition(" ")
    if noun:
        return noun not in _OTHER_OBJECTS
    return verb not in _OTHER_VERBS and verb[:1] != "\\" and bool(_TABLE_WORDS.search(text))
