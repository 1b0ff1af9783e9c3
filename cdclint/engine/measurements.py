"""The lag that each sink table has, whether or not a rule objects to it."""

from collections import defaultdict
from collections.abc import Iterator

from cdclint.engine.impacts import Downstream
from cdclint.model.analysis import Analysis
from cdclint.model.health import PostgresSource
from cdclint.model.report import Measurement


def measure_lag(analysis: Analysis) -> Iterator[Measurement]:
    """A table has the records of all topics upstream of it, and the bytes of their worst slot."""
    if not (analysis.health.lags or analysis.health.sources):
        return
    downstream = Downstream(analysis)
    records: dict[str, dict[tuple[str, str], int]] = defaultdict(dict)
    for lag in analysis.health.lags:
        for sink, topic in analysis.sinks_in(lag):
            for table in downstream.tables([sink]):
                records[table][lag.group, topic] = lag.records[topic]
    for table, counts in records.items():
        yield Measurement(sink_table=table, name="consumer_lag_records", value=sum(counts.values()))
    held: dict[str, int] = defaultdict(int)
    for source in analysis.health.sources:
        if isinstance(source, PostgresSource) and source.slot and not source.slot.lost:
            for table in downstream.tables(analysis.sinks_of(source.connector.id)):
                held[table] = max(held[table], source.slot.held_bytes)
    for table, size in held.items():
        yield Measurement(sink_table=table, name="slot_lag_bytes", value=size)
