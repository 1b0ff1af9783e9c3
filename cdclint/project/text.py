"""Turns a file's bytes into text, within one size limit."""

import codecs
import math

from charset_normalizer import from_bytes

from cdclint.model.errors import InputError
from cdclint.model.files import SourceFile
from cdclint.model.record import record

SIZE_LIMIT = 128 * 2**20
# ASCII is UTF-8, and is named because the library then guesses at no language.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "cp1252", "latin_1"]
_NOT_TEXT = "this is binary data, or UTF-16 with no byte order mark; save it as UTF-8"


@record
class SavedText:
    """A file with its own BOM and line ends: `text.encode(encoding)` gives its bytes back."""

    text: str
    encoding: str


def source_file(path: str, saved: str) -> SourceFile:
    if "\0" in saved:
        raise InputError.at(path, _NOT_TEXT)
    text = saved.replace("\r\n", "\n").replace("\r", "\n") if "\r" in saved else saved
    return SourceFile(path, text.removeprefix("\ufeff"))


def check_size(path: str, size: int) -> None:
    if size > SIZE_LIMIT:
        raise InputError.at(path, f"this is larger than the limit of {SIZE_LIMIT >> 20} MB a file")


def as_saved(raw: bytes) -> SavedText:
    # SQL is not prose, so none is ruled out by its looks: of those that fit, the first wins.
    fitting = from_bytes(
        raw,
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        cp_isolation=_ENCODINGS,
        preemptive_behaviour=False,  # MySQL's CHARSET=latin1 is not about the file.
    )
    encoding = min([each.encoding for each in fitting], key=_ENCODINGS.index)
    if encoding == "ascii":
        encoding = "utf_8"
    elif encoding == "utf_16":
        encoding += "_be" if raw.startswith(codecs.BOM_UTF16_BE) else "_le"
    return SavedText(raw.decode(encoding), encoding)
