"""Tries the edits that findings offer, and keeps those that expose nothing."""

from cdclint.adoption.fixes.edited_files import edited, unmade
from cdclint.adoption.fixes.exposure import Exposure, Sent, blame, exclusions
from cdclint.lint import lint
from cdclint.model.config import ListEdit
from cdclint.model.errors import InputError
from cdclint.model.finding import Finding
from cdclint.model.record import record, replace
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
    changes: dict[str, tuple[SavedText, SavedText]]
    """By path, each file that changes, before and after."""
    workspace: Workspace
    """As it is once they are written."""
    done: list[str]
    remarks: list[str]
    """What was left undone, and what is now sent although nothing reads it."""
    failed: bool
    """Whether the check fails as the files are now."""


def plan_fixes(workspace: Workspace) -> FixPlan:
    if not isinstance(tree := workspace.files, WorkingTree):
        raise InputError.at(str(workspace.bundle), "a bundle cannot be edited; fix the repository")
    report = lint(workspace)
    offers = _offered(report)
    # An entry that Debezium refuses leaves every name in doubt, though it sends none.
    refused = (
        edit for edit, (first, *_) in offers.items() if first.rule == connector_invalid.RULE.name
    )
    blanks = [replace(edit, entry=_MATCHES_NOTHING) for edit in refused]
    configs = {path for each in workspace.settings.pipelines for path in each.configs}
    exposure = Exposure(workspace.settings, edited(tree, configs, blanks))
    planner = _EditPlanner(tree, configs, exposure)
    while planner.take(offers):  # A table that one round adds may need its columns in the next.
        offers = _offered(lint(replace(workspace, files=planner.files)))
    states = {path: (tree.saved(path), planner.files.saved(path)) for path in sorted(configs)}
    changes = {path: (before, after) for path, (before, after) in states.items() if before != after}
    mended = replace(workspace, files=planner.files)
    keys = [
        f"{each.connector.location}: note: {each.topic} now carries {each} in each record's key,"
        " though nothing reads it; no list hides a key, but message.key.columns can name another"
        for each in planner.keys
    ]
    return FixPlan(changes, mended, planner.done, keys + planner.refusals, report.failed)


def _offered(report: Report) -> _Offers:
    offers: _Offers = {}
    for finding in report.findings:
        for edit in finding.edits:
            offers.setdefault(edit, []).append(finding)
    return offers


class _EditPlanner:
    def __init__(self, files: WorkingTree, configs: set[str], exposure: Exposure) -> None:
        self._configs, self._exposure = configs, exposure
        self._tried: set[tuple[str, int, str]] = set()
        self.files = files
        self.done: list[str] = []
        self.refusals: list[str] = []
        self.keys: list[Sent] = []
        """The unread columns that the keys of added tables carry."""

    def take(self, offers: _Offers) -> bool:
        """Make the safe corrections, or failing those the safe additions. False if none is."""
        self.refusals = []
        edits = [edit for edit in offers if _identity(edit) not in self._tried]
        for adds in (False, True):  # A correction may make an addition needless.
            group = [edit for edit in edits if (edit.replaces is None) == adds]
            group = [edit for edit in group if self._spares_reads(edit, offers[edit])]
            if self._make_safe(self._applicable(group)):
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
        missed = dict.fromkeys(unmade(self.files, self._configs, edits))
        for edit in missed:
            nowhere = "the list is not written out in a file that can be edited"
            self._refuse(edit, f"the list comes from {edit.origin}" if edit.origin else nowhere)
        return [edit for edit in edits if edit not in missed]

    def _make_safe(self, edits: list[ListEdit]) -> bool:
        """Make those that expose nothing but keys, with the exclusions that this takes."""
        while edits:
            files = edited(self.files, self._configs, edits)
            sent = self._exposure.added_by(files)
            if shields := list(exclusions([each for each in sent if not each.is_key])):
                files = edited(files, self._configs, shields)
                sent = self._exposure.added_by(files)
            if exposed := [each for each in sent if not each.is_key]:
                edits = self._blameless(edits, exposed)
                continue
            self.files, self.keys = files, sent
            self._tried.update(map(_identity, edits))
            self.done += (f"{edit.option}: done: {_describe(edit)}" for edit in edits)
            self.done += (
                f"{e.option}: done: {_describe(e)}, so that it stays out" for e in shields
            )
            return True
        return False

    def _blameless(self, edits: list[ListEdit], exposed: list[Sent]) -> list[ListEdit]:
        blamed = blame(edits, exposed)
        for edit, columns in blamed.items():
            why = columns[0].why
            names = listing(str(each) for each in columns if each.why == why)
            self._refuse(edit, f"it exposes {names}, which {why}")
        return [edit for edit in edits if edit not in blamed]

    def _refuse(self, edit: ListEdit, reason: str) -> None:
        self.refusals.append(f"{edit.option}: left for you: {_describe(edit)}; {reason}")


def _identity(edit: ListEdit) -> tuple[str, int, str]:
    """Without its line, which other edits move."""
    return edit.option.file, edit.position, _describe(edit)


def _describe(edit: ListEdit) -> str:
    if edit.replaces is None:
        return f"add {edit.entry} to {edit.written_key}"
    return f"change {edit.replaces} to {edit.entry} in {edit.written_key}"
