"""ClickHouse over HTTP or embedded, through clickhouse-connect."""

import logging
import math
import re
from collections.abc import Iterator, Sequence
from http.client import IncompleteRead
from pathlib import Path

import clickhouse_connect
from clickhouse_connect.driver.client import Client
from clickhouse_connect.driver.exceptions import DatabaseError, OperationalError

from cdclint.systems.session import Row, Session, driver
from cdclint.systems.tls import tls_mode, tls_option

# It logs each failure with a traceback, which Python would print for want of a handler.
logging.getLogger("clickhouse_connect").addHandler(logging.NullHandler())

_CHDB_FILES = ("metadata", "store", "status")
_TIMEOUT_EXCEEDED = 159
_SERVER_ERROR = re.compile(r"DB::Exception: (.*?)(?:\n|\(version|\(for url|$)")
_STATUS = re.compile(r"(?:HTTP status|response code) (\d+)")


class ClickHouseSession(Session):
    _connection: Client

    def _connect(self) -> None:
        self._connection = self._embedded() if self.address.scheme == "chdb" else self._remote()
        # A user whose profile is read-only already may change no setting, not even these.
        wanted = {"max_execution_time": math.ceil(self._timeout), "readonly": 2}
        known = self._connection.server_settings
        for name, value in wanted.items():
            if name in known and not known[name].readonly and known["readonly"].value != str(value):
                self._connection.set_client_setting(name, value)

    def _embedded(self) -> Client:
        address = self.address
        # chdb would make the folder, and then find no table in it.
        if address.host or not any(Path(address.path, name).exists() for name in _CHDB_FILES):
            raise address.unreachable("chdb keeps no data there; write chdb:///absolute/folder")
        with driver(address):
            return clickhouse_connect.get_client(
                interface="chdb",
                path=address.path,
                database=address.options.get("database"),
                chdb_options={"message_queue_disable_insertion": 1},  # Or its queues would consume.
            )

    def _remote(self) -> Client:
        address = self.address
        secure = address.scheme == "clickhouses" or address.options.get("secure") in ("true", "1")
        return clickhouse_connect.get_client(
            host=f"[{address.host}]" if ":" in address.host else address.host,
            port=address.port,
            username=address.user or None,
            password=address.password,
            database=address.database or None,
            secure=secure,
            verify=tls_mode(address).startswith("verify"),
            ca_cert=tls_option(address, "sslrootcert"),
            client_cert=tls_option(address, "sslcert"),
            client_cert_key=tls_option(address, "sslkey"),
            connect_timeout=self._connect_timeout,
            send_receive_timeout=self._timeout + self._connect_timeout,
            query_retries=0,
            autogenerate_session_id=False,
            client_name="cdclint",
        )

    def _rows(self, sql: str, parameters: Sequence[object]) -> Iterator[Row]:
        with self._connection.query_row_block_stream(sql, tuple(parameters) or None) as blocks:
            for block in blocks:
                yield from block

    def _is_outage(self, error: Exception) -> bool:
        code = getattr(error, "code", None)
        answered = isinstance(error, DatabaseError) and not isinstance(error, OperationalError)
        return code == _TIMEOUT_EXCEEDED or not (answered and code)

    def _cause(self, error: Exception) -> str:
        text = str(error)
        if "Shutdown was called" in text and self.address.scheme == "chdb":
            return "chdb cannot reopen a folder that holds a Kafka table; name its DDL with --sink"
        if found := _SERVER_ERROR.search(text):
            return found[1]
        if found := _STATUS.search(text):
            return f"HTTP {found[1]}, in a reply that is not ClickHouse's; use its HTTP port"
        if "Unexpected response" in text:
            return "the reply is not ClickHouse's; use its HTTP port"
        while error.__cause__ and isinstance(error.__cause__, Exception):
            error = error.__cause__
        cut_short = isinstance(error, IncompleteRead)
        return "the connection closed before the reply was whole" if cut_short else str(error)


open_session = ClickHouseSession
