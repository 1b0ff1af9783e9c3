"""`cdclint check`."""

from pathlib import Path

from cdclint.cli.arguments import Arguments
from cdclint.cli.console import remark, show
from cdclint.cli.inputs import open_whole_pipelines
from cdclint.cli.verdict import baseline_to_write, give_verdict
from cdclint.lint import lint
from cdclint.model.errors import InputError
from cdclint.model.settings import Workspace


def run(arguments: Arguments) -> int:
    format_name, baseline = arguments.format, baseline_to_write(arguments)
    if arguments.last("diff") and (arguments.last("fix") or baseline or format_name != "text"):
        raise InputError("--diff only prints a diff; drop --fix, --write-baseline and --format")
    workspace = open_whole_pipelines(arguments)
    if arguments.last("diff"):
        return _show_diff(workspace)
    if arguments.last("fix"):
        workspace = _fix(workspace)
    return give_verdict(lint, workspace, format_name, baseline)


def _show_diff(workspace: Workspace) -> int:
    from cdclint.adoption.fixes.plan import plan_fixes
    from cdclint.output.patch import render_patch

    plan = plan_fixes(workspace)
    for path, (before, after) in plan.changes.items():
        show(render_patch(path, before.text, after.text))
    for line in plan.remarks:
        remark(line)
    remark(f"--fix would make {len(plan.done)} edit(s)")
    return 1 if plan.failed else 0


def _fix(workspace: Workspace) -> Workspace:
    from cdclint.adoption.fixes.plan import plan_fixes
    from cdclint.project.writing import rewrite

    plan = plan_fixes(workspace)
    rewrite(Path(), {path: after for path, (_, after) in plan.changes.items()})
    for line in [*plan.done, *plan.remarks] or ["there is no safe edit to make"]:
        remark(line)
    return plan.workspace
