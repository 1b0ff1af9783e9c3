"""`cdclint reconcile`."""

from cdclint.cli.arguments import Arguments
from cdclint.cli.console import status
from cdclint.cli.inputs import open_inputs
from cdclint.cli.verdict import baseline_to_write, give_verdict
from cdclint.model.report import Report
from cdclint.model.settings import Workspace
from cdclint.reconcile.run import RowRequest, reconcile


def run(arguments: Arguments) -> int:
    format_name, baseline = arguments.format, baseline_to_write(arguments)
    request = RowRequest(
        arguments.subjects,
        arguments.last("where"),
        keys_only=bool(arguments.last("keys-only")),
        show_values=bool(arguments.last("show-values")),
        progress=status,
    )

    def compare(workspace: Workspace) -> Report:
        try:
            return reconcile(workspace, request)
        finally:
            status("")

    return give_verdict(compare, open_inputs(arguments), format_name, baseline)
