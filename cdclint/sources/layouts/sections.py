"""Keeps the part of one file that a forward migration runs, on the lines where it stands."""

import re

from cdclint.model.files import SourceFile
from cdclint.sql.dialect import Dialect
from cdclint.sql.dialects import dialect_named

_SECTION = re.compile(
    r"\n[ \t]*(?:--[ \t]*(?:(?P<goose>\+goose[ \t]+)|(?P<sql_migrate>\+migrate[ \t]+)"
    r"|(?P<dbmate>migrate:[ \t]*))(?P<direction>up|down)\b"
    r"|---- create above / drop below ----|--[ \t]*//[ \t]*@UNDO\b)",
    re.IGNORECASE,
)
_RUNNERS = {"goose": "goose", "sql_migrate": "sql-migrate", "dbmate": "dbmate"}
# These comments end a statement that may have no semicolon.
_BREAK = re.compile(r"--(?:> statement-breakpoint|[ \t]*\+(?i:goose|migrate)[ \t]+StatementEnd)")
_LIQUIBASE = re.compile(r"--[ \t]*(?i:liquibase[ \t]+formatted[ \t]+sql)")
_CHANGESET = re.compile(r"^(?=[ \t]*--[ \t]*changeset\b)", re.IGNORECASE | re.MULTILINE)


def section_runner(text: str) -> str | None:
    """The runner whose up and down comments the text has."""
    marker = _SECTION.search(f"\n{text}")
    return next((name for group, name in _RUNNERS.items() if marker and marker[group]), None)


def forward_part(file: SourceFile, dialect: str | None) -> SourceFile:
    if "--" not in file.text:
        return file
    text = _BREAK.sub(r";\g<0>", _without_down_sections(file.text))
    if _LIQUIBASE.search(text):
        head, *changesets = _CHANGESET.split(text)
        text = ";".join(
            (head, *(_changeset(each, dialect_named(dialect or "")) for each in changesets))
        )
    return SourceFile(file.path, text)


def _blank(text: str) -> str:
    return "\n" * text.count("\n")


def _without_down_sections(text: str) -> str:
    parts, start, forward = [], 0, True
    for marker in _SECTION.finditer(f"\n{text}"):
        part = text[start : marker.start()]
        parts.append(part if forward else _blank(part))
        start, forward = marker.start(), (marker["direction"] or "").lower() == "up"
    return "".join((*parts, text[start:] if forward else _blank(text[start:])))


def _changeset(text: str, dialect: Dialect) -> str:
    header, newline, body = text.partition("\n")
    options = {
        key.lower(): value.strip("\"'") for key, value in re.findall(r"\s(\w+):(\S+)", header)
    }
    if options.get("ignore") == "true" or not _applies(options.get("dbms", "all"), dialect):
        return _blank(text)
    delimiter = options.get("enddelimiter", ";").replace("\\n", "").replace("\\", "")
    # In Postgres, $$ at the end of a line closes a function's body.
    if delimiter.strip(";") and (delimiter != "$$" or dialect.delimiter_command):
        ending = rf"(?<![*/]){re.escape(delimiter)}[ \t]*$"
        body = re.sub(rf"\b{ending}" if delimiter.isalpha() else ending, ";", body, flags=re.M)
    return header + newline + body


def _applies(databases: str, dialect: Dialect) -> bool:
    own = dialect.liquibase_names
    if not own:
        return True
    listed = set(databases.lower().split(","))
    wanted = {name for name in listed if not name.startswith("!")}
    refused = {name[1:] for name in listed - wanted}
    return not own <= refused and (not wanted or bool(wanted & {"all", *own}))
