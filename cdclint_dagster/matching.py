"""Finds the warehouse tables that an asset, or a name typed by the user, stands for."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import Any, TypeVar

import dagster as dg

from cdclint import WarehouseTable

_T = TypeVar("_T")


def reach(starts: Iterable[_T], step: Callable[[_T], Iterable[_T]]) -> list[_T]:
    """The starts and all that can be reached from them, nearest first."""
    found = list(dict.fromkeys(starts))
    seen = set(found)
    for item in found:
        for following in step(item):
            if following not in seen:
                seen.add(following)
                found.append(following)
    return found


def no_such(what: str, name: str, known: Iterable[str]) -> dg.DagsterInvalidDefinitionError:
    near = get_close_matches(name, list(known), cutoff=0.5)
    hint = f" Did you mean {' or '.join(near)}?" if near else ""
    return dg.DagsterInvalidDefinitionError(f"There is no {what} named {name}.{hint}")


class WarehouseTables:
    """The warehouse's tables by name, and which fills which."""

    def __init__(self, tables: Iterable[WarehouseTable]) -> None:
        self.by_name = {table.name: table for table in tables}
        self._by_last_part: dict[str, list[tuple[str, list[str]]]] = defaultdict(list)
        self._fills: dict[str, list[str]] = defaultdict(list)
        for table in self.by_name.values():
            parts = _parts(table.name)
            self._by_last_part[parts[-1]].append((table.name, parts))
            for source in table.filled_from:
                self._fills[source].append(table.name)

    @property
    def landing(self) -> list[str]:
        """The tables that no view fills, which is where messages must land."""
        stored = (table for table in self.by_name.values() if table.kind in {"table", "queue"})
        return [table.name for table in stored if not table.filled_from]

    def fills(self, name: str) -> Sequence[str]:
        return self._fills.get(name, ())

    def filled_from(self, name: str) -> Sequence[str]:
        return self.by_name[name].filled_from if name in self.by_name else ()

    def forwards_to(self, name: str) -> Sequence[str]:
        """A queue keeps no rows, so whatever it feeds reads the tables that its views fill."""
        return self.fills(name) if self.by_name[name].kind == "queue" else ()

    def with_stores(self, names: Iterable[str]) -> set[str]:
        return set(reach(names, self.forwards_to))

    def spelt(self, name: str) -> list[str]:
        """The tables that a user's name means. It must mean one."""
        if found := self._named(name):
            return found
        raise no_such("sink table", name, self.by_name)

    def as_served(self, names: Iterable[str]) -> set[str]:
        """The names, and the tables here that they stand for with more or fewer qualifiers."""
        return {*names, *self.with_stores(each for name in names for each in self._named(name))}

    def behind(self, key: dg.AssetKey, metadata: Mapping[str, Any]) -> list[str]:
        """The tables that `dagster/table_name` names, else those that the key ends in."""
        stated = metadata.get("dagster/table_name")
        stated = stated.value if isinstance(stated, dg.MetadataValue) else stated
        if isinstance(stated, str) and (found := self._named(stated)):
            return found
        return self._closest(_parts(".".join(key.path)), whole=False)

    def _named(self, name: str) -> list[str]:
        return [name] if name in self.by_name else self._closest(_parts(name), whole=True)

    def _closest(self, parts: list[str], *, whole: bool) -> list[str]:
        """Those that share the longest ending. With `whole`, no qualifier may differ."""
        shared = {}
        for name, candidate in self._by_last_part.get(parts[-1], ()):
            agree = [a == b for a, b in zip(reversed(parts), reversed(candidate), strict=False)]
            if all(agree) or not whole:
                shared[name] = [*agree, False].index(False)
        return [name for name, length in shared.items() if length == max(shared.values())]


def _parts(name: str) -> list[str]:
    # An asset key cannot hold every character that a quoted table name can.
    unquoted = re.sub(r'["`]', "", name).casefold()
    return [re.sub(r"\W", "_", part) for part in unquoted.split(".")]
