"""A stand-in for SQL Server: just enough of its wire protocol, over catalog views in SQLite."""

import socket
import socketserver
import sqlite3
import ssl
import struct
import threading
from contextlib import contextmanager, suppress

# The columns are named as in Microsoft's documentation of each view.
VIEWS = """
    ATTACH ':memory:' AS sys; ATTACH ':memory:' AS cdc;
    CREATE TABLE sys.databases (name, is_cdc_enabled);
    CREATE TABLE sys.schemas (schema_id, name);
    CREATE TABLE sys.tables (object_id, schema_id, name, is_tracked_by_cdc, is_ms_shipped);
    CREATE TABLE sys.types (user_type_id, name);
    CREATE TABLE sys.columns (object_id, column_id, name, system_type_id, user_type_id, max_length,
        precision, scale, is_nullable, is_identity, default_object_id);
    CREATE TABLE sys.computed_columns (object_id, column_id, is_persisted);
    CREATE TABLE sys.default_constraints (object_id, definition);
    CREATE TABLE sys.indexes (object_id, index_id, name, is_unique, is_primary_key, has_filter);
    CREATE TABLE sys.index_columns (object_id, index_id, column_id, key_ordinal);
    CREATE TABLE sys.dm_server_services (servicename, status);
    CREATE TABLE sys.sp_cdc_help_jobs (job_id, job_type, job_name, maxtrans, maxscans, continuous,
        pollinginterval, retention, threshold);
    CREATE TABLE cdc.change_tables (object_id, source_object_id, capture_instance, start_lsn,
        role_name, create_date);
    CREATE TABLE cdc.captured_columns (object_id, column_id, column_name);
"""
_PRELOGIN, _LOGIN, _ATTENTION = 18, 16, 6
_ENCRYPTION = b"\x01\x00\x06\x00\x01\xff"
_COLLATION = b"\x09\x04\xd0\x00\x34"


def _token(kind, body):
    return struct.pack("<BH", kind, len(body)) + body


def _done(status=0):
    return struct.pack("<BHHQ", 0xFD, status, 0, 0)


def _error(number, text):
    head = struct.pack("<IBBH", number, 1, 14, len(text))
    return _token(0xAA, head + text.encode("utf-16-le") + bytes(6)) + _done(2)


def _value(value, kind):
    if kind is int:
        return b"\0" if value is None else struct.pack("<Bq", 8, value)
    data = value.encode("utf-16-le") if isinstance(value, str) else value
    return b"\xff\xff" if value is None else struct.pack("<H", len(data)) + data


def _result(cursor):
    rows, count = cursor.fetchall(), len(cursor.description)
    kinds = [next((type(r[n]) for r in rows if r[n] is not None), int) for n in range(count)]
    declared = {int: b"\x26\x08", str: b"\xe7\x40\x1f" + _COLLATION, bytes: b"\xa5\x40\x1f"}
    columns = b"".join(struct.pack("<IH", 0, 1) + declared[kind] + b"\0" for kind in kinds)
    values = b"".join(b"\xd1" + b"".join(map(_value, row, kinds)) for row in rows)
    return struct.pack("<BH", 0x81, count) + columns + values + _done()


def _packet(kind, body):
    return struct.pack(">BBH4x", kind, 1, len(body) + 8) + body


class _Client(socketserver.BaseRequestHandler):
    def handle(self):
        self.tls, self.incoming, self.outgoing = None, ssl.MemoryBIO(), ssl.MemoryBIO()
        with suppress(OSError):
            while True:
                kind, message = self._receive()
                reply = _packet(4, self.server.answer(kind, message))
                if self.tls:
                    self.tls.write(reply)
                self.request.sendall(self.outgoing.read() if self.tls else reply)
                if kind == _PRELOGIN and self.server.tls:
                    self.tls = self._handshake()

    def _handshake(self):
        """It travels inside the protocol's own packets."""
        tls = self.server.tls.wrap_bio(self.incoming, self.outgoing, server_side=True)
        while tls.version() is None:
            self.incoming.write(self._receive()[1])
            with suppress(ssl.SSLWantReadError):
                tls.do_handshake()
            self.request.sendall(_packet(_PRELOGIN, self.outgoing.read()))
        return tls

    def _receive(self):
        kind, _, size = struct.unpack(">BBH4x", self._read(8))
        return kind, self._read(size - 8)

    def _read(self, size):
        while self.tls:
            try:
                return self.tls.read(size)
            except ssl.SSLWantReadError:
                self.incoming.write(self._some(4096, 0))
        return self._some(size, socket.MSG_WAITALL)

    def _some(self, size, flags):
        if data := self.request.recv(size, flags):
            return data
        raise ConnectionResetError


class SqlServerStandIn(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, database):
        super().__init__(("127.0.0.1", 0), _Client)
        self.url = f"mssql://reader:hunter2@127.0.0.1:{self.server_address[1]}/{database}"
        self.edition, self.refuses_login, self.queries, self.tls = 3, False, [], None
        self.views = sqlite3.connect(":memory:", check_same_thread=False, isolation_level=None)
        self.views.executescript(VIEWS)
        self.views.create_function("DB_NAME", 0, lambda: database)
        self.views.create_function("SERVERPROPERTY", 1, lambda _: self.edition)

    def answer(self, kind, message):
        if kind == _PRELOGIN:
            return _ENCRYPTION + (b"\1" if self.tls else b"\2")
        if kind == _LOGIN and self.refuses_login:
            return _error(18456, "Login failed for user 'reader'.")
        if kind == _LOGIN:
            return _token(0xAD, b"\x01\x74\x00\x00\x04\x00\x10\x00\x00\x00") + _done()
        if kind == _ATTENTION:
            return _done(0x20)
        sql = message[int.from_bytes(message[:4], "little") :].decode("utf-16-le")
        if sql.lower().startswith("use "):
            return _done()
        self.queries.append(sql)
        try:
            return _result(self.views.execute(sql.replace("EXEC ", "SELECT * FROM ")))
        except sqlite3.OperationalError as error:
            return _error(229, str(error))


@contextmanager
def sqlserver_stand_in(database):
    with SqlServerStandIn(database) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
            server.views.close()
