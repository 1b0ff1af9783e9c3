"""`cdclint live`."""

from cdclint.cli.arguments import Arguments
from cdclint.cli.inputs import open_inputs
from cdclint.cli.verdict import baseline_to_write, give_verdict
from cdclint.lint import live


def run(arguments: Arguments) -> int:
    format_name, baseline = arguments.format, baseline_to_write(arguments)
    return give_verdict(live, open_inputs(arguments), format_name, baseline)
