"""TLS, under libpq's option names for every system."""

import ssl

from cdclint.systems.address import Address

_OTHER_NAMES = {
    "sslmode": ("ssl-mode", "ssl_mode", "sslMode"),
    "sslrootcert": ("ssl-ca", "ssl_ca", "ca_cert"),
    "sslcert": ("ssl-cert", "ssl_cert", "client_cert"),
    "sslkey": ("ssl-key", "ssl_key", "client_cert_key"),
}
_MODES = ("disable", "prefer", "require", "verify-ca", "verify-full")
_MYSQL_MODES = ("disabled", "preferred", "required", "verify_ca", "verify_identity")


def tls_option(address: Address, name: str) -> str | None:
    return next(filter(None, map(address.options.get, (name, *_OTHER_NAMES[name]))), None)


def tls_mode(address: Address, default: str = "verify-full") -> str:
    mode = (tls_option(address, "sslmode") or default).lower()
    mode = dict(zip(_MYSQL_MODES, _MODES, strict=True)).get(mode, mode)
    if mode not in _MODES:
        raise address.error(f"sslmode must be one of {', '.join(_MODES)}")
    return mode


def database_tls_mode(address: Address) -> str:
    """A Postgres or MySQL URL does not say whether to use TLS, so only loopback goes without."""
    trusted = address.is_local and not tls_option(address, "sslrootcert")
    return tls_mode(address, "prefer" if trusted else "verify-full")


def tls_context(address: Address, mode: str) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=tls_option(address, "sslrootcert"))
        if certificate := tls_option(address, "sslcert"):
            context.load_cert_chain(certificate, tls_option(address, "sslkey"))
    except OSError as error:
        raise address.error(f"sslrootcert, sslcert or sslkey cannot be read: {error}") from None
    context.check_hostname = mode == "verify-full"
    if not mode.startswith("verify"):
        context.verify_mode = ssl.CERT_NONE
    return context
