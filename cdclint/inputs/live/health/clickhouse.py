"""The Kafka tables of a ClickHouse server whose consumers keep failing."""

import re
from collections.abc import Sequence
from dataclasses import replace

from cdclint.inputs.live.health.passwords import Passwords
from cdclint.inputs.live.health.queries import rows_if_allowed
from cdclint.model.health import FailingConsumer, Health
from cdclint.model.unknown import Unknown
from cdclint.model.warehouse import Warehouse
from cdclint.systems.session import Session

# Exceptions stay listed after a consumer recovers, which shows in a later commit or in silence.
_FAILING = """
    SELECT concat(database, '.', table),
        any(splitByString(', Stack trace', `exceptions.text`[-1])[1])
    FROM system.kafka_consumers
    WHERE arrayCount(time -> time > last_commit_time, `exceptions.time`) > 1
        AND `exceptions.time`[-1] > now() - INTERVAL 5 MINUTE
    GROUP BY database, table"""


def read(
    health: Health,
    session: Session,
    warehouses: Sequence[Warehouse],
    passwords: Passwords,
    notes: list[Unknown],
) -> Health:
    names = {table.name for each in warehouses for table in each.tables if table.kafka}
    rows = rows_if_allowed(session, _FAILING) if names else []
    if rows is None:
        reason = "system.kafka_consumers cannot be read, so failing consumers are not checked."
        user = re.sub(r"[\\`]", r"\\\g<0>", session.value("SELECT currentUser()"))
        fix = f"on ClickHouse 23.8 or later: GRANT SELECT ON system.kafka_consumers TO `{user}`;"
        notes.append(Unknown(session.address.at(), reason, fix))
    failing = (
        FailingConsumer(name, session.address.at(name), passwords.root_cause(text))
        for name, text in rows or ()
        if name in names
    )
    return replace(health, failing_consumers=tuple(failing))
