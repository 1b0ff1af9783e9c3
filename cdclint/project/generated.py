"""JSON files that cdclint writes and reads back, each marked with its kind and format version."""

import json
from collections.abc import Mapping

from cdclint.model.errors import InputError
from cdclint.model.files import SourceFile
from cdclint.model.record import record


@record
class GeneratedFormat:
    kind: str
    version: int
    """The one that is written. Every earlier one is read too."""
    command: str
    """What writes it."""

    def render(self, content: Mapping[str, object]) -> str:
        document = {"cdclint": self.kind, "version": self.version, **content}
        return json.dumps(document, indent=2) + "\n"

    def parse(self, file: SourceFile) -> dict[str, object]:
        try:
            document = json.loads(file.text)
        except (ValueError, RecursionError):
            raise self.damaged(file) from None
        if not isinstance(document, dict) or document.get("cdclint") != self.kind:
            raise self.damaged(file)
        if document.get("version") not in range(1, self.version + 1):
            raise InputError.at(
                file.path,
                f"this {self.kind} is not in format version {self.version} or an earlier one;"
                f" upgrade cdclint, or write it again with `{self.command}`",
            )
        return document

    def marks(self, text: str) -> bool:
        """Whether the text was written as this kind, even if a merge has since broken it."""
        return f'"cdclint": "{self.kind}"' in text

    def damaged(self, file: SourceFile) -> InputError:
        cause = f"this is not a whole cdclint {self.kind}; write it with `{self.command}`"
        return InputError.at(file.path, cause)
