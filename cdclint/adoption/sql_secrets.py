"""Removes passwords, keys and seed rows from SQL, and keeps every line where it is."""

import re
from functools import cache

from cdclint.sql.dialect import NEVER
from cdclint.sql.dialects import DIALECTS

_MASK = "***"
_PASSWORD = r"passw(?:or)?d|passphrase|pwd|secret"
_SECRET = (
    rf"(?:(?:{_PASSWORD})(?:_hash)?|token|credentials?|key_id|jaas[\w.]*+"
    r"|(?:secret|access|api|private|public|account|master|encryption|license)[_.-]?key\w*+)"
)
_IDENTIFIED = r"identified(?:\s+(?:with|via)\s+\w+)?\s+(?:by|as|using)"
_BEFORE_SECRET = re.compile(
    rf"(?:{_SECRET}['\"`]?\s*(?:=>|:?=|\()?|{_IDENTIFIED}|\bpassword\s+for\s[^=]*=)\s*[en]?\Z", re.I
)
_LOGIN = r"\bidentified\s+by\s+(?!values\b)|\bconn(?:ect)?[ \t]+[\w$#\"]+/"
"""What leads a password that Oracle takes without quotes."""
_BARE_PASSWORD = re.compile(r"(\bUSER\s+\S+\s+IDENTIFIED\s+BY\s+)[\w$#]+", re.IGNORECASE)
_LOOK_BACK = 120
_IN_TEXT = re.compile(
    r"(://[^\s:/@'\"]*+:)[^\s/'\"\\]+(?=@)"
    rf"|((?:{_SECRET}\\?['\"]?[ \t]*+(?:=>|[=:])|password[ \t]|{_IDENTIFIED})[ \t]*+"
    r"(?>\\?['\"]){1,2}+)[^'\"\\\n]+(?=\\?['\"])"
    rf"|((?:{_PASSWORD})(?:=|:[ \t]++)|[?&](?:token|sig|signature|key)=)[^\s'\"\\;&$*%]+",
    re.IGNORECASE,
)
# ClickHouse's engines and table functions that take credentials by position.
_REMOTE = (
    r"(?:Materialized)?(?:PostgreSQL|MySQL)|MongoDB|Redis|remote(?:Secure)?|[JO]DBC|gcs|oss"
    r"|(?:S3|Azure|DeltaLake|Iceberg|Hudi|DataLake)[a-z3]*+"
)
_SECRET_DEFAULT = re.compile(rf"(?:get|env|fetch)\(\s*['\"]\w*{_SECRET}['\"],\Z", re.IGNORECASE)
_CODE = re.compile(
    r"(?:#|(?<!:)//)[^\n]*+|/\*.*?\*/"
    r"|(?P<quote>'{3}|\"{3}|['\"])(?P<body>(?>\\.|(?!(?P=quote))[^\\])*+)(?P=quote)",
    re.DOTALL,
)


def scrub_text(text: str) -> str:
    """For text that is not itself SQL: a comment, a connection string, a dbt manifest."""
    return _IN_TEXT.sub(lambda match: match[match.lastindex or 0] + _MASK, text)


def scrub_sql(text: str, dialect: str) -> str:
    masked_until = ""

    def scrub(match: re.Match[str]) -> str:
        nonlocal masked_until
        token, kind = match[0], match.lastgroup
        if kind == "rows":
            masked_until = "" if token.endswith(";") else ";"
            return match["into"] + _strings(dialect).sub(_masked, match["values"])
        if kind == "login":
            return match["command"] + _MASK
        if kind == "remote":
            masked_until = ")"
        elif token in (";", masked_until):
            masked_until = ""
        elif kind == "copy":
            return match["head"] + "\n" * match["data"].count("\n")
        elif kind in ("string", "dollar"):
            start = match.start()
            if masked_until or _BEFORE_SECRET.search(text, max(start - _LOOK_BACK, 0), start):
                return _masked(match)
            if kind == "dollar":
                return match["tag"] + scrub_sql(match["body"], dialect) + match["tag"]
        if kind not in ("string", "comment"):
            return token
        return scrub_text(_BARE_PASSWORD.sub(rf"\1{_MASK}", token))

    return _tokens(dialect).sub(scrub, text)


def scrub_code(text: str, dialect: str) -> str:
    """For Python, Ruby or PHP, whose strings may be passwords or SQL that holds some."""

    def scrub(match: re.Match[str]) -> str:
        quote, start = match["quote"], match.start()
        if not quote:
            return scrub_text(match[0])
        before = text[max(start - _LOOK_BACK, 0) : start].rstrip()
        if _BEFORE_SECRET.search(before.removesuffix(":")) or _SECRET_DEFAULT.search(before):
            return quote + _MASK + "\n" * match[0].count("\n") + quote
        return quote + scrub_text(scrub_sql(match["body"], dialect)) + quote

    return _CODE.sub(scrub, text)


def _masked(string: re.Match[str]) -> str:
    return f"'{_MASK}" + "\n" * string[0].count("\n") + "'"


@cache
def _strings(dialect: str) -> re.Pattern[str]:
    return re.compile("|".join(DIALECTS[dialect].strings), re.DOTALL | re.IGNORECASE)


@cache
def _tokens(dialect: str) -> re.Pattern[str]:
    syntax, strings = DIALECTS[dialect], _strings(dialect).pattern
    alternatives = (
        rf"(?P<comment>(?:{syntax.line_comment}|(?<![^\n])\\)[^\n]*+|{syntax.block_comment}.*?\*/)",
        rf"(?P<string>{strings})",
        *syntax.quoted_names,
        rf"(?P<dollar>(?P<tag>{syntax.dollar_quote})(?P<body>.*?)(?P=tag))",
        r"(?P<copy>(?P<head>\bFROM\s++STDIN\b[^;]*+;)(?P<data>.*?\n)(?=\\\.))",
        # Plain rows are taken in one piece, since a seed may hold a million.
        r"(?P<rows>(?P<into>\b(?:INSERT|REPLACE)\s++(?:IGNORE\s++)?INTO\s(?:(?!SELECT\b)[^;'])*?"
        rf"\bVALUES\b)(?P<values>(?>[\d\s(),.]++|{strings}|\w|-(?!-))*+;?))",
        rf"(?P<remote>\b(?:{_REMOTE if syntax.positional_credentials else NEVER})\s*+\()",
        rf"(?P<login>(?P<command>{_LOGIN if syntax.plsql else NEVER})(?:\"[^\"]*\"|[^\s;@'\"]+))",
        "[;)]",
    )
    return re.compile("|".join(alternatives), re.DOTALL | re.IGNORECASE)
