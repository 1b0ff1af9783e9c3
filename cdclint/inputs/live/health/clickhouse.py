"""The Kafka tables of a ClickHouse server whose consumers keep failing."""

import re
from collections.abc import Iterator

from cdclint.inputs.live.health.inquiry import Inquiry
from cdclint.model.health import FailingConsumer

# Exceptions stay listed after a consumer recovers, which shows in a later commit or in silence.
_FAILING = """
    SELECT concat(database, '.', table),
        any(splitByString(', Stack trace', `exceptions.text`[-1])[1])
    FROM system.kafka_consumers
    WHERE arrayCount(time -> time > last_commit_time, `exceptions.time`) > 1
        AND `exceptions.time`[-1] > now() - INTERVAL 5 MINUTE
    GROUP BY database, table"""


def read(inquiry: Inquiry) -> Iterator[FailingConsumer]:
    session, warehouses = inquiry.systems.warehouse, inquiry.state.warehouses
    names = {table.name for each in warehouses for table in each.tables if table.kafka}
    rows = session.rows_if_allowed(_FAILING) if names else []
    if rows is None:
        reason = "system.kafka_consumers cannot be read, so failing consumers are not checked."
        user = re.sub(r"[\\`]", r"\\\g<0>", session.value("SELECT currentUser()"))
        fix = f"on ClickHouse 23.8 or later: GRANT SELECT ON system.kafka_consumers TO `{user}`;"
        inquiry.note(session.address.at(), reason, fix)
    for name, text in rows or ():
        if name in names:
            yield FailingConsumer(name, session.address.at(name), inquiry.root_cause(text))
