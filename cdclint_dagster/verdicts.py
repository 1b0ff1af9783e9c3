"""Turns a report into a verdict for each asset, worded for Dagster's pages."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import dagster as dg

from cdclint import Finding, Report, Severity

CHECK_NAME = "cdc_contract"
PIPELINE_KEY = dg.AssetKey(["cdc", "pipeline"])
"""The node whose check holds the findings that concern no asset."""

_NOT_CHECKED = "not-checked"
_MOST_SHOWN = 10
_WIDTH = 88  # The check's page does not wrap a code block.


@dataclass(frozen=True, slots=True)
class _Entry:
    finding: Finding
    blocks: bool
    assets: Sequence[dg.AssetKey]

    @property
    def prominent(self) -> bool:
        notable = self.finding.severity is not Severity.INFO or self.finding.rule == _NOT_CHECKED
        return self.blocks or notable

    @property
    def blind(self) -> bool:
        finding = self.finding
        return finding.rule == _NOT_CHECKED and not (finding.table or finding.impacts)

    def __str__(self) -> str:
        finding = self.finding
        lines = [f"{finding.severity} {finding.rule} {finding.location}", finding.message]
        if finding.fix:
            lines.append(f"fix: {finding.fix}")
        if self.blocks and self.assets:
            lines.append(f"holds back: {listed(self.assets)}")
        return "\n".join(lines).replace("\n", "\n  ")


@dataclass(frozen=True, slots=True)
class Verdict:
    key: dg.AssetKey
    broken: bool
    warned: bool
    headline: str
    details: Sequence[str]
    """Plain text, a finding each."""
    remarks: Sequence[str]
    metadata: Mapping[str, int | str | dg.MarkdownMetadataValue]

    def log(self, context: dg.AssetExecutionContext | dg.OpExecutionContext) -> None:
        # A yielded result would fail the step that all the checks share.
        context.log_event(self.evaluation())  # type: ignore[arg-type]

    def evaluation(self) -> dg.AssetCheckEvaluation:
        amber = self.warned and not self.broken
        parts = [f"**{self.headline}**", _fenced(self.details), *self.remarks]
        return dg.AssetCheckEvaluation(
            asset_key=self.key,
            check_name=CHECK_NAME,
            passed=not (self.broken or self.warned),
            severity=dg.AssetCheckSeverity.WARN if amber else dg.AssetCheckSeverity.ERROR,
            description="\n\n".join(part for part in parts if part),
            metadata=self.metadata,
            blocking=self.key != PIPELINE_KEY,
        )


class Verdicts:
    def __init__(
        self,
        outcome: Report | str,
        gated: Mapping[dg.AssetKey, Collection[str]],
        by_column: bool,
        unfed: Sequence[str] = (),
    ) -> None:
        """`outcome` is a report, or the reason why the lint could not run."""
        self._outcome = outcome
        self._gated = gated
        self._declared = (
            {each.name for each in outcome.tables} if isinstance(outcome, Report) else set()
        )
        self._unfed = unfed
        self._entries: dict[dg.AssetKey, list[_Entry]] = defaultdict(list)
        for entry in _entries(outcome, gated, by_column) if isinstance(outcome, Report) else ():
            for key in entry.assets or [PIPELINE_KEY]:
                self._entries[key].append(entry)
        # A blind spot that names no table may hide a fault in any, so none is called whole.
        blind = [replace(each, blocks=False) for each in self._entries[PIPELINE_KEY] if each.blind]
        for key in gated:
            self._entries[key] += blind

    def of(self, key: dg.AssetKey) -> Verdict:
        report = self._outcome
        if isinstance(report, str):
            return _unchecked(key, f"cdclint cannot run: {report}")
        tables = sorted(self._gated.get(key, ()))
        if tables and self._declared.isdisjoint(tables):
            gone = f"The sink DDL no longer has {', '.join(tables)}."
            return _unchecked(key, f"{gone} If that is meant, reload the code location.")
        entries = self._entries[key]
        shown = [entry for entry in entries if entry.prominent]
        broken = any(entry.blocks for entry in shown)
        warned = any(entry.finding.severity is not Severity.INFO for entry in shown)
        headline = _headline(key, broken=broken, warned=warned, partial=bool(shown))
        remarks = [] if report.base else ["The diff rules were skipped: no base to compare with."]
        details = _texts(shown)
        if key == PIPELINE_KEY and self._unfed:
            details.append(f"sink tables that feed no asset: {', '.join(self._unfed)}")
        return Verdict(key, broken, warned, headline, details, remarks, _metadata(report, entries))


def _unchecked(key: dg.AssetKey, reason: str) -> Verdict:
    return Verdict(key, True, False, "The CDC contract could not be checked.", [reason], [], {})


def _entries(
    report: Report, gated: Mapping[dg.AssetKey, Collection[str]], by_column: bool
) -> list[_Entry]:
    """Blocking findings first, so that they are never among those left unshown."""
    readers: dict[str, list[dg.AssetKey]] = defaultdict(list)
    for key, tables in gated.items():
        for table in tables:
            readers[table].append(key)
    entries = []
    for finding in report.findings:
        hit = [each.table for each in finding.impacts if each.columns != () or not by_column]
        assets = sorted({key for table in hit for key in readers.get(table, ())})
        entries.append(_Entry(finding, finding.severity.reaches(report.fail_on), assets))
    return sorted(entries, key=lambda entry: not entry.blocks)


def _headline(key: dg.AssetKey, *, broken: bool, warned: bool, partial: bool) -> str:
    if broken:
        return "The CDC contract is broken."
    if warned:
        return "The CDC contract has warnings, which block nothing."
    if partial:
        return "No fault was found, but not everything could be checked."
    if key == PIPELINE_KEY:
        return "No fault was found outside the assets' own contracts."
    return "The source, the connector and the sink agree."


def _metadata(
    report: Report, entries: Sequence[_Entry]
) -> dict[str, int | str | dg.MarkdownMetadataValue]:
    severities = [entry.finding.severity for entry in entries]
    metadata: dict[str, int | str | dg.MarkdownMetadataValue] = {
        "errors": severities.count(Severity.ERROR),
        "warnings": severities.count(Severity.WARNING),
    }
    if notes := [entry for entry in entries if not entry.prominent]:
        metadata["notes"] = dg.MetadataValue.md(_fenced(_texts(notes)))
    if report.base:
        metadata["base"] = report.base
    return metadata


def _texts(entries: Sequence[_Entry]) -> list[str]:
    texts = [str(entry) for entry in entries[:_MOST_SHOWN]]
    if hidden := len(entries) - len(texts):
        texts.append(f"and {hidden} more: run cdclint to see them all")
    return texts


def _fenced(texts: Sequence[str]) -> str:
    """Outside a fence, Markdown eats a pattern's backslashes and anything in angle brackets."""
    if not texts:
        return ""
    body = "\n".join(map(_wrapped, "\n\n".join(texts).splitlines()))
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", body))])
    return f"{fence}text\n{body}\n{fence}"


def _wrapped(line: str) -> str:
    return textwrap.fill(
        line, _WIDTH, subsequent_indent="    ", break_long_words=False, break_on_hyphens=False
    )


def listed(keys: Sequence[dg.AssetKey]) -> str:
    names = ", ".join(key.to_user_string() for key in keys[:_MOST_SHOWN])
    return names if len(keys) <= _MOST_SHOWN else f"{names} and {len(keys) - _MOST_SHOWN} more"


def failure(broken: Sequence[Verdict], held: Iterable[dg.AssetKey] = ()) -> dg.Failure:
    """Fails a step. A retry would read the same files, so none is allowed."""
    keys = sorted({*held, *(verdict.key for verdict in broken)} - {PIPELINE_KEY})
    blocked = f" Blocked: {listed(keys)}." if keys else ""
    details = dict.fromkeys(text for verdict in broken for text in verdict.details)
    description = "\n\n".join([broken[0].headline + blocked, *details])
    return dg.Failure(description, allow_retries=False)
