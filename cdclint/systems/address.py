"""The address of a running system."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict, field
from ipaddress import ip_address
from typing import NamedTuple
from urllib.parse import quote, unquote, urlencode, urlsplit

from cdclint.model.errors import InputError, UnreachableError
from cdclint.model.location import RunningLocation
from cdclint.model.record import record, replace
from cdclint.model.settings import Pipeline

_RELATIONAL = {
    "postgresql": "postgres",
    "postgres": "postgres",
    "mysql": "mysql",
    "mariadb": "mysql",
}
_SYSTEMS = {
    "source": {**_RELATIONAL, "mssql": "sqlserver"},
    "connect": {"http": "connect", "https": "connect"},
    "warehouse": {
        **dict.fromkeys(("clickhouse", "clickhouses", "chdb"), "clickhouse"),
        **_RELATIONAL,
        "snowflake": "snowflake",
        "bigquery": "bigquery",
    },
}
_HOST_OPTIONAL = ("chdb", "postgresql", "postgres")  # A folder, or a Unix socket.
_PARTS = {"connect": "Kafka Connect", "kafka": "Kafka"}
_BROKERS = re.compile(r"(?:[\w.-]+|\[[0-9a-fA-F:]+\]):[0-9]{1,5}")
_PLACEHOLDER = re.compile(r"\$\{(?:env:)?(\w+)\}")
_SECRET_OPTION = re.compile(r"pass|pwd|secret|token|credential|key(?!_file$)", re.IGNORECASE)
_ENCODE = "in a password, write @ / ? # as %40 %2F %3F %23"
_LONGEST_CAUSE = 400


@record
class Address:
    """Its `str` and `repr` hold no user, password or query string."""

    part: str
    """`source`, `connect`, `warehouse` or `kafka`."""
    system: str
    """A database's dialect, `connect` or `kafka`."""
    shown: str
    scheme: str = ""
    host: str = ""
    port: int | None = None
    path: str = ""
    user: str = field(default="", repr=False)
    password: str = field(default="", repr=False)
    options: Mapping[str, str] = field(default_factory=dict, repr=False, hash=False)
    """The query string."""

    @classmethod
    def parse(cls, part: str, text: str) -> "Address":
        """An error never quotes the text, since no part of a broken URL is known to be safe."""
        try:
            return _brokers(text) if part == "kafka" else _url(part, text.strip())
        except ValueError as error:
            raise InputError.at(f"--{part}-url", str(error)) from None

    def __str__(self) -> str:
        return self.shown

    @property
    def database(self) -> str:
        return self.options.get("database") or self.path.strip("/")

    @property
    def is_local(self) -> bool:
        """Whether the traffic stays on this machine."""
        host = self.options.get("host", self.host)
        try:
            return ip_address(host).is_loopback
        except ValueError:
            return host == "localhost" or host.startswith("/")

    @property
    def secrets(self) -> tuple[str, ...]:
        named = (value for name, value in self.options.items() if _SECRET_OPTION.search(name))
        return tuple(filter(None, (self.password, *named)))

    @property
    def password_variable(self) -> str:
        return f"CDCLINT_{self.part.upper()}_PASSWORD"

    def without_password(self) -> str:
        """The URL for a settings file. Over HTTP, a user with no password may be a token."""
        keeps_user = self.user and (self.password or self.part != "connect")
        login = f"://{quote(self.user, safe='')}@" if keeps_user else "://"
        kept = {name: value for name, value in self.options.items() if value not in self.secrets}
        query = urlencode(kept, quote_via=quote, safe="/")
        return self.shown.replace("://", login, 1) + f"?{query}" * bool(query)

    def at(self, name: str = "") -> RunningLocation:
        """The place of a table, connector or other object of this system."""
        return RunningLocation(self.shown, name=name)

    def seconds(self, option: str, default: float) -> float:
        written = self.options.get(option)
        if written is None:
            return default
        if not re.fullmatch(r"[0-9]{1,6}(\.[0-9]+)?", written) or not float(written):
            raise self.error(f"{option} must be a number of seconds above 0")
        return float(written)

    def error(self, cause: str) -> InputError:
        return InputError(self._line(cause))

    def unreachable(self, cause: str) -> UnreachableError:
        return UnreachableError(self._line(cause))

    def _line(self, cause: str) -> str:
        cause = " ".join(without_secrets(cause, self.secrets).split())[:_LONGEST_CAUSE]
        return f"{_PARTS.get(self.part, self.part)} at {self}: {cause}"


class Addresses(NamedTuple):
    source: Address | None = None
    connect: Address | None = None
    warehouse: Address | None = None
    kafka: Address | None = None

    @classmethod
    def of(cls, pipeline: Pipeline) -> "Addresses":
        """`${NAME}` is filled from the pipeline's variables, or else from the environment."""
        values = {**os.environ, **pipeline.variables}
        written = {part: text for part, text in asdict(pipeline.urls).items() if text}
        parsed = (Address.parse(part, _filled(part, url, values)) for part, url in written.items())
        return cls(**{each.part: _with_password(each) for each in parsed})


def _with_password(address: Address) -> Address:
    password = address.password or os.environ.get(address.password_variable, "")
    return replace(address, password=password)


def without_secrets(text: str, secrets: Iterable[str]) -> str:
    for secret in sorted(secrets, key=len, reverse=True):
        # A short one would be found inside words, and the gaps would give it away.
        edge = r"\b" * (len(secret) < 6 and secret.isalnum())
        spellings = "|".join(map(re.escape, (secret, quote(secret, safe=""))))
        text = re.sub(f"{edge}(?:{spellings}){edge}", "***", text)
    return text


def _filled(part: str, text: str, values: Mapping[str, str]) -> str:
    def value(match: re.Match[str]) -> str:
        if match[1] not in values:
            cause = f"{match[0]} has no value; set it in the environment, or with --var"
            raise InputError.at(f"--{part}-url", cause)
        in_login = "://" in text[: match.start()] and "@" in text[match.end() :]
        return quote(values[match[1]], safe="") if in_login else values[match[1]]

    return _PLACEHOLDER.sub(value, text)


def _brokers(text: str) -> Address:
    brokers = [re.sub(r"^\w+://", "", each) for each in text.replace(",", " ").split()]
    if not brokers or not all(map(_BROKERS.fullmatch, brokers)):
        raise ValueError("write host:port, and put a login in the file of --kafka-properties")
    host, _, port = brokers[0].rpartition(":")
    return Address("kafka", "kafka", ",".join(brokers), host=host.strip("[]"), port=int(port))


def _url(part: str, text: str) -> Address:
    try:
        url = urlsplit(text.removeprefix("jdbc:"))
        port = url.port
    except ValueError:
        raise ValueError(f"its host or port cannot be read; {_ENCODE}") from None
    scheme = url.scheme.partition("+")[0]  # SQLAlchemy names its driver there.
    if scheme not in _SYSTEMS[part] or "://" not in text:
        raise ValueError(f"it must begin with {', '.join(f'{s}://' for s in _SYSTEMS[part])}")
    pairs = (each.partition("=") for each in url.query.split("&") if each)
    options = {unquote(name): unquote(value) for name, _, value in pairs}
    # The end of a password that was cut short at one of those signs.
    if "#" in text or (scheme != "chdb" and re.search("[@;]", url.path + "".join(options))):
        raise ValueError(f"its parts cannot be told apart; {_ENCODE}")
    if not url.hostname and scheme not in _HOST_OPTIONAL:
        raise ValueError("it names no host")
    user, password = options.pop("user", ""), options.pop("password", "")
    return Address(
        part,
        _SYSTEMS[part][scheme],
        f"{url.scheme}://{url.netloc.rpartition('@')[2]}{url.path}",
        scheme,
        unquote(url.hostname or ""),
        port,
        unquote(url.path),
        unquote(url.username or "") or user,
        unquote(url.password or "") or password,
        options,
    )
