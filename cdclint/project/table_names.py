"""The tables that a user names, with or without qualifiers and quotes, in any letter case."""

from collections.abc import Collection, Iterable

from cdclint.model.errors import InputError
from cdclint.project.options import suggestion


def is_named(name: str, written: str) -> bool:
    bare = written.strip().replace('"', "").replace("`", "")
    return f".{name.lower()}".endswith(f".{bare.lower()}")


def require_named(tables: Iterable[str], known: Collection[str], kind: str) -> None:
    for written in tables:
        if not any(is_named(name, written) for name in known):
            choices = sorted(known if "." in written else {n.rpartition(".")[2] for n in known})
            raise InputError(f"'{written}' is no {kind}{suggestion(written, choices)}")
