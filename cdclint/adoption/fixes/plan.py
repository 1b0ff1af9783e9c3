"""Tries the edits that findings offer, and keeps those that expose nothing."""

from dataclasses import replace

from cdclint.adoption.fixes.edited_files import EditedFiles
from cdclint.adoption.fixes.exposure import Exposure, Sent, blame, exclusions
from cdclint.lint import lint
from cdclint.model.config import ListEdit
from cdclint.model.errors import InputError
from cdclint.model.finding import Finding
from cdclint.model.record import record
from cdclint.model.report import Report
from cdclint.model.settings import Workspace
from cdclint.model.wording import listing
from cdclint.project.text import SavedText
from cdclint.project.tree import WorkingTree
from cdclint.rules import connector_invalid, mask_ineffective

_MATCHES_NOTHING = "none"
_Offers = dict[ListEdit, list[Finding]]
"""Each edit, with the findings that it would mend."""


@record
class FixPlan:
    originals: dict[str, str]
    edited: dict[str, SavedText]
    """Of the files that change."""
    workspace: Workspace
    """As it is once they are written."""
    done: list[str]
    remarks: list[str]
    """What was left undone, and what is now sent although nothing reads it."""
    failed: bool
    """Whether the check fails as the files are now."""


@record
class _Trial:
    edits: list[ListEdit]
    shields: list[ListEdit]
    """The exclusions that keep out what `edits` would otherwise expose."""
    files: EditedFiles
    exposed: list[Sent]
    keys: list[Sent]
    """The unread columns that the keys of added tables carry."""


def plan_fixes(workspace: Workspace) -> FixPlan:
    if not isinstance(tree := workspace.files, WorkingTree):
        raise InputError.at(str(workspace.bundle), "a bundle cannot be edited; fix the repository")
    report = lint(workspace)
    offers = _offered(report)
    paths = {path for each in workspace.settings.pipelines for path in each.configs}
    originals = {
        path: tree.saved(path).text for path in sorted(paths) if (tree.root / path).is_file()
    }
    files = EditedFiles(workspace.files, originals)
    # An entry that Debezium refuses leaves every name in doubt, though it sends none.
    refused = (
        edit for edit, (first, *_) in offers.items() if first.rule == connector_invalid.RULE.name
    )
    blanks = [replace(edit, entry=_MATCHES_NOTHING) for edit in refused]
    planner = _EditPlanner(files, Exposure(workspace.settings, files.edited(blanks)))
    while planner.take(offers):  # A table that one round adds may need its columns in the next.
        offers = _offered(lint(replace(workspace, files=planner.files)))
    edited = {
        path: replace(tree.saved(path), text=text)
        for path, text in planner.files.texts.items()
        if text != originals[path]
    }
    mended = replace(workspace, files=planner.files)
    keys = [
        f"{each.connector.location}: note: {each.topic} now carries {each} in each record's key,"
        " though nothing reads it; no list hides a key, but message.key.columns can name another"
        for each in planner.keys
    ]
    return FixPlan(originals, edited, mended, planner.done, keys + planner.refusals, report.failed)


def _offered(report: Report) -> _Offers:
    offers: _Offers = {}
    for finding in report.findings:
        for edit in finding.edits:
            offers.setdefault(edit, []).append(finding)
    return offers


class _EditPlanner:
    def __init__(self, files: EditedFiles, exposure: Exposure) -> None:
        self._exposure = exposure
        self._tried: set[tuple[str, int, str]] = set()
        self.files = files
        self.done: list[str] = []
        self.refusals: list[str] = []
        self.keys: list[Sent] = []

    def take(self, offers: _Offers) -> bool:
        """Make the safe corrections, or failing those the safe additions. False if none is."""
        self.refusals = []
        edits = [edit for edit in offers if _identity(edit) not in self._tried]
        for adds in (False, True):  # A correction may make an addition needless.
            group = [edit for edit in edits if (edit.replaces is None) == adds]
            group = [edit for edit in group if self._spares_reads(edit, offers[edit])]
            if safe := self._safe(self._applicable(group)):
                self.files = safe.files
                self._tried.update(map(_identity, safe.edits))
                self.done += (f"{edit.option}: done: {_describe(edit)}" for edit in safe.edits)
                self.done += (
                    f"{edit.option}: done: {_describe(edit)}, so that it stays out"
                    for edit in safe.shields
                )
                self.keys = safe.keys
                return True
        return False

    def _spares_reads(self, edit: ListEdit, findings: list[Finding]) -> bool:
        """An exclusion that starts to work must not empty a sink's column."""
        rule = mask_ineffective.RULE.name
        hidden = [(each.table, each.column) for each in findings if each.rule == rule]
        if read := [".".join(name) for name in hidden if name in self._exposure.read]:
            self._refuse(edit, f"a sink reads {listing(read)}")
        return not read

    def _applicable(self, edits: list[ListEdit]) -> list[ListEdit]:
        missed = dict.fromkeys(self.files.unmade(edits))
        for edit in missed:
            nowhere = "the list is not written out in a file that can be edited"
            self._refuse(edit, f"the list comes from {edit.origin}" if edit.origin else nowhere)
        return [edit for edit in edits if edit not in missed]

    def _safe(self, edits: list[ListEdit]) -> _Trial | None:
        while edits:
            trial = self._trial(edits)
            if not trial.exposed:
                return trial
            blamed = blame(edits, trial.exposed)
            for edit, columns in blamed.items():
                why = columns[0].why
                names = listing(str(each) for each in columns if each.why == why)
                self._refuse(edit, f"it exposes {names}, which {why}")
            edits = [edit for edit in edits if edit not in blamed]
        return None

    def _trial(self, edits: list[ListEdit]) -> _Trial:
        files = self.files.edited(edits)
        exposed = self._exposure.added_by(files)
        if shields := list(exclusions([each for each in exposed if not each.is_key])):
            files = files.edited(shields)
            exposed = self._exposure.added_by(files)
        keys = [each for each in exposed if each.is_key]
        return _Trial(edits, shields, files, [e for e in exposed if not e.is_key], keys)

    def _refuse(self, edit: ListEdit, reason: str) -> None:
        self.refusals.append(f"{edit.option}: left for you: {_describe(edit)}; {reason}")


def _identity(edit: ListEdit) -> tuple[str, int, str]:
    """Without its line, which other edits move."""
    return edit.option.file, edit.position, _describe(edit)


def _describe(edit: ListEdit) -> str:
    if edit.replaces is None:
        return f"add {edit.entry} to {edit.written_key}"
    return f"change {edit.replaces} to {edit.entry} in {edit.written_key}"
