"""MySQL and MariaDB, through PyMySQL."""

from collections.abc import Iterator, Sequence

import pymysql
from pymysql.constants import CR

from cdclint.systems.session import NO_TLS, ROWS_AT_ONCE, Row, Session
from cdclint.systems.tls import database_tls_mode, tls_context

# The server shuts down, a lock is not had, or a statement is stopped or runs out of time.
_OUTAGES = (1053, 1205, 1317, 1927, 1969, 3024)
_CLIENT_ERRORS = range(2000, 3000)


class MysqlSession(Session):
    def _connect(self) -> None:
        address, mode = self.address, database_tls_mode(self.address)
        self._connection = pymysql.connect(
            host=address.host,
            port=address.port or 3306,
            user=address.user or None,
            password=address.password.encode(),
            database=address.database or None,
            unix_socket=address.options.get("unix_socket"),
            ssl=None if mode in ("disable", "prefer") else tls_context(address, mode),
            ssl_disabled=mode == "disable",
            connect_timeout=self._connect_timeout,
            read_timeout=self._connect_timeout,
            write_timeout=self._connect_timeout,
            autocommit=True,
            charset="utf8mb4",
            program_name="cdclint",
        )
        limit = f"max_execution_time = {int(self._timeout * 1000)}"
        if "MariaDB" in self._connection.get_server_info():
            limit = f"max_statement_time = {self._timeout}"
        with self._connection.cursor() as cursor:
            cursor.execute("SET SESSION TRANSACTION READ ONLY")
            cursor.execute(f"SET SESSION {limit}, lock_wait_timeout = {int(self._timeout) or 1}")
        # PyMySQL has one timeout for the greeting and for every reply, and no call to change it.
        self._connection._read_timeout = self._timeout + self._connect_timeout

    def _rows(self, sql: str, parameters: Sequence[object]) -> Iterator[Row]:
        cursor = self._connection.cursor(pymysql.cursors.SSCursor)
        try:
            cursor.execute(sql, tuple(parameters) or None)
            while rows := cursor.fetchmany(ROWS_AT_ONCE):
                yield from rows
        finally:
            if self._connection.open:
                cursor.close()
            elif cursor._result:  # Or it would read the rest from a socket that is gone.
                cursor._result.unbuffered_active = False

    def _is_outage(self, error: Exception) -> bool:
        code = error.args[0] if error.args else None
        return not isinstance(error, pymysql.DatabaseError) or code in (*_OUTAGES, *_CLIENT_ERRORS)

    def _cause(self, error: Exception) -> str:
        if error.args[:1] == (CR.CR_SSL_CONNECTION_ERROR,):
            return NO_TLS
        return str(error.args[-1]) if error.args else ""


open_session = MysqlSession
