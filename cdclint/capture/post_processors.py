"""The `post.processors` option, whose classes change a record before the transforms do."""

from cdclint.capture.lists.name_list import NameList
from cdclint.capture.options import SourceOptions
from cdclint.model.unknown import Unknown

_OPTION = "post.processors"
_RESELECT = "io.debezium.processors.reselect.ReselectColumnsPostProcessor"


class _Reselect:
    def __init__(self, options: SourceOptions, prefix: str) -> None:
        self._include = NameList.in_use(options, f"{prefix}reselect.columns.include.list")
        self._exclude = NameList.in_use(options, f"{prefix}reselect.columns.exclude.list")

    def covers(self, name: str) -> bool:
        if self._include is not None:
            return self._include.matches(name) is not False
        return self._exclude is None or not self._exclude.matches(name)


class PostProcessors:
    def __init__(self, options: SourceOptions) -> None:
        connector = options.connector
        self.unmodelled: Unknown | None = None
        self._reselects = []
        for alias in connector.items(_OPTION) if options.text(_OPTION) != "" else ():
            # Since 3.2 its options go under `post.processors`; the bare alias still works.
            nested = f"{_OPTION}.{alias}."
            prefix = nested if connector.text(f"{nested}type") else f"{alias}."
            if connector.text(f"{prefix}type") != _RESELECT:
                self.unmodelled = options.unknown(_OPTION, "the records' fields are not checked")
            elif connector.flag(f"{prefix}reselect.unavailable.values", True):
                self._reselects.append(_Reselect(options, prefix))

    def reselects(self, table: str, column: str) -> bool:
        """Whether `ReselectColumnsPostProcessor` queries the table for a missing value."""
        return any(each.covers(f"{table}:{column}") for each in self._reselects)
