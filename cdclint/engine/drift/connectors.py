"""How the connectors' files and the worker's configs differ."""

import re
from collections.abc import Iterator

from cdclint.connect.secret_options import (
    REMOVED,
    SALT,
    STAND_IN,
    is_secret,
    without_inline_secrets,
)
from cdclint.model.config import Connector, Connectors
from cdclint.model.drift import Drift, DriftSide

# Where a system is and how fast it is read differ by environment, and change no record.
_BESIDE_THE_STREAM = re.compile(
    r"name|tasks\.max.*|connector\.plugin\.version|hostname|port|username|jdbcConnectionProperties"
    r"|database\.(?!(dbname|names|(in|ex)clude\.list|(white|black)list|server\.name)$).*"
    r"|(connection|driver|ssl|sasl|security|hibernate\.c3p0|errors\.(log|retry)|kafka|cloud)(\..*)?"
    r"|(producer|consumer|admin)\.(?!override\.(group\.id|auto\.offset\.reset)$).*"
    r"|(custom\.metric|openlineage|iceberg\.(catalog|hadoop|kafka))\..*"
    r"|schema\.history\.internal\.(producer|consumer)\..*|snowflake\.(url|user|role)\.name"
    r"|.*\.(url|uri|servers|replication\.factor|timeout(\.ms)?|backoff\.ms|retries|threads)"
    r"|(.*\.)?((batch|queue|fetch|chunk)\.size(\.in\.bytes)?|poll\.interval\.ms)|buffer\..*"
)
_SPACES_IN_LIST = re.compile(r"\s*,\s*")


def connector_drifts(declared: Connectors, running: Connectors) -> Iterator[Drift]:
    """Each running connector stands in the place of its file's."""
    files, live = (*declared.sources, *declared.sinks), (*running.sources, *running.sinks)
    for in_file, on_worker in zip(files, live, strict=True):
        if in_file is not on_worker:
            yield from _options(in_file, on_worker)


def _options(declared: Connector, running: Connector) -> Iterator[Drift]:
    for key in {**declared.options, **running.options}:
        options = declared.options.get(key), running.options.get(key)
        if _BESIDE_THE_STREAM.fullmatch(key) or any(each and each.unresolved for each in options):
            continue
        values = declared.text(key), running.text(key)
        # A bundle keeps the values only of the options that cdclint knows.
        hidden = STAND_IN.search(values[0]) or any(is_secret(key, each) for each in values if each)
        if hidden or values[0] == values[1]:
            continue
        in_file, on_worker = (without_inline_secrets(each) or "not set" for each in values)
        if _meaning(key, in_file) != _meaning(key, on_worker):
            subject = f"option {SALT.sub(f'.with.salt.{REMOVED}', key)} of connector {running.name}"
            at = declared.where(key)
            yield Drift(DriftSide.CONNECTOR, at, subject, in_file, on_worker, connector=running.id)


def _meaning(key: str, value: str) -> object:
    if value.lower() in ("true", "false"):
        return value.lower()
    entries = _SPACES_IN_LIST.split(value)
    return set(entries) if key.endswith(("list", "topics")) else entries
