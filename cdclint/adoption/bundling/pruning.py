"""The allow-list of a bundle: whatever the lint can do without is taken out.

A cut is made only if the records that are read, and the report, come out the same without it.
"""

from collections import defaultdict
from collections.abc import Container, Mapping

from cdclint.adoption.bundling.cuts import (
    Cut,
    TextId,
    comments,
    option_values,
    template_values,
    words,
    words_of,
)
from cdclint.adoption.bundling.facts import facts_of
from cdclint.connect.config.writing import Splice, spliced
from cdclint.lint import lint
from cdclint.model.errors import InputError
from cdclint.model.record import replace
from cdclint.model.report import Report
from cdclint.project.bundle import Bundle

_FIRST_VARIABLES = 2


def pruned(
    bundle: Bundle,
    report: Report,
    configs: Container[str],
    templates: Container[str],
    spare: Container[str],
) -> Bundle:
    """`report` is what the bundle gives, and must still give. A `spare` file may be unneeded."""
    pruner = _Pruner(bundle, report)
    pruner.cut(
        [
            [(at, Splice(0, len(text), ""))]
            for at, text in pruner.texts.items()
            if text and (at.holder >= _FIRST_VARIABLES or at.name in spare)
        ]
    )
    names = [at.name for at in pruner.texts]
    in_configs, in_all = (words_of([*facts, *names]) for facts in pruner.facts)
    pruner.cut(template_values(pruner.texts_of(templates), in_configs))
    pruner.cut(comments(pruner.texts))
    pruner.cut(option_values(pruner.texts_of(configs)))
    held = {at: in_configs if at.name in configs else in_all for at in pruner.texts}
    every, unlike_names = words(pruner.texts, held)
    if not pruner.cut_all(every):
        pruner.cut(unlike_names)
    return pruner.bundle_of(pruner.texts)


class _Pruner:
    def __init__(self, bundle: Bundle, report: Report) -> None:
        self._bundle = bundle
        self._report = report
        variables = (each.variables for each in bundle.settings.pipelines)
        self._holders = (bundle.files.texts, bundle.base_files.texts, *variables)
        self.facts = facts_of(bundle.workspace())
        self.texts = {
            TextId(number, name): text
            for number, holder in enumerate(self._holders)
            for name, text in holder.items()
        }

    def texts_of(self, paths: Container[str]) -> dict[TextId, str]:
        return {at: text for at, text in self.texts.items() if at.name in paths}

    def cut_all(self, cuts: list[Cut]) -> bool:
        if is_harmless := self._is_harmless(cuts):
            self.texts = self._without(cuts)
        return is_harmless

    def cut(self, cuts: list[Cut]) -> None:
        """A trial costs a whole lint, so all are tried at once, and halved if that fails."""
        made: list[Cut] = []
        pending = [cuts] if cuts else []
        while pending:
            group = pending.pop()
            if self._is_harmless(made + group):
                made += group
            elif middle := len(group) // 2:
                pending += group[middle:], group[:middle]
        self.texts = self._without(made)

    def bundle_of(self, texts: Mapping[TextId, str]) -> Bundle:
        bundle = self._bundle
        now, then, *variables = (
            {name: texts[TextId(number, name)] for name in holder}
            for number, holder in enumerate(self._holders)
        )
        pipelines = tuple(
            replace(each, variables={k: v for k, v in own.items() if v or not each.variables[k]})
            for each, own in zip(bundle.settings.pipelines, variables, strict=True)
        )
        return Bundle(
            replace(bundle.settings, pipelines=pipelines),
            replace(bundle.files, texts=now),
            bundle.base_commit,
            replace(bundle.base_files, texts=then),
        )

    def _without(self, cuts: list[Cut]) -> dict[TextId, str]:
        splices = defaultdict(list)
        for cut in cuts:
            for at, splice in cut:
                splices[at].append(splice)
        return self.texts | {at: spliced(self.texts[at], own) for at, own in splices.items()}

    def _is_harmless(self, cuts: list[Cut]) -> bool:
        workspace = self.bundle_of(self._without(cuts)).workspace()
        try:
            return facts_of(workspace) == self.facts and lint(workspace) == self._report
        except InputError:
            return False
