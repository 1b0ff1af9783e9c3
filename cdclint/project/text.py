"""Turns a file's bytes into text, within one size limit."""

from cdclint.model.errors import InputError
from cdclint.model.files import SourceFile

SIZE_LIMIT = 128 * 2**20
_NOT_TEXT = "this is not UTF-8 text; if it is UTF-16 or in another encoding, save it as UTF-8"


def check_size(path: str, size: int) -> None:
    if size > SIZE_LIMIT:
        raise InputError.at(path, f"this is larger than the limit of {SIZE_LIMIT >> 20} MB a file")


def decode(path: str, raw: bytes) -> SourceFile:
    try:
        text = raw.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError.at(f"{path}:{line}", _NOT_TEXT) from None
    if "\0" in text:
        raise InputError.at(path, _NOT_TEXT)
    return SourceFile(path, text.replace("\r\n", "\n").replace("\r", "\n"))
