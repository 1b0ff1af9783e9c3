"""What a bundle may do without: comments, the values of templates and options, and words.

Most is found in plain text, and so in every language and format alike. A wrong guess costs only
time, since each cut is tried before it is made.
"""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from cdclint.adoption.bundling.vocabulary import KEYWORD_VALUES, KEYWORDS, is_known_option
from cdclint.connect.config.syntax import parse
from cdclint.connect.config.writing import Splice
from cdclint.connect.secret_options import REMOVED, REMOVED_NUMBER, SECRET_NAME, is_secret
from cdclint.model.errors import InputError

# Punctuation binds a word as it does a password. An escape is no part of one.
_WORD = re.compile(r"\\(?:[nrt]|u[0-9a-fA-F]{4})|(\w++(?>[-@!#$%^&*+/?~]++\w++)*+)")
_PART = re.compile(r"[^\W_]+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")
_TOO_SHORT = re.compile(r"\d{1,3}|\w")
_DECLARED = re.compile(
    r"\b(?:class|column|constraint|def|exists|function|index|procedure|table|trigger|type|view)"
    r"""\s++["`\[]?(\w++)|\b(\w++)\("""
)
# In SQL that lies in a string, a comment ends at an escaped line end or with the string.
_COMMENT = re.compile(
    r"""(?:(?<!\S)|(?<=[;"]|(?<=\\)n))(?:--++|//|#(?![>{-])|<!--)"""
    r"""((?>(?!\\n|"\s*[,}\]]|-->).)++)|(?<!\S)/\*(?![!+])((?>(?!\*/)[\s\S])++)"""
)
_DIRECTIVE = re.compile(
    r"(?i)\W*(?:cdclint:|goose|migrate\b|atlas:|liquibase|changeset|property|precondition|depends"
    r"|statement-breakpoint|(?:up|down)s?(?: migration)?\W*$)"
)
_VALUE = re.compile(
    r"""(['"]|\$\$)([^\s'"]{1,200}?)\\?\1(?![ \t]*+[:=])"""
    r"""|(?:(?:(?<=[\w"']):|=)[ \t]*+(?!:)|^(?:\\set|:setvar) \w++ ++)"""
    r"""([^\s'"(),;]{1,200}+)(?=[ \t]*+(?:$|#)|, *+\w++:)""",
    re.MULTILINE,
)
"""What stands alone between quotes or is assigned, as a password is."""
_NO_SECRET = re.compile(rf"(?i)(?:{REMOVED}|true|false|null|\d{{1,3}})$|\$\{{|\{{\{{|var\.|local\.")
_OPTION = re.compile(
    r"""(?<![\w.-])([\w.-]++)["']?[ \t]*+[:=][ \t]*+(?:"((?>\\.|[^"\n])++)"|'([^'\n]++)'"""
    r"|([A-Za-z]\S{0,200}+)(?=[ \t]*+(?:$|#)))",
    re.MULTILINE,
)
_FILLED_IN = re.compile(r"\$\{|\{\{")
_NAME_REACH = 80
"""How far before a value its name may stand, as a Terraform variable's does before its default."""


class TextId(NamedTuple):
    holder: int
    """Its place among a bundle's files, its base's files, and each pipeline's variables."""
    name: str
    """A path, or a variable's name."""


Cut = list[tuple[TextId, Splice]]
"""Splices that are all made or all left, so that equal words stay equal."""


def comments(texts: Mapping[TextId, str]) -> list[Cut]:
    cuts: dict[str, Cut] = defaultdict(list)
    for at, text in texts.items():
        for match in _COMMENT.finditer(text):
            if _PART.search(said := match[1] or match[2]) and not _DIRECTIVE.match(said):
                span = match.span(match.lastindex or 0)
                cuts[said].append((at, Splice(*span, "\n" * said.count("\n"))))
    return list(cuts.values())


def template_values(templates: Mapping[TextId, str], held: set[str]) -> list[Cut]:
    """Each comment, and each whole value that follows a secret's name or that no option holds."""
    cuts: list[Cut] = []
    for at, text in templates.items():
        with suppress(InputError):  # The base may have one that is broken.
            tree = parse(at.name.replace(".tfvars", ".tf"), text)
            spans = [(start, end, "") for start, end in tree.comments]
            for start, end in ((each.start, each.end) for each in tree.scalars):
                before, value = text[max(start - _NAME_REACH, 0) : start], text[start:end].lower()
                is_used = _FILLED_IN.search(value) or held.issuperset(_PART.findall(value))
                if value and (SECRET_NAME.search(before.rstrip("\"':= ")) or not is_used):
                    spans.append((start, end, f'"{REMOVED}0"'))
            for start, end, new in spans:
                cuts.append([(at, Splice(start, end, new + "\n" * text.count("\n", start, end)))])
    return cuts


def option_values(configs: Mapping[TextId, str]) -> list[Cut]:
    """Those of secret and of unknown options, even if they are spelt like a name or a keyword."""
    cuts: dict[str, Cut] = defaultdict(list)
    for at, text in configs.items():
        for match in _OPTION.finditer(text):
            key, group = match[1], match.lastindex or 0
            is_unknown = "." in key and not is_known_option(key)
            is_plain = not _NO_SECRET.match(match[group])
            if is_plain and (is_unknown or is_secret(key, match[group])):
                cuts[key].append((at, Splice(*match.span(group), f"{REMOVED}0")))
    return list(cuts.values())


def words_of(facts: Iterable[object]) -> set[str]:
    text = " ".join({each for each in facts if isinstance(each, str)}).lower()
    return {
        *re.findall(r"\w+", text),
        *_PART.findall(text),
        *KEYWORD_VALUES,
        REMOVED,
        f"{REMOVED}0",
    }


def words(
    texts: Mapping[TextId, str], held: Mapping[TextId, set[str]]
) -> tuple[list[Cut], list[Cut]]:
    """A cut for each word that no record holds, and those of them that are unlike a name."""
    # A long history needs many names that it has since dropped, and a program its calls.
    declared = {"".join(each) for t in texts.values() for each in _DECLARED.findall(t.lower())}
    numbers: dict[str, int] = {}
    cuts: dict[tuple[str, bool], Cut] = defaultdict(list)
    names = set()
    for at, text in texts.items():
        for match, is_value in _unheld_words(text, held[at]):
            word = match[0].lower()
            stand_in = _stand_in(match[0], numbers.setdefault(word, len(numbers) + 1))
            cuts[word, is_value].append((at, Splice(*match.span(), stand_in)))
            if word not in KEYWORDS and (word in declared or _is_compound(match[0], held[at])):
                names.add(word)
    rarest_first = sorted(cuts, key=lambda key: len(cuts[key]))
    return [*cuts.values()], [cuts[key] for key in rarest_first if key[0] not in names]


def _unheld_words(text: str, held: Container[str]) -> Iterator[tuple[re.Match[str], bool]]:
    """Each with whether it is part of a value, where even a keyword may be a password."""
    values = (each.span(2 if each[1] else 3) for each in _VALUE.finditer(text))
    in_values = {word.start() for span in values for word in _WORD.finditer(text, *span)}
    for match in _WORD.finditer(text):
        word, is_value = (match[1] or "").lower(), match.start() in in_values
        is_syntax = word in KEYWORDS and not is_value
        if not (is_syntax or _are_held(re.findall(r"\w+", word), held)):
            yield match, is_value


def _are_held(parts: Iterable[str], held: Container[str]) -> bool:
    return all(part in held or _TOO_SHORT.fullmatch(part) for part in parts)


def _is_compound(word: str, held: Container[str]) -> bool:
    """Like `orders_pkey` or `AddField`."""
    parts = _PART.findall(_HUMP.sub(" ", word).lower())
    return _are_held((part for part in parts if part not in KEYWORDS), held)


def _stand_in(word: str, number: int) -> str:
    new = f"{REMOVED_NUMBER if word.isdigit() else REMOVED}{number}"
    return new.upper() if word.isupper() else new.title() if word[0].isupper() else new
