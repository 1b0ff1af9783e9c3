"""The allow-list of a bundle: every word that the lint can do without is replaced.

It works on words, and so on every language and format alike. The records that were read from the
files tell which words are needed, and must come out the same once the rest are gone.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from cdclint.adoption.needed_facts import PART, WORD, facts, vocabulary
from cdclint.connect.secret_options import REMOVED, REMOVED_NUMBER
from cdclint.inputs.files import FileReader, read_base
from cdclint.lint import lint
from cdclint.model.errors import InputError
from cdclint.model.report import Report
from cdclint.project.baseline import baseline_of
from cdclint.project.bundle import Bundle

_TOO_SHORT = re.compile(r"\d{1,3}|\w")
_DECLARED = re.compile(
    r"\b(?:class|column|constraint|def|exists|function|index|procedure|table|trigger|type|view)"
    r"""\s++["`\[]?(\w++)|\b(\w++)\("""
)


def with_needed_words_only(bundle: Bundle, report: Report) -> Bundle:
    """`report` is what the bundle gives, and must still give."""
    stores, pipelines = (bundle.files, bundle.base_files), bundle.settings.pipelines

    def without(words: dict[str, str]) -> Bundle:
        def texts(own: Mapping[str, str]) -> dict[str, str]:
            return {name: _replaced(text, words) for name, text in own.items()}

        now, then = (replace(each, texts=texts(each.texts)) for each in stores)
        own = tuple(replace(each, variables=texts(each.variables)) for each in pipelines)
        return Bundle(replace(bundle.settings, pipelines=own), now, bundle.base_commit, then)

    def is_harmless(words: dict[str, str]) -> bool:
        try:
            trial = without(words)
            return list(facts(_records(trial))) == expected and lint(trial.workspace()) == report
        except InputError:
            return False

    expected = list(facts(_records(bundle)))
    variables = [each.variables for each in pipelines]
    groups = (*(each.texts for each in stores), *variables)
    names = [name for group in groups for name in group]
    whole = "\n".join(text for group in groups for text in group.values())
    return without(_stand_ins(whole, [*expected, *names], is_harmless))


def _records(bundle: Bundle) -> list[object]:
    """All that the readers make of it."""
    workspace = bundle.workspace()
    records: list[object] = [baseline_of(workspace)]
    for pipeline in workspace.settings.pipelines:
        records.append(FileReader(pipeline, workspace.files).state())
        records.append(workspace.open_base and read_base(pipeline, workspace.open_base()))
    return records


def _stand_ins(
    text: str, needed: Iterable[object], is_harmless: Callable[[dict[str, str]], bool]
) -> dict[str, str]:
    """A stand-in for each word of `text`, in lower case, that can go. Equal words stay equal."""
    held, text = " ".join({each for each in needed if isinstance(each, str)}).lower(), text.lower()
    known = {*re.findall(r"\w+", held), *PART.findall(held), REMOVED}

    def is_made_of_known(parts: list[str]) -> bool:
        return all(part in known or _TOO_SHORT.fullmatch(part) for part in parts)

    counts = Counter(filter(None, WORD.findall(text)))
    stand_ins = {
        word: f"{REMOVED_NUMBER if word.isdigit() else REMOVED}{number}"
        for number, word in enumerate(sorted(counts, key=counts.__getitem__))
        if word not in vocabulary() and not is_made_of_known(re.findall(r"\w+", word))
    }
    if is_harmless(stand_ins):
        return stand_ins
    # A long history needs many names that it has since dropped. Any other word is found by halving.
    declared = {"".join(groups) for groups in _DECLARED.findall(text)}
    pending = [[w for w in stand_ins if not (w in declared or is_made_of_known(PART.findall(w)))]]
    gone: dict[str, str] = {}
    while pending:
        group = pending.pop()
        if is_harmless(trial := gone | {word: stand_ins[word] for word in group}):
            gone = trial
        elif middle := len(group) // 2:
            pending += group[middle:], group[:middle]
    return gone


def _replaced(text: str, stand_ins: Mapping[str, str]) -> str:
    def stand_in(match: re.Match[str]) -> str:
        if not (new := stand_ins.get((match[1] or "").lower())):
            return match[0]
        return new.upper() if match[0].isupper() else new.title() if match[0][0].isupper() else new

    return WORD.sub(stand_in, text)
