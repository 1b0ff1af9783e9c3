"""Tells which options of a config, and which parts of a value, are secret."""

import re
from collections.abc import Mapping

REMOVED = "removed"
REMOVED_NUMBER = "7070"
"""What a bundle has for a word, and for a number, is one of these and a count."""
STAND_IN = re.compile(rf"\b(?:{REMOVED}|{REMOVED_NUMBER})\d+\b", re.IGNORECASE)

SECRET_NAME = re.compile(
    r"pass|pwd|secret|token|credential|jaas|private|auth|user.?info|connection.?string|license"
    r"|cert|signature|keyfile|keytab|webhook|header|(?<![a-z])(sas|dsn|salt|pem)(?![a-z])"
    r"|(api|access|account|shared|ssl|store|encryption|client|sse|kms).?key|key(s|.?id|.?json)?$",
    re.IGNORECASE,
)
_PUBLIC_NAME = re.compile(
    r"iceberg\.table\..*|.*\.(type|class|mode|list|selector|converter|drop\.fields\.header\.name)"
    r"|.*(\.event|\.format|\.from)\.key|.*\.add\.headers(\.prefix)?|.*column\.mask\..*"
    r"|.*\.routingKey"
)
_ALIAS = re.compile(r"((?:^|\.)(?:transforms|predicates)\.)[^.]+")
SALT = re.compile(r"[._]with[._]salt[._](.+)", re.IGNORECASE)
_INLINE_SECRET = re.compile(
    r"(://[^/@:\s]*+:)\S{0,300}(?=@)"
    r"|(jdbc:oracle:\w++:[^/@\s]{1,300}+/)\S{0,300}(?=@)"
    r"|([?&](?:\w{0,20}password|pwd|secret|token)=)[^&\s]*"
    r"|((?:password|passwd|pwd|secret|token|(?:api|access|account|private)_?key|sig)\s*+=\s*+)"
    r"""(?:"[^"]*"|'[^']*'|\{[^{}]*\}|[^&;\s]*)""",
    re.IGNORECASE,
)


def is_secret(key: str, value: str) -> bool:
    if value.strip().lower() in ("true", "false") or _PUBLIC_NAME.fullmatch(key):
        return False
    return SECRET_NAME.search(_ALIAS.sub(r"\1", key)) is not None


def without_inline_secrets(text: str) -> str:
    return _INLINE_SECRET.sub(lambda match: match[match.lastindex or 0] + REMOVED, text)


def secrets_of(options: Mapping[str, object]) -> set[str]:
    """The values of the secret options, and the passwords inside any value, such as a URL."""
    texts = {key: str(value).strip() for key, value in options.items() if value is not None}
    found = {text for key, text in texts.items() if is_secret(key, text)}
    for match in (each for text in texts.values() for each in _INLINE_SECRET.finditer(text)):
        found.add(match[0].removeprefix(match[match.lastindex or 0]).strip("\"'{}"))
    return found - {""}
