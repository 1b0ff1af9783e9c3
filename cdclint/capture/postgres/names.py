"""The names that Debezium cannot take from `pgoutput`, though its snapshot can."""

from collections import Counter
from collections.abc import Iterator

from cdclint.capture.options import SourceOptions
from cdclint.capture.releases import Span, since
from cdclint.capture.source_connector import CHANGES, TableLog
from cdclint.model.catalog import Table
from cdclint.model.message import Step
from cdclint.model.record import replace

_DECODES_UTF8 = since(3, 4)
_CHECKS_EVERY_TABLE = since(3, 4)


def name_changes(table: Table) -> Iterator[Span]:
    names = [column.name for column in table.columns]
    if not "".join([table.qualified_name, *names]).isascii():
        yield _DECODES_UTF8
    if _case_twin(names):
        yield _CHECKS_EVERY_TABLE


def garbled(options: SourceOptions, log: TableLog) -> TableLog:
    """`log` as older releases read it, which take each byte of a non-ASCII name for a character."""
    if _DECODES_UTF8.covers(options.release):
        return log
    table = log.table
    effect = f"is not ASCII, so Debezium garbles it when streaming before {_DECODES_UTF8.first}"
    fix = f"upgrade to Debezium {_DECODES_UTF8.first} or later, or rename it"
    if not table.qualified_name.isascii():
        step = Step(table.location, "its name", effect, fix)
        return TableLog(table, dict.fromkeys(CHANGES, step))
    unsent = {
        column.name: Step(column.location, "its name", effect, fix)
        for column in table.columns
        if not column.name.isascii()
    }
    return replace(log, unsent={**unsent, **log.unsent}) if unsent else log


def refuse_case_twins(options: SourceOptions, log: TableLog, captured: bool) -> None:
    """Reports a published table with two columns whose names differ only in case."""
    table = log.table
    twin = _case_twin([column.name for column in table.columns if column.name not in log.unsent])
    if twin and (captured or _CHECKS_EVERY_TABLE.covers(options.release)):
        problem = (
            f"{table.qualified_name} is published, and has columns named {twin} that differ only"
            " by case."
        )
        options.refuse(table.location, problem, "rename one of them")


def _case_twin(names: list[str]) -> str | None:
    if len(set(map(str.lower, names))) == len(names):
        return None
    return next(name for name, count in Counter(map(str.lower, names)).items() if count > 1)
