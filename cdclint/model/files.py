"""How the stages see files, whether they lie in a folder, a git commit or a bundle."""

from typing import Protocol

from cdclint.model.record import record

STANDARD_INPUT = "-"


@record
class SourceFile:
    """Decoded text with no BOM and `\\n` line ends, under the path that findings show."""

    path: str
    text: str


class Files(Protocol):
    """Paths use `/`. Every failure is an `InputError` that names the path."""

    def is_file(self, path: str) -> bool: ...

    def is_folder(self, path: str) -> bool: ...

    def walk(self, folder: str) -> list[str]:
        """Every file below `folder`, sorted, as paths relative to it."""

    def read(self, path: str) -> SourceFile: ...
