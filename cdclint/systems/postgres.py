"""Postgres, through psycopg."""

import math
import os
import re
import socket
import ssl
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from threading import Timer
from typing import Any

import psycopg

from cdclint.systems.session import NO_TLS, ROWS_AT_ONCE, Row, Session
from cdclint.systems.tls import database_tls_mode

# Set for each transaction, since a pooler would hand a session's settings to its next client.
_LIMITS = "SET LOCAL statement_timeout = {0}; SET LOCAL lock_timeout = {0}"
_PREAMBLE = re.compile(r"connection (?:to server .*? )?failed: |FATAL: +")


class PostgresSession(Session):
    _connection: psycopg.Connection[Any]

    def _connect(self) -> None:
        address = self.address
        known = {each.keyword.decode() for each in psycopg.pq.Conninfo.get_defaults()}
        given: dict[str, Any] = {
            "host": address.host,
            "port": address.port,
            "dbname": address.database,
            "user": address.user,
            "password": address.password,
            "application_name": "cdclint",
            **{name: value for name, value in address.options.items() if name in known},
            "connect_timeout": math.ceil(self._connect_timeout),
            "client_encoding": "utf8",
        }
        if "sslmode" in given or "PGSSLMODE" not in os.environ:
            by_socket = not (given["host"] or os.environ.get("PGHOST"))
            given["sslmode"] = "prefer" if by_socket else database_tls_mode(address)
        if given.get("sslmode") == "verify-full" and "PGSSLROOTCERT" not in os.environ:
            given.setdefault("sslrootcert", ssl.get_default_verify_paths().cafile or "system")
        given = {name: value for name, value in given.items() if value}
        self._connection = psycopg.connect(prepare_threshold=None, **given)
        self._connection.read_only = True

    def _rows(self, sql: str, parameters: Sequence[object]) -> Iterator[Row]:
        size = ROWS_AT_ONCE if psycopg.capabilities.has_stream_chunked() else 1
        with self._watched(), self._connection.transaction(), self._connection.cursor() as cursor:
            cursor.execute(_LIMITS.format(math.ceil(self._timeout * 1000)))
            with closing(cursor.stream(sql, parameters or None, size=size)) as rows:  # type: ignore[type-var]
                yield from rows

    @contextmanager
    def _watched(self) -> Iterator[None]:
        """libpq would wait for ever on a server that has gone silent."""

        def hang_up() -> None:
            with suppress(OSError, psycopg.Error):
                copy = socket.fromfd(self._connection.fileno(), socket.AF_INET, socket.SOCK_STREAM)
                with copy:
                    copy.shutdown(socket.SHUT_RDWR)

        timer = Timer(self._timeout + self._connect_timeout, hang_up)
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()

    def _is_outage(self, error: Exception) -> bool:
        return isinstance(error, psycopg.OperationalError)

    def _cause(self, error: Exception) -> str:
        cause = _PREAMBLE.sub("", str(error).partition("\n")[0])
        return NO_TLS if "does not support SSL" in cause else cause


open_session = PostgresSession
