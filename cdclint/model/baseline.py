"""What a baseline keeps of a finding: nothing that a moved line or a new wording changes."""

import posixpath
from typing import NamedTuple

from cdclint.model.finding import Finding, Severity


class BaselineEntry(NamedTuple):
    rule: str
    table: str = ""
    column: str = ""
    sink_table: str = ""
    file: str = ""
    """The file's name without its folder, or the running object's, for a finding about no table."""
    subject: str = ""
    digest: str = ""
    """Format version 1 has this hash of the message in place of `subject`."""
    severity: Severity = Severity.ERROR

    @classmethod
    def of(cls, finding: Finding) -> "BaselineEntry":
        names = finding.rule, finding.table, finding.column, finding.sink_table
        if finding.table or finding.sink_table:
            return cls(*names, severity=finding.severity)
        running = finding.location.running
        file = running.name if running else posixpath.basename(finding.file)
        return cls(*names, file, finding.subject, severity=finding.severity)
