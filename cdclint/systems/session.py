"""What every database's session does: run a query, and word its failure."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from cdclint.model.errors import InputError, UnreachableError
from cdclint.systems.address import Address

CONNECT_SECONDS = 10
STATEMENT_SECONDS = 30
ROWS_AT_ONCE = 1000
NO_TLS = "the server offers no TLS; to go without, add ?sslmode=disable"

Row = Sequence[Any]


class Session(ABC):
    """A read-only connection, for one thread and one query at a time."""

    _connection: Any
    """The driver's, which `_connect` sets."""

    def __init__(self, address: Address, timeout: float) -> None:
        self.address = address
        self.dialect = address.system
        self._timeout = timeout
        self._connect_timeout = address.seconds("connect_timeout", CONNECT_SECONDS)
        with self._worded(connecting=True):
            self._connect()

    def rows(self, sql: str, parameters: Sequence[object] = ()) -> Generator[Row, None, None]:
        """Streams the result. With parameters, `%s` stands for each and `%%` for a percent sign.

        Each query sees the latest commits. Read it to its end, or close it, before the next.
        """
        with self._worded(connecting=False):
            yield from self._rows(sql, parameters)

    def value(self, sql: str, parameters: Sequence[object] = ()) -> Any:
        """The first column of a query's only row."""
        (row,) = self.rows(sql, parameters)
        return row[0]

    def rows_if_allowed(self, sql: str, parameters: Sequence[object] = ()) -> list[Row] | None:
        """None if the server refuses the query."""
        try:
            return list(self.rows(sql, parameters))
        except UnreachableError:
            raise
        except InputError:
            return None

    def close(self) -> None:
        with suppress(Exception):  # The server may have hung up already.
            self._connection.close()

    @abstractmethod
    def _connect(self) -> None: ...

    def _rows(self, sql: str, parameters: Sequence[object]) -> Iterator[Row]:
        with self._connection.cursor() as cursor:
            cursor.execute(sql, tuple(parameters) or None)
            yield from cursor

    @abstractmethod
    def _is_outage(self, error: Exception) -> bool:
        """Whether the server gave no whole answer in time, as opposed to refusing the query."""

    def _cause(self, error: Exception) -> str:
        return str(error)

    @contextmanager
    def _worded(self, connecting: bool) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except Exception as error:  # Drivers let socket, TLS and decoding errors through.
            cause = self._cause(error) or type(error).__name__
            if connecting:
                raise self.address.unreachable(f"cannot connect: {cause}") from None
            if self._is_outage(error):
                raise self.address.unreachable(f"no whole reply to a query: {cause}") from None
            raise self.address.error(f"a query failed: {cause}") from None


@contextmanager
def driver(address: Address) -> Iterator[None]:
    """Around the import of a system's driver."""
    try:
        yield
    except ImportError:
        extra = "chdb" if address.scheme == "chdb" else address.system
        cause = f"its driver is not installed; run: pip install 'cdclint[{extra}]'"
        raise address.error(cause) from None


def by_first_column(rows: Iterable[Row]) -> dict[Any, list[Row]]:
    """The rest of each row. A key that no row has gives an empty list."""
    groups: dict[Any, list[Row]] = defaultdict(list)
    for row in rows:
        groups[row[0]].append(row[1:])
    return groups
