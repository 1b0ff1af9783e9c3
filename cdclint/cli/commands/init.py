"""`cdclint init`."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from cdclint.adoption.init.choice import choose
from cdclint.adoption.init.settings_text import settings_text
from cdclint.cli.arguments import Arguments
from cdclint.cli.console import show_lines
from cdclint.model.errors import InputError
from cdclint.model.record import replace
from cdclint.project.discovery import SETTINGS_NAME, SETTINGS_NAMES, settings_in
from cdclint.project.tree import WorkingTree
from cdclint.project.workspace import given_urls
from cdclint.project.writing import write_atomically

_MOST_PATHS = 8
_NEXT_LIVE = ("Next, run `cdclint live`.",)
_NEXT = (
    "Next, run `cdclint`. To deal with what it finds:",
    "  cdclint --fix                                   makes the safe edits",
    "  cdclint --write-baseline cdclint-baseline.json  accepts the rest, once baseline is set",
)


def run(arguments: Arguments) -> int:
    root = Path()
    if existing := settings_in(WorkingTree(root), ".", SETTINGS_NAMES):
        raise InputError.at(existing, "this already holds settings, and init overwrites nothing")
    urls, catalog, remarks = given_urls(arguments.options), None, []
    if urls:
        from cdclint.adoption.init.addresses import reach

        reached = reach(urls, WorkingTree(root))
        urls, catalog = reached.urls, reached.catalog
        remarks = [f"The password was not written; set {e}." for e in reached.password_variables]
    choice = choose(root, catalog)
    left = list(_left(choice.left))
    if len(choice.pipelines) > 1 and (urls.source or urls.warehouse):
        urls = replace(urls, source=None, warehouse=None)
        remarks.append("Add source-url and warehouse-url to the pipeline that each is for.")
    if not (choice.pipelines or urls.connect):
        cause = "no connector that cdclint can check was found, so nothing was written"
        raise InputError.at(str(root.absolute()), "\n".join((cause, *left)))
    text = settings_text(choice.pipelines, choice.origins, urls)
    write_atomically(root, SETTINGS_NAME, text)
    chosen = (line and f"  {line}" for line in text.splitlines())
    show_lines(
        [f"Wrote {SETTINGS_NAME}:", *chosen, *left, "", *remarks, *(_NEXT_LIVE if urls else _NEXT)]
    )
    return 0


def _left(reasons: Mapping[str, str]) -> Iterator[str]:
    paths: dict[str, list[str]] = defaultdict(list)
    for path, reason in reasons.items():
        paths[reason].append(path)
    for reason, alike in paths.items():
        yield from ("", f"Left out: {reason}")
        yield from (f"  {path}" for path in alike[:_MOST_PATHS])
        if len(alike) > _MOST_PATHS:
            yield f"  and {len(alike) - _MOST_PATHS} more"
