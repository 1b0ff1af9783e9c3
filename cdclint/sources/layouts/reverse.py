"""Tells a reverse migration by its name, whichever runner's it is."""

import re

from cdclint.sources.layouts.plan import SQL

_WORD = r"(?:down|undo|rollbacks?|revert)"
_ALWAYS = re.compile(
    rf"(?:^|[./]){_WORD}(?:\.[0-9]+)?{SQL}$|^[0-9]+\.undo\.|(?:^|/){_WORD}/|^[0-9]+_.*\.down\.\w+$",
    re.IGNORECASE,
)
_HINT = re.compile(_WORD)
_PERHAPS = re.compile(rf"(?<![a-z0-9]){_WORD}(?![a-z0-9])")


def forward_names(names: list[str]) -> list[str]:
    present = {name.lower() for name in names}

    def has_twin(name: str) -> bool:
        # `add_drop_down.sql` undoes nothing unless it has a twin.
        for word in _PERHAPS.finditer(name):
            head, tail = name[: word.start()], name[word.end() :]
            without = head.rstrip("._-") + tail if head else tail.lstrip("._-")
            if not present.isdisjoint((f"{head}up{tail}", f"{head}do{tail}", without)):
                return True
        return False

    def undoes(name: str) -> bool:
        return bool(_HINT.search(name) and (_ALWAYS.search(name) or has_twin(name)))

    return [name for name in names if not undoes(name.lower())]
