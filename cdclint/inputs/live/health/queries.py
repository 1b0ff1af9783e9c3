"""What the readers of a database's health share."""

from collections.abc import Sequence

from cdclint.model.config import Connector
from cdclint.model.errors import InputError, UnreachableError
from cdclint.model.unknown import Unknown
from cdclint.systems.session import Row, Session


def rows_if_allowed(
    session: Session, sql: str, parameters: Sequence[object] = ()
) -> list[Row] | None:
    """None if the server refuses the query."""
    try:
        return list(session.rows(sql, parameters))
    except UnreachableError:
        raise
    except InputError:
        return None


def stated(connector: Connector, key: str, default: str, notes: list[Unknown]) -> str:
    """The value of an option that names a slot or a user. Empty if a placeholder hides it."""
    option = connector.options.get(key)
    if option is not None and option.unresolved is not None:
        reason = f"{key} of {connector.name} holds a placeholder, so what it names is not checked."
        notes.append(Unknown(option.location, reason, option.unresolved.fix))
        return ""
    return connector.text(key, default)
