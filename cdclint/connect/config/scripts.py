"""Connectors whose JSON lies inside other text: a curl command, a here-document or a ConfigMap."""

import re

from cdclint.connect.config.json_syntax import parse_json_at
from cdclint.connect.config.nodes import Malformed, Syntax, Tree

_CLASS_KEY = re.compile(r"""["']connector\.class\\?["']""")
_START = re.compile(r'\{\s*+"(?:name|config|\w++(?>\.[\w-]++)++)"\s*+:')
_COMMENTED = re.compile(r"\s*+#(?!\{)")
"""A redacted file has `#{` where a command stood before the JSON."""
_UNCHANGED = re.compile(r"(?:'|<<-? ?['\"].*\n|: \|-?\s|#)\s*\Z")
"""What comes before JSON whose backslashes no shell takes away."""
_OPEN_QUOTE = re.compile(r"(?:[\s=]|-d)'\s*\Z")
_BRACE = re.compile(r"""\{(?>\s|\\n)*+\\?["']""")
_LINE = re.compile(r"[^\r\n]+")
_LEAD = 200
_MOST_OBJECTS = 1000


def holds_json(text: str) -> bool:
    """YAML may quote its keys too, but then no brace comes before them."""
    key = _CLASS_KEY.search(text)
    return key is not None and _BRACE.search(text, 0, key.end()) is not None


def parse_script(text: str) -> Tree:
    """All that lies around the connectors counts as a comment."""
    tree, position, read_to, line = Tree(Syntax.JSON, [], [], []), 0, 0, 1
    if len(_START.findall(text)) > _MOST_OBJECTS:
        raise Malformed(None, f"holds more than {_MOST_OBJECTS:,} JSON objects among other text")
    while opening := _START.search(text, position):
        start = opening.start()
        line += text.count("\n", position, start)
        lead = text[max(start - _LEAD, 0) : start]
        found, end = _object(text, start, line, lead)
        line, position = line + text.count("\n", start, end), end
        if found is not None:
            tree.documents.extend(found.documents)
            tree.scalars.extend(found.scalars)
            tree.comments.extend(each.span() for each in _LINE.finditer(text, read_to, start))
            read_to = end
    tree.comments.extend(each.span() for each in _LINE.finditer(text, read_to))
    for start, end in tree.comments:
        if _CLASS_KEY.search(text, start, end) and not _COMMENTED.match(text, start):
            raise Malformed(
                text.count("\n", 0, start) + 1,
                "this connector's JSON is put together as the script runs, or is not valid; move "
                "it to a file of its own, which `curl -d @FILE` can send",
            )
    return tree


def _object(text: str, start: int, line: int, lead: str) -> tuple[Tree | None, int]:
    """The connector that starts there, if it is sent as it is written, and where to read on."""
    found, end = parse_json_at(text, start, line)
    written = text[start:end]
    spliced = _OPEN_QUOTE.search(lead) and "'" in written
    rewritten = "$$" in written or ("\\" in written and not _UNCHANGED.search(lead))
    commented = _COMMENTED.match(lead.rpartition("\n")[2] + "{")
    wanted = _CLASS_KEY.search(written) and not (spliced or rewritten or commented)
    return found if wanted else None, end
