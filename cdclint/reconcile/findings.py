"""Words what a comparison found, and what was not compared."""

import json
from collections.abc import Iterator, Sequence

from cdclint.model.finding import Finding, Impact
from cdclint.model.record import replace
from cdclint.model.warehouse import SinkColumn, SinkTable
from cdclint.model.wording import listing
from cdclint.reconcile.comparison import ColumnPair, Comparison, ValueKind
from cdclint.reconcile.differences import SAMPLES, Differences, Tally
from cdclint.reconcile.repair import Repair
from cdclint.reconcile.sides import Key
from cdclint.reconcile.values import shown
from cdclint.rules import not_checked, rows_extra, rows_missing, values_differ
from cdclint.rules.rule import Rule

_LONGEST_VALUE = 200
_MOST_CAUSES = 3


def table_omitted(sink: SinkTable, source: str, reason: object, what: str = "rows") -> Finding:
    message = f"The {what} of {sink.name} are not checked against {source}: {reason}."
    return not_checked.RULE.finding(sink.location, message, table=source, sink_table=sink.name)


def column_omitted(
    sink: SinkTable, column: SinkColumn, source: str, copied: str, reason: object
) -> Finding:
    """`copied` is the column of the `source` table."""
    return not_checked.RULE.finding(
        column.location,
        f"{sink.name}.{column.name} is not checked against {source}.{copied}: {reason}.",
        table=source,
        column=copied,
        sink_table=sink.name,
        impacts=(Impact(table=sink.name, columns=(column.name,)),),
    )


class Wording:
    def __init__(
        self, comparison: Comparison, repair: Repair, lint: Sequence[Finding], show_values: bool
    ) -> None:
        self._comparison, self._repair, self._show_values = comparison, repair, show_values
        self._names = [each.qualified_name for each in comparison.sources]
        self._source, self._sink = listing(self._names), comparison.sink.name
        self._lint = [each for each in lint if self._concerns(each)]

    def findings(self, found: Differences, row_counts: tuple[int, int]) -> Iterator[Finding]:
        source, sink, (in_source, in_sink) = self._source, self._sink, row_counts
        if found.missing.count:
            message = f"{sink} lacks {found.missing.count:,} of the {in_source:,} rows of {source}."
            fix = self._repair.send_again(found.missing)
            yield self._finding(rows_missing.RULE, rows_missing.CAUSES, found.missing, message, fix)
        if found.extra.count:
            message = f"{source} lacks {found.extra.count:,} of the {in_sink:,} rows of {sink}."
            if found.repeated.count:
                message += f" {found.repeated.count:,} key(s) appear more than once there."
            fix = self._repair.remove(found.extra, found.repeated)
            yield self._finding(rows_extra.RULE, rows_extra.CAUSES, found.extra, message, fix)
        for place, rows in sorted(found.columns.items()):
            pair = self._comparison.columns[place]
            message = (
                f"{sink}.{pair.sink.name} differs from {pair.source.name} in {rows.count:,} of the"
                f" {in_source:,} rows of {source}."
            )
            fix = self._repair.send_again(rows)
            yield self._finding(values_differ.RULE, values_differ.CAUSES, rows, message, fix, pair)

    def _finding(
        self,
        rule: Rule,
        causing_rules: Sequence[str],
        rows: Tally,
        message: str,
        fix: str,
        pair: ColumnPair | None = None,
    ) -> Finding:
        comparison, samples = self._comparison, rows.keys[:SAMPLES]
        more = ", ..." * (len(rows.keys) > len(samples))
        names = ", ".join(each.source.name for each in comparison.key)
        lines = [message, f"keys ({names}): {', '.join(map(self._key_text, samples))}{more}"]
        if pair and self._show_values:
            lines += (
                f"{self._key_text(key)}: source {_text(pair, source, in_sink=False)},"
                f" sink {_text(pair, sink)}"
                for key, (source, sink) in rows.values.items()
            )
        causes = [e for e in self._lint if e.rule in causing_rules and self._touches(e, pair)]
        for cause in causes[:_MOST_CAUSES]:
            summary, where = cause.message.partition("\n")[0], cause.location
            lines.append(f"Likely cause: {cause.rule} at {where}: {summary}")
        finding = rule.finding(
            pair.location if pair else comparison.sink.location,
            "\n".join(lines),
            "mend the cause first; then " * bool(causes) + fix,
            table=self._names[0],
            column=pair.source.name if pair else "",
            sink_table=self._sink,
            impacts=(Impact(table=self._sink, columns=(pair.sink.name,) if pair else None),),
        )
        keys = tuple(tuple(map(shown, comparison.key, key)) for key in samples)
        return replace(finding, count=rows.count, keys=keys)

    def _concerns(self, finding: Finding) -> bool:
        reached = {finding.sink_table, *(impact.table for impact in finding.impacts)} - {""}
        if finding.table and finding.table not in self._names:
            return False
        return not reached.isdisjoint(self._comparison.upstream) if reached else bool(finding.table)

    def _touches(self, finding: Finding, pair: ColumnPair | None) -> bool:
        """Whether the lint's finding is about that column or, for whole rows, about the key."""
        pairs = [pair] if pair else self._comparison.key
        if finding.rule in values_differ.CAUSES_BY_MESSAGE:
            words = finding.message.replace(",", " ").replace(".", " ").split()
            return any(each.source.name in words for each in pairs)
        own = (impact.columns for impact in finding.impacts if impact.table == self._sink)
        columns = next(own, None)
        if not (finding.column or columns):
            return True
        if pair is None and any(word in finding.message for word in ("refuse", "fails")):
            return True
        return any(e.source.name == finding.column or e.sink.name in (columns or ()) for e in pairs)

    def _key_text(self, key: Key) -> str:
        text = ", ".join(map(_text, self._comparison.key, key))
        return f"({text})" if len(key) > 1 else text


def _text(pair: ColumnPair, held: str | None, in_sink: bool = True) -> str:
    if held is None:
        return "NULL"
    text = json.dumps(shown(pair, held, in_sink), ensure_ascii=False)
    text = text.strip('"') if pair.kind in (ValueKind.NUMBER, ValueKind.FLOAT) and held else text
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}..."
