"""Turns a report into a verdict for each asset, worded for Dagster's pages."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import dagster as dg

from cdclint import Finding, Report, Severity
from cdclint_dagster.markdown import as_code, code_in
from cdclint_dagster.matching import WarehouseTables, reach
from cdclint_dagster.options import CdcLintOptions
from cdclint_dagster.questions import CONTRACT, Question
from cdclint_dagster.snapshot import NoReport

PIPELINE_KEY = dg.AssetKey(["cdc", "pipeline"])
"""The node whose check holds the findings that concern no asset."""

_NOT_CHECKED = "not-checked"
_MOST_SHOWN = 10
_Metadata = dict[str, int | str | dg.MarkdownMetadataValue]


@dataclass(frozen=True, slots=True)
class _Entry:
    finding: Finding
    fails: bool
    holds: bool
    """Whether a failure holds its assets back."""
    assets: Sequence[dg.AssetKey]

    @property
    def prominent(self) -> bool:
        notable = self.finding.severity is not Severity.INFO or self.finding.rule == _NOT_CHECKED
        return self.fails or notable

    @property
    def blind(self) -> bool:
        finding = self.finding
        return finding.rule == _NOT_CHECKED and not (finding.table or finding.impacts)

    def __str__(self) -> str:
        finding = self.finding
        lines = [f"{finding.severity} {finding.rule} {finding.location}", finding.message]
        if finding.fix:
            lines.append(f"fix: {finding.fix}")
        if self.assets:
            effect = "holds back" if self.fails and self.holds else "affects"
            lines.append(f"{effect}: {listed(self.assets)}")
        return "\n".join(lines).replace("\n", "\n  ")


@dataclass(frozen=True, slots=True)
class Verdict:
    question: Question
    key: dg.AssetKey
    broken: bool
    warned: bool
    headline: str
    details: Sequence[str]
    """Plain text, a finding each."""
    remarks: Sequence[str] = ()
    metadata: _Metadata | None = None

    @classmethod
    def recorded(cls, question: Question, evaluation: dg.AssetCheckEvaluation) -> "Verdict":
        """What a gate needs of a verdict that another step or run reached."""
        broken = not evaluation.passed and evaluation.severity is dg.AssetCheckSeverity.ERROR
        findings = code_in(evaluation.description or "")
        details = [findings] if findings else []
        return cls(question, evaluation.asset_key, broken, False, question.broken, details)

    def log(self, context: dg.AssetExecutionContext | dg.OpExecutionContext) -> None:
        # A yielded result would fail the step that all the checks share.
        context.log_event(self.evaluation())  # type: ignore[arg-type]

    def evaluation(self) -> dg.AssetCheckEvaluation:
        amber = self.warned and not self.broken
        parts = [f"**{self.headline}**", as_code(self.details), *self.remarks]
        return dg.AssetCheckEvaluation(
            asset_key=self.key,
            check_name=self.question.check,
            passed=not (self.broken or self.warned),
            severity=dg.AssetCheckSeverity.WARN if amber else dg.AssetCheckSeverity.ERROR,
            description="\n\n".join(part for part in parts if part),
            metadata=self.metadata,
            blocking=is_blocking(self.question, self.key),
        )


def is_blocking(question: Question, key: dg.AssetKey) -> bool:
    """Whether the asset's children wait for the check. Ordinary runs do not compare rows."""
    return key != PIPELINE_KEY and question.in_every_run


class Verdicts:
    def __init__(
        self,
        question: Question,
        outcome: Report | NoReport,
        gated: Mapping[dg.AssetKey, Collection[str]],
        options: CdcLintOptions,
    ) -> None:
        self._question, self._outcome, self._options = question, outcome, options
        self._tables = WarehouseTables(outcome.tables if isinstance(outcome, Report) else ())
        if question is not CONTRACT:  # A server gives each table its database, unlike some DDL.
            gated = {key: self._tables.as_served(names) for key, names in gated.items()}
        self._gated = gated
        self._entries: dict[dg.AssetKey, list[_Entry]] = defaultdict(list)
        for entry in self._entries_of(outcome) if isinstance(outcome, Report) else ():
            for key in entry.assets or [PIPELINE_KEY]:
                self._entries[key].append(entry)
        # A blind spot that names no table may hide a fault in any, so none is called whole.
        blind = [replace(each, fails=False) for each in self._entries[PIPELINE_KEY] if each.blind]
        for key in gated:
            self._entries[key] += blind

    def of(self, key: dg.AssetKey) -> Verdict:
        question, report = self._question, self._outcome
        if isinstance(report, NoReport):
            blocks = self._options.block_unreachable or not report.unreachable
            return self._unchecked(key, f"{question.command} cannot run: {report.reason}", blocks)
        tables = sorted(self._gated.get(key, ()))
        if tables and self._tables.by_name.keys().isdisjoint(tables):
            where = "sink DDL no longer has" if question is CONTRACT else "warehouse does not have"
            gone = f"The {where} {', '.join(tables)}. If that is meant, reload the code location."
            return self._unchecked(key, gone, blocks=True)
        entries = self._entries[key]
        shown = [entry for entry in entries if entry.prominent]
        broken = any(entry.fails for entry in shown)
        warned = any(entry.finding.severity is not Severity.INFO for entry in shown)
        metadata = self._metadata(report, entries) | self._figures(report, tables)
        uncompared = not question.in_every_run and tables and "source_rows" not in metadata
        if broken:
            headline = question.broken
        elif warned:
            headline = f"{question.subject} has warnings, which block nothing."
        elif shown or uncompared:
            headline = "No fault was found, but not everything could be checked."
        elif key == PIPELINE_KEY:
            headline = "No fault was found outside the assets' own contracts."
        else:
            headline = question.sound
        return Verdict(question, key, broken, warned, headline, self._texts(shown), (), metadata)

    def _unchecked(self, key: dg.AssetKey, reason: str, blocks: bool) -> Verdict:
        headline = f"{self._question.subject} could not be checked."
        return Verdict(self._question, key, blocks, True, headline, [reason])

    def _entries_of(self, report: Report) -> list[_Entry]:
        """Blocking findings first, so that they are never among those left unshown."""
        readers: dict[str, list[dg.AssetKey]] = defaultdict(list)
        for key, tables in self._gated.items():
            for table in tables:
                readers[table].append(key)
        holds = self._question.holds(self._options.block_on_rows)
        entries, by_column = [], self._options.block_by_column
        for finding in report.findings:
            hit = [each.table for each in finding.impacts if each.columns != () or not by_column]
            assets = sorted({key for table in hit for key in readers.get(table, ())})
            entries.append(_Entry(finding, finding.severity.reaches(report.fail_on), holds, assets))
        return sorted(entries, key=lambda entry: not entry.fails)

    def _metadata(self, report: Report, entries: Sequence[_Entry]) -> _Metadata:
        count = Counter(entry.finding.severity for entry in entries)
        metadata: _Metadata = {"errors": count[Severity.ERROR], "warnings": count[Severity.WARNING]}
        if notes := [entry for entry in entries if not entry.prominent]:
            metadata["notes"] = dg.MetadataValue.md(as_code(self._texts(notes)))
        if report.base:
            metadata["base"] = report.base
        return metadata

    def _figures(self, report: Report, names: Collection[str]) -> dict[str, int]:
        """For Dagster to plot: these tables' worst lag, and the rows in them or their sources."""
        found: dict[str, int] = {}
        for each in report.measurements:
            if each.sink_table in names:
                found[each.name] = max(each.value, found.get(each.name, 0))
        upstream = set(reach(names, self._tables.filled_from))
        if counted := [each for each in report.rows if each.sink_table in upstream]:
            found["source_rows"] = sum(each.source_rows for each in counted)
            found["sink_rows"] = sum(each.sink_rows for each in counted)
            found["rows_missing"] = sum(each.missing for each in counted)
            found["rows_extra"] = sum(each.extra for each in counted)
            found["rows_differing"] = sum(each.differing for each in counted)
        return found

    def _texts(self, entries: Sequence[_Entry]) -> list[str]:
        texts = [str(entry) for entry in entries[:_MOST_SHOWN]]
        if hidden := len(entries) - len(texts):
            texts.append(f"and {hidden} more: run {self._question.command} to see them all")
        return texts


def listed(keys: Sequence[dg.AssetKey]) -> str:
    names = ", ".join(key.to_user_string() for key in keys[:_MOST_SHOWN])
    return names if len(keys) <= _MOST_SHOWN else f"{names} and {len(keys) - _MOST_SHOWN} more"


def failure(broken: Sequence[Verdict], held: Iterable[dg.AssetKey] | None = None) -> dg.Failure:
    """Fails a step. A retry would come to the same verdict, so none is allowed."""
    causes = {verdict.key for verdict in broken} - {PIPELINE_KEY}
    keys = sorted(causes if held is None else held)
    above = sorted(causes.difference(keys))
    below = f", below {listed(above)}" if above else ""
    blocked = f" Blocked: {listed(keys)}{below}." if keys else ""
    details = dict.fromkeys(text for verdict in broken for text in verdict.details)
    description = "\n\n".join([broken[0].headline + blocked, *details])
    return dg.Failure(description, allow_retries=False)
