"""SQL Server, through python-tds."""

import re
import ssl
from typing import Any

import certifi
import pytds  # type: ignore[import-untyped]
from service_identity.cryptography import verify_certificate_hostname, verify_certificate_ip_address

from cdclint.systems.session import Session
from cdclint.systems.tls import database_tls_mode, tls_option


def _has_name(cert: Any, name: bytes) -> bool:
    is_address = re.fullmatch(rb"[0-9.]+|.*:.*", name)
    verify = verify_certificate_ip_address if is_address else verify_certificate_hostname
    verify(cert.to_cryptography(), name.decode())
    return True


# The driver's own check calls methods that pyOpenSSL has removed.
pytds.tls.validate_host = _has_name


class SqlServerSession(Session):
    """The server has no read-only session, so only fixed queries of its catalog are sent."""

    def _connect(self) -> None:
        address, mode = self.address, database_tls_mode(self.address)
        if not address.database:
            raise address.error("it names no database; end the address with /NAME")
        roots = tls_option(address, "sslrootcert") or ssl.get_default_verify_paths().cafile
        self._connection = pytds.connect(
            address.host,
            address.database,
            address.user,
            address.password,
            port=address.port or 1433,
            timeout=self._timeout,
            login_timeout=self._connect_timeout,
            disable_connect_retry=True,
            cafile=None if mode in ("disable", "prefer") else roots or certifi.where(),
            validate_host=mode == "verify-full",
            autocommit=True,
            appname="cdclint",
        )

    def _is_outage(self, error: Exception) -> bool:
        return not isinstance(error, pytds.DatabaseError)

    def _cause(self, error: Exception) -> str:
        return str(getattr(error, "text", "") or error)


open_session = SqlServerSession
