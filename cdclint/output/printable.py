"""Makes text from users' files safe to print."""

import json
import re

# Control codes, the marks that reorder or break a line, and bytes of undecodable file names.
_UNSAFE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n")


def as_json(document: object) -> str:
    return json.dumps(document, indent=2) + "\n"
