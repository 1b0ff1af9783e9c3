"""Keeps the part of one file that a forward migration runs, on the lines where it stands."""

import re

from cdclint.model.files import SourceFile
from cdclint.model.record import record
from cdclint.sources.layouts.plan import blank


@record
class _Markers:
    """The lines that open a runner's sections. With no `up`, a file starts in its forward part."""

    up: str | None
    down: str
    skips_preamble: bool = False
    needs_up: bool = False
    """A file without an up marker runs whole."""
    rewrites: tuple[tuple[str, str], ...] = ()


_MARKERS = {
    "goose": _Markers(r"--[ \t]*\+goose[ \t]+up\b", r"--[ \t]*\+goose[ \t]+down\b"),
    "sql-migrate": _Markers(
        r"--[ \t]*\+migrate[ \t]+up\b", r"--[ \t]*\+migrate[ \t]+down\b", skips_preamble=True
    ),
    "dbmate": _Markers(r"--[ \t]*migrate:[ \t]*up\b", r"--[ \t]*migrate:[ \t]*down\b"),
    "tern": _Markers(
        None,
        r"---- create above / drop below ----",
        rewrites=((r"\{\{ *\.(\w+) *\}\}", r"${\1}"),),
    ),
    "MyBatis Migrations": _Markers(
        None, r"(?:--|//)[ \t]*//[ \t]*@UNDO", rewrites=((r"(?m)^([ \t]*)//", r"\1--"),)
    ),
    "Play": _Markers(
        r"(?:#|--).*(?-i:!Ups)",
        r"(?:#|--).*(?-i:!Downs)",
        skips_preamble=True,
        rewrites=((";;", ";"), (r"(?m)^([ \t]*)#(?![>#-]\S)", r"\1--")),
    ),
    "Atlas": _Markers(
        r"-- migration\.sql --", r"-- \S+\.sql --", skips_preamble=True, needs_up=True
    ),
    "node-pg-migrate": _Markers(
        r"--[ \t-]*up[ \t]+migration",
        r"--[ \t-]*down[ \t]+migration",
        skips_preamble=True,
        needs_up=True,
    ),
    # `-- Up`, `-- 1 up` and `-- ==== UP ====`, as many small runners have them.
    "The runner": _Markers(
        r"--[ \t=-]*+[0-9 ]*+up[ \t=-]*+$", r"--[ \t=-]*+[0-9 ]*+down[ \t=-]*+$", needs_up=True
    ),
}
_FLAGS = re.IGNORECASE | re.MULTILINE
_SIGNS = (
    each.up if each.needs_up else "|".join(filter(None, (each.up, each.down)))
    for each in _MARKERS.values()
)
_SIGN = re.compile(rf"\n[ \t]*+(?=[-#/])(?:{'|'.join(f'({sign})' for sign in _SIGNS)})", _FLAGS)
# These comments end a statement that may have no semicolon: Drizzle's, goose's, sql-migrate's,
# Migratus's, Ragtime's and Bun's.
_BREAK = re.compile(
    r"--(?:> statement-breakpoint|[ \t]*\+(?i:goose|migrate)[ \t]+StatementEnd| ?;;|bun:split)"
)
_ATLAS_DELIMITER = re.compile(r"\A-- atlas:delimiter +(.+)")
# tern's and graphile-migrate's ways to run another file.
_INCLUDE = re.compile(r"(?m)^[ \t]*+(?:\{\{-? *(?:template|install_snapshot)\b|--![ \t]*include\b)")
_FORMATTED = re.compile(r"\s*--[ \t]*liquibase[ \t]*formatted", re.IGNORECASE)


def is_formatted(file: SourceFile) -> bool:
    """Whether its sections are Liquibase's changesets."""
    return bool(_FORMATTED.match(file.text))


def section_runner(text: str) -> str | None:
    """The runner whose up and down comments the text has. A comment in prose counts last."""
    found = [sign.lastindex for sign in _SIGN.finditer(f"\n{text}") if sign.lastindex]
    return list(_MARKERS)[min(found) - 1] if found else None


def forward_part(file: SourceFile) -> str:
    text = file.text
    if not ("--" in text or "#" in text or "//" in text or "{{" in text):
        return text
    if runner := section_runner(text):
        text = _up_sections(text, _MARKERS[runner])
    if found := _ATLAS_DELIMITER.match(text):
        delimiter, rest = found[1].strip().replace("\\n", "\n"), text[found.end() + 1 :]
        if delimiter and rest:
            text = f"{found[0]}\n" + rest.replace(delimiter, f";{blank(delimiter)}")
    if "{{" in text or "--!" in text:
        text = _INCLUDE.sub(r"\\i ", text)
    return at_breakpoints(SourceFile(file.path, text))


def at_breakpoints(file: SourceFile) -> str:
    return _BREAK.sub(lambda comment: f";{comment[0]}", file.text)


def _up_sections(text: str, markers: _Markers) -> str:
    pattern = rf"\n[ \t]*+(?:({markers.up or '(?!)'})|{markers.down})"
    parts, start, forward = [], 0, not markers.skips_preamble
    for marker in re.finditer(pattern, f"\n{text}", _FLAGS):
        part = text[start : marker.start()]
        parts.append(part if forward else blank(part))
        start, forward = marker.start(), marker[1] is not None
    text = "".join((*parts, text[start:] if forward else blank(text[start:])))
    for old, new in markers.rewrites:
        text = re.sub(old, new, text)
    return text
