"""The `post.processors` option, whose classes change a record before the transforms do."""

from collections.abc import Collection, Iterator

from cdclint.capture.lists.name_list import NameList
from cdclint.capture.options import SourceOptions
from cdclint.model.unknown import Unknown

_OPTION = "post.processors"
_RESELECT = "io.debezium.processors.reselect.ReselectColumnsPostProcessor"


class PostProcessors:
    def __init__(self, options: SourceOptions) -> None:
        connector = options.connector
        self.unmodelled: Unknown | None = None
        self._reselects: list[list[NameList | None]] = []
        """The include and exclude list of each."""
        for alias in connector.items(_OPTION) if options.text(_OPTION) != "" else ():
            # Since 3.2 its options go under `post.processors`; the bare alias still works.
            nested = f"{_OPTION}.{alias}."
            prefix = nested if connector.text(f"{nested}type") else f"{alias}."
            if connector.text(f"{prefix}type") != _RESELECT:
                self.unmodelled = options.unknown(_OPTION, "the records' fields are not checked")
            elif connector.flag(f"{prefix}reselect.unavailable.values", True):
                keys = (f"{prefix}reselect.columns.{word}.list" for word in ("include", "exclude"))
                self._reselects.append([NameList.in_use(options, key) for key in keys])

    def reselected(self, table: str, columns: Collection[str]) -> Iterator[str]:
        """The columns for whose missing value `ReselectColumnsPostProcessor` queries the table."""
        for include, exclude in self._reselects:
            for column in columns:
                name = f"{table}:{column}"
                if include and include.matches(name) is False:
                    continue
                if include or not (exclude and exclude.matches(name)):
                    yield column
