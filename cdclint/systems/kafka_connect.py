"""Kafka Connect's REST API, through httpx. Only GET is ever sent."""

import json
import time
from functools import cached_property
from http import HTTPStatus
from typing import Any
from urllib.parse import quote

import httpx

from cdclint.systems.address import Address
from cdclint.systems.session import CONNECT_SECONDS, STATEMENT_SECONDS
from cdclint.systems.tls import tls_context, tls_mode

_REBALANCE_WAITS = (0.5, 1.5)
_LARGEST_REPLY = 64 * 2**20
_ROOT = "name the root of its REST API"


class ConnectApi:
    def __init__(self, address: Address) -> None:
        self.address = address
        self._timeout = address.seconds("statement_timeout", STATEMENT_SECONDS)
        connect = address.seconds("connect_timeout", CONNECT_SECONDS)
        secure = address.scheme == "https"
        self._client = httpx.Client(
            auth=(address.user, address.password) if address.user or address.password else None,
            verify=secure and tls_context(address, tls_mode(address)),
            timeout=httpx.Timeout(self._timeout, connect=connect),
            headers={"Accept": "application/json", "User-Agent": "cdclint"},
            trust_env=not address.is_local,
        )

    def close(self) -> None:
        self._client.close()

    @cached_property
    def configs(self) -> dict[str, dict[str, Any]]:
        """By the connector's name. They may hold passwords."""
        return {name: each["info"]["config"] for name, each in self._expanded.items()}

    def status(self, name: str) -> object:
        """As it was when the configs were read. A trace may hold a password."""
        return self._expanded.get(name, {}).get("status")

    @cached_property
    def _expanded(self) -> dict[str, dict[str, Any]]:
        found = self.get("connectors", query="expand=info&expand=status")
        if isinstance(found, list) and all(isinstance(name, str) for name in found):
            found = {name: self._unexpanded(name) for name in found}  # Before Kafka 2.3.
        if not isinstance(found, dict) or not all(map(_has_config, found.values())):
            raise self.address.unreachable(f"the reply is no list of connectors; {_ROOT}")
        return found

    def get(self, *path: str, query: str = "", optional: bool = False) -> Any:
        """The JSON at a path, whose parts are quoted. None if it is `optional` and not there."""
        url = "/".join((self.address.shown.rstrip("/"), *(quote(part, safe="") for part in path)))
        for wait in (*_REBALANCE_WAITS, None):
            status, body = self._fetch(f"{url}?{query}" if query else url)
            if status != HTTPStatus.CONFLICT or wait is None:
                break
            time.sleep(wait)
        if optional and status in (HTTPStatus.NOT_FOUND, HTTPStatus.METHOD_NOT_ALLOWED):
            return None
        if status != HTTPStatus.OK:
            raise self.address.unreachable(_refusal(status, body))
        try:
            return json.loads(body)
        except (ValueError, RecursionError):
            cause = f"an HTML page; {_ROOT}" if _is_html(body) else "not whole JSON"
            raise self.address.unreachable(f"the reply is {cause}") from None

    def _unexpanded(self, name: str) -> dict[str, Any]:
        status = self.get("connectors", name, "status", optional=True)
        return {"info": self.get("connectors", name), "status": status or {}}

    def _fetch(self, url: str) -> tuple[int, bytearray]:
        body, deadline = bytearray(), time.monotonic() + self._timeout
        try:
            with self._client.stream("GET", url) as response:
                for chunk in response.iter_bytes():
                    body += chunk
                    if len(body) > _LARGEST_REPLY:
                        raise self.address.error("the reply is over 64 MB")
                    if time.monotonic() > deadline:
                        raise httpx.ReadTimeout("")
        except httpx.ConnectTimeout:
            cause = "cannot connect: timed out"
        except httpx.TimeoutException:
            cause = f"timed out: no whole reply in {self._timeout:g} s"
        except (httpx.ConnectError, httpx.InvalidURL, UnicodeError) as error:
            cause = f"cannot connect: {error}"
        except httpx.HTTPError:
            cause = "the connection closed before the reply was whole"
        else:
            return response.status_code, body
        raise self.address.unreachable(cause)


def _has_config(connector: object) -> bool:
    info = connector.get("info") if isinstance(connector, dict) else None
    return isinstance(info, dict) and isinstance(info.get("config"), dict)


def _is_html(body: bytearray) -> bool:
    return body.lstrip().startswith(b"<")


def _refusal(status: int, body: bytearray) -> str:
    """The body is never quoted: an error may repeat a connector's config."""
    said = f"HTTP {status} {httpx.codes.get_reason_phrase(status)}"
    if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        return f"the login was refused ({said}); write https://USER:PASSWORD@HOST"
    if status == HTTPStatus.CONFLICT:
        return f"the workers are in a rebalance ({said}); try again shortly"
    said += " with an HTML page" if _is_html(body) else ""
    return said if status >= HTTPStatus.INTERNAL_SERVER_ERROR else f"{said}; {_ROOT}"
