"""Read-only sessions with running systems. A driver is imported when its session opens."""

from collections.abc import Mapping
from contextlib import ExitStack, closing
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING

from cdclint.model.errors import InputError
from cdclint.systems.address import Address, Addresses
from cdclint.systems.session import STATEMENT_SECONDS, Session, driver

if TYPE_CHECKING:
    from cdclint.systems.kafka import Kafka
    from cdclint.systems.kafka_connect import ConnectApi


def open_session(address: Address, timeout: float = STATEMENT_SECONDS) -> Session:
    """`timeout` is the seconds that one statement may take, unless the address sets its own."""
    with driver(address):
        module = import_module(f"{__name__}.{address.system}")
    session: Session = module.open_session(address, address.seconds("statement_timeout", timeout))
    return session


class Systems(ExitStack):
    """One pipeline's sessions. Each opens when it is first used, and all close together."""

    def __init__(self, addresses: Addresses, timeout: float = STATEMENT_SECONDS) -> None:
        super().__init__()
        self.addresses = addresses
        self._timeout = timeout

    @cached_property
    def source(self) -> Session:
        return self._open(_given(self.addresses.source, "source"))

    @cached_property
    def warehouse(self) -> Session:
        return self._open(_given(self.addresses.warehouse, "warehouse"))

    @cached_property
    def connect(self) -> "ConnectApi":
        address = _given(self.addresses.connect, "connect")
        with driver(address):
            from cdclint.systems.kafka_connect import ConnectApi
        return self.enter_context(closing(ConnectApi(address)))

    def kafka(self, properties: Mapping[str, str]) -> "Kafka":
        """`properties` are a client's, of which the security settings are used."""
        address = _given(self.addresses.kafka, "kafka")
        with driver(address):
            from cdclint.systems.kafka import Kafka
        return Kafka(address, properties, self._timeout)

    def _open(self, address: Address) -> Session:
        return self.enter_context(closing(open_session(address, self._timeout)))


def _given(address: Address | None, part: str) -> Address:
    if address is None:
        raise InputError(f"--{part}-url is missing; give it, or set CDCLINT_{part.upper()}_URL")
    return address
