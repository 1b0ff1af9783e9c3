"""A workspace's files with some connectors edited."""

from collections import Counter
from collections.abc import Mapping, Sequence

from cdclint.connect.edits import apply_edits, lists_in
from cdclint.connect.patterns import split_list
from cdclint.model.config import ListEdit
from cdclint.model.files import Files, SourceFile
from cdclint.model.record import record
from cdclint.project.text import source_file


@record
class EditedFiles:
    files: Files
    texts: Mapping[str, str]
    """The files that may be edited, as they would be saved: with their own BOM and line ends."""

    def edited(self, edits: Sequence[ListEdit]) -> "EditedFiles":
        texts = dict(self.texts)
        for path, text in self.texts.items():
            if own := [edit for edit in edits if edit.option.file == path and not edit.origin]:
                texts[path] = apply_edits(path, text, own)
        return EditedFiles(self.files, texts)

    def unmade(self, edits: Sequence[ListEdit]) -> list[ListEdit]:
        """Those that `edited` leaves out."""
        paths = {edit.option.file for edit in edits if not edit.origin}
        before, after = self._entries(paths), self.edited(edits)._entries(paths)

        def is_made(edit: ListEdit) -> bool:
            own = edit.option.file, edit.position, edit.written_key
            if edit.replaces is None:
                return (*own, *split_list(edit.entry)) in after
            return before[(*own, edit.replaces)] > after[(*own, edit.replaces)]

        return [edit for edit in edits if not is_made(edit)]

    def _entries(self, paths: set[str]) -> Counter[tuple[str | int, ...]]:
        return Counter(
            (path, position, key, entry)
            for path in paths
            for position, lists in enumerate(lists_in(path, self.read(path).text))
            for key, entries in lists.items()
            for entry in entries
        )

    def is_file(self, path: str) -> bool:
        return self.files.is_file(path)

    def is_folder(self, path: str) -> bool:
        return self.files.is_folder(path)

    def walk(self, folder: str) -> list[str]:
        return self.files.walk(folder)

    def read(self, path: str) -> SourceFile:
        if path in self.texts:
            return source_file(path, self.texts[path])
        return self.files.read(path)
