"""Loads a run's messages into ClickHouse, and compares its `orders` with the source's."""

from datetime import date, datetime

from tests.support.clickhouse import RefusedError

MISSING_ROWS = "(rows are missing)"
STALE_ROWS = "(rows remain that the source no longer has)"

FLAGS = ("is_deleted", "gone")
_PARSERS = {datetime: datetime.fromisoformat, date: date.fromisoformat}


def load(warehouse, scripts, messages):
    """Gives what ClickHouse said to each statement or message that it refused."""
    warehouse.reset()
    refusals = []
    try:
        for script in scripts:
            warehouse.migrate(script)
    except RefusedError as error:
        return [str(error)]
    for queue in warehouse.queues.values():
        for message in messages:
            if message.topic not in queue.topics or message.value.json is None:
                continue
            try:
                warehouse.consume(queue, message.value.json)
            except RefusedError as error:
                refusals.append(str(error))
                if "kafka_skip_broken_messages" not in queue.settings:
                    break
    return refusals


def differences(warehouse, source_rows, key):
    """The columns that differ, and `STALE_ROWS`. `MISSING_ROWS` leaves nothing else to say."""
    landed = _live_rows(warehouse)
    differing = {STALE_ROWS} if len(landed) > len(source_rows) else set()
    for row in source_rows:
        twins = [each for each in landed if all(_same(row[name], each[name]) for name in key)]
        if not twins:
            return {MISSING_ROWS}
        differing |= min((_differing(row, twin) for twin in twins), key=len)
    return differing


def _live_rows(warehouse):
    names = [column["name"] for column in warehouse.rows("DESCRIBE orders")]
    live = " AND ".join(["1", *(f"NOT {flag}" for flag in FLAGS if flag in names)])
    texts = ", ".join(f"toString({name}) AS {name}" for name in names if name not in FLAGS)
    return warehouse.rows(f"SELECT {texts} FROM (SELECT * FROM orders FINAL WHERE {live})")


def _differing(row, twin):
    """A column that the source lacks counts if nothing ever fills it."""
    return {
        name
        for name, text in twin.items()
        if (not _same(row[name], text) if name in row else text in (None, "", "0"))
    }


def _same(value, text):
    if value is None or text is None:
        return value is text
    return _PARSERS.get(type(value), type(value))(text) == value
