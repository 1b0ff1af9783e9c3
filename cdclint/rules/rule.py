"""A rule's name, severity and text, and the findings made in its name."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from cdclint.model.analysis import Analysis
from cdclint.model.capture import FaultKind
from cdclint.model.config import Connector, ListEdit
from cdclint.model.contract import Contract, ResolvedField
from cdclint.model.drift import DriftSide
from cdclint.model.finding import Finding, Impact, Severity
from cdclint.model.location import Location
from cdclint.model.record import record


@record
class Rule:
    name: str
    severity: Severity
    """The most that it is given by default."""
    summary: str
    explanation: str
    """Markdown."""

    @classmethod
    def of_module(cls, module: str, docstring: str | None, severity: Severity) -> "Rule":
        summary, _, explanation = (docstring or "").partition("\n\n")
        name = module.rpartition(".")[2].replace("_", "-")
        return cls(name, severity, summary, explanation.strip())

    def finding(
        self,
        location: Location,
        message: str,
        fix: str = "",
        *,
        at_most: Severity = Severity.ERROR,
        table: str = "",
        column: str = "",
        sink_table: str = "",
        impacts: tuple[Impact, ...] | None = None,
        connector: Location | None = None,
        edit: ListEdit | None = None,
        subject: str = "",
    ) -> Finding:
        """With no `impacts` given, it affects all of its `sink_table`."""
        if impacts is None:
            impacts = (Impact(table=sink_table),) if sink_table else ()
        if edit and not (edit.origin or edit.option.running):
            fix += " (`cdclint --fix` edits the list, where that is safe)"
        return Finding(
            rule=self.name,
            severity=at_most if self.severity.reaches(at_most) else self.severity,
            location=location,
            message=message,
            fix=fix,
            table=table,
            column=column,
            sink_table=sink_table,
            impacts=impacts,
            connector=connector,
            edits=(edit,) if edit else (),
            subject=subject,
        )

    def about(
        self,
        contract: Contract,
        location: Location,
        message: str,
        fix: str = "",
        *,
        at_most: Severity = Severity.ERROR,
        column: str = "",
        resolved_fields: Sequence[ResolvedField] = (),
        edit: ListEdit | None = None,
    ) -> Finding:
        """A finding about some reads of a sink table or, with none given, about all of it."""
        return self.finding(
            location,
            message,
            fix,
            at_most=at_most,
            table=contract.source,
            column=column,
            sink_table=contract.sink,
            impacts=tuple(_impacts(contract, resolved_fields)) if resolved_fields else None,
            edit=edit,
        )

    def about_connector(
        self,
        analysis: Analysis,
        connector: Connector,
        location: Location,
        message: str,
        fix: str,
        at_most: Severity = Severity.ERROR,
        tables: Sequence[str] = (),
    ) -> Finding:
        """A finding about all that a running connector moves, or about some source `tables`."""
        sinks = analysis.sinks_of(connector.id, frozenset(tables))
        return self.finding(
            location,
            message,
            fix,
            at_most=at_most,
            table=tables[0] if len(tables) == 1 else "",
            impacts=tuple(Impact(table=sink) for sink in sinks),
            # Where nothing could be followed to a sink, any table may be behind it.
            connector=None if analysis.contracts else connector.id,
            subject=connector.name,
        )

    def about_table(
        self,
        contract: Contract,
        table: str,
        location: Location,
        message: str,
        fix: str,
        at_most: Severity = Severity.WARNING,
    ) -> Finding:
        """A finding about a table that a sink table's rows go on to."""
        return self.finding(
            location, message, fix, at_most=at_most, table=contract.source, sink_table=table
        )

    def relay(self, analysis: Analysis, kind: FaultKind) -> Iterator[Finding]:
        """Report the connector faults of one kind, which are worded where they are found."""
        for fault in analysis.faults:
            if fault.kind is kind:
                whole = kind is FaultKind.REFUSED or not fault.table
                severity = Severity.ERROR if fault.proven else Severity.WARNING
                yield self.finding(
                    fault.location,
                    fault.message,
                    fault.fix,
                    at_most=Severity.INFO if fault.advisory else severity,
                    table=fault.table,
                    column=fault.column,
                    sink_table=fault.sink_table,
                    impacts=(),
                    connector=fault.connector if whole else None,
                    edit=fault.edit,
                )

    def relay_drifts(self, analysis: Analysis, side: DriftSide, fix: str) -> Iterator[Finding]:
        for drift in analysis.drifts:
            if drift.side is side:
                yield self.finding(
                    drift.location,
                    f"The {drift.subject} differs between the files and the running {side}."
                    f"\nfiles:   {drift.declared}\nrunning: {drift.running}",
                    fix,
                    table=drift.table,
                    column=drift.column,
                    sink_table=drift.sink_table,
                    connector=drift.connector,
                    subject=drift.subject,
                )


def _impacts(contract: Contract, resolved_fields: Iterable[ResolvedField]) -> Iterator[Impact]:
    columns: dict[str, dict[str | None, None]] = defaultdict(dict)
    for resolved in resolved_fields:
        if resolved.read.table == contract.sink:
            columns[contract.sink][resolved.read.column] = None
        for destination in resolved.read.destinations:
            columns[destination.table][destination.column] = None
    for table, names in columns.items():
        named = tuple(name for name in names if name is not None)
        yield Impact(table=table, columns=None if None in names else named)
