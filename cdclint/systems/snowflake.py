"""Snowflake, through its own connector."""

import math

import snowflake.connector
from snowflake.connector.errors import ProgrammingError

from cdclint.systems.session import Session

_OPTIONS = "warehouse", "role", "authenticator", "token", "private_key_file", "private_key_file_pwd"
_TIMED_OUT = (604, 630)


class SnowflakeSession(Session):
    """Snowflake has no read-only session, so only the role's grants rule out a write."""

    def _connect(self) -> None:
        address = self.address
        database, _, schema = address.database.partition("/")
        if not database:
            raise address.error("name a database: snowflake://USER@ACCOUNT/DATABASE[/SCHEMA]")
        limit = math.ceil(self._timeout + self._connect_timeout)
        self._connection = snowflake.connector.connect(
            account=address.host.removesuffix(".snowflakecomputing.com"),
            user=address.user,
            password=address.password or None,
            database=database,
            schema=schema or None,
            login_timeout=math.ceil(self._connect_timeout),
            query_timeout=limit,
            request_timeout=limit,
            # Or it would ask the clouds' metadata services where it runs.
            platform_detection_timeout_seconds=0.0,
            session_parameters={
                "STATEMENT_TIMEOUT_IN_SECONDS": math.ceil(self._timeout),
                "QUERY_TAG": "cdclint",
            },
            **{name: address.options[name] for name in _OPTIONS if name in address.options},
        )

    def _is_outage(self, error: Exception) -> bool:
        return not isinstance(error, ProgrammingError) or error.errno in _TIMED_OUT


open_session = SnowflakeSession
