"""Tries the edits that findings offer, and keeps those that expose nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cdclint.adoption.baseline import lint_past_baseline
from cdclint.adoption.fixes.draft import Draft
from cdclint.adoption.fixes.exposure import Exposure, Sent, blame, exclusions
from cdclint.model.config import ListEdit
from cdclint.model.errors import InputError
from cdclint.model.settings import Workspace
from cdclint.project.tree import WorkingTree
from cdclint.rules.wording import listing


@dataclass(frozen=True, slots=True)
class Plan:
    originals: dict[str, str]
    texts: dict[str, str]
    """Of the files that change."""
    workspace: Workspace
    """As it is once they are written."""
    done: list[str]
    refusals: list[str]


def plan_fixes(workspace: Workspace, root: Path) -> Plan:
    if workspace.bundle:
        raise InputError.at(workspace.bundle, "a bundle cannot be edited; fix the repository")
    edits = _offered(workspace)
    paths = {path for each in workspace.settings.pipelines for path in each.configs}
    tree = WorkingTree(root)
    originals = {
        path: tree.read_bytes(path).decode() for path in sorted(paths) if (root / path).is_file()
    }
    planner = _Planner(workspace, Draft(workspace.files, originals))
    while planner.take(edits):  # A table that one round adds may need its columns in the next.
        edits = _offered(replace(workspace, files=planner.draft))
    texts = {path: text for path, text in planner.draft.texts.items() if text != originals[path]}
    mended = replace(workspace, files=planner.draft)
    return Plan(originals, texts, mended, planner.done, planner.refusals)


def _offered(workspace: Workspace) -> list[ListEdit]:
    """Corrections come first, since one may make an addition needless."""
    findings = lint_past_baseline(workspace).findings
    edits = dict.fromkeys(edit for finding in findings for edit in finding.edits)
    return sorted(edits, key=lambda edit: edit.replaces is None)


class _Planner:
    def __init__(self, workspace: Workspace, draft: Draft) -> None:
        self._exposure = Exposure(workspace.settings, draft)
        self._tried: set[tuple[str, str]] = set()
        self.draft = draft
        self.done: list[str] = []
        self.refusals: list[str] = []

    def take(self, edits: Sequence[ListEdit]) -> bool:
        """Make the safe corrections, or failing those the safe additions. False if none is."""
        self.refusals = []
        edits = [edit for edit in edits if _identity(edit) not in self._tried]
        corrections = [edit for edit in edits if edit.replaces is not None]
        for group in (corrections, edits[len(corrections) :]):
            if safe := self._safe([edit for edit in group if self._applies(edit)]):
                self.draft, shields, _ = self._trial(safe)
                self._tried.update(map(_identity, safe))
                self.done += (f"{edit.option}: done: {_describe(edit)}" for edit in safe)
                self.done += (
                    f"{edit.option}: done: {_describe(edit)}, as nothing reads it"
                    for edit in shields
                )
                return True
        return False

    def _applies(self, edit: ListEdit) -> bool:
        applies = self.draft.edited([edit]).texts != self.draft.texts
        if not applies:
            self._refuse(edit, "the list is not written out in a file that can be edited")
        return applies

    def _safe(self, edits: list[ListEdit]) -> list[ListEdit]:
        while edits and (exposed := self._trial(edits)[2]):
            blamed = blame(edits, exposed)
            for edit, columns in blamed.items():
                self._refuse(edit, f"it exposes {listing(map(str, columns))}, which nothing reads")
            edits = [edit for edit in edits if edit not in blamed]
        return edits

    def _trial(self, edits: list[ListEdit]) -> tuple[Draft, list[ListEdit], list[Sent]]:
        draft = self.draft.edited(edits)
        exposed = self._exposure.added_by(draft)
        if shields := list(exclusions(exposed)):
            draft = draft.edited(shields)
            exposed = self._exposure.added_by(draft)
        return draft, shields, exposed

    def _refuse(self, edit: ListEdit, reason: str) -> None:
        self.refusals.append(f"{edit.option}: left for you: {_describe(edit)}; {reason}")


def _identity(edit: ListEdit) -> tuple[str, str]:
    """Without its line, which other edits move."""
    return edit.option.file, _describe(edit)


def _describe(edit: ListEdit) -> str:
    if edit.replaces is None:
        return f"add {edit.entry} to {edit.written_key}"
    return f"change {edit.replaces} to {edit.entry} in {edit.written_key}"
