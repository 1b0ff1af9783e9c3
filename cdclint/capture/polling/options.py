"""The JDBC source's options, and the database that they name."""

import re

from cdclint.capture.modes import OFF, ON, Mode, always
from cdclint.capture.options import SourceOptions
from cdclint.model.config import Connector
from cdclint.model.errors import InputError
from cdclint.model.version import Version

_DIALECTS = {
    "postgresql": "postgres",
    "mysql": "mysql",
    "mariadb": "mysql",
    "sqlserver": "sqlserver",
    "oracle": "oracle",
}
_SUBPROTOCOL = re.compile(r"jdbc:(?:(?:aws-wrapper|jtds|microsoft):)?(\w+):", re.IGNORECASE)
_DATABASE = re.compile(r"(?:;\s*database(?:name)?=|//[^/;?]*/)([\w-]+)(?=$|[;?])", re.IGNORECASE)
_GRANULARITIES = [
    f"{unit}_{form}"
    for unit in ("micros", "nanos")
    for form in ("long", "string", "iso_datetime_string")
]
_CONFLUENTS_OWN = (
    "table.include.list",
    "table.exclude.list",
    "timestamp.columns.mapping",
    "incrementing.column.mapping",
    "timestamp.granularity",
)
_MODES = {
    "mode": Mode("", always("bulk", "timestamp", "incrementing", "timestamp+incrementing")),
    "numeric.mapping": Mode(
        "none", always("none", "precision_only", "best_fit", "best_fit_eager_double")
    ),
    "numeric.precision.mapping": OFF,
    "timestamp.granularity": Mode("connect_logical", always("connect_logical", *_GRANULARITIES)),
    "validate.non.null": ON,
}


def source_dialect(connector: Connector) -> str | None:
    url = _SUBPROTOCOL.match(connector.text("connection.url"))
    name = url[1] if url else connector.text("dialect.name").removesuffix("DatabaseDialect")
    if name.isalnum() and name.lower() not in (*_DIALECTS, "generic"):
        cause = f"{name} is not supported; cdclint reads {', '.join(_DIALECTS)}"
        raise InputError.at(connector.where("connection.url"), cause)
    return _DIALECTS.get(name.lower())


def database_name(connector: Connector) -> str | None:
    """`db.name` is Confluent Cloud's, which takes no URL."""
    found = _DATABASE.search(connector.text("connection.url"))
    name = found[1] if found else connector.text("db.name")
    return name if re.fullmatch(r"[\w-]+", name) else None


class PollingOptions(SourceOptions):
    """Some options share a name with one of Debezium's, but no release of it bears on them."""

    def __init__(self, connector: Connector, release: Version) -> None:
        super().__init__(connector, release, _MODES)
        self.is_aivens = connector.class_name.startswith("io.aiven.")
        self.query_key = next(filter(connector.text, ("query.masked", "query")), "")
        self.offset_kinds = (self.mode("mode") or "").split("+")
        if connector.managed and not connector.text("mode"):
            kinds = ("timestamp", "incrementing")
            self.offset_kinds = [each for each in kinds if connector.text(f"{each}.column.name")]
        elif not connector.text("mode"):
            self.refuse("mode", "mode is not set.", "set mode to timestamp+incrementing")
        for key, mode in _MODES.items():
            value = (self.stated(key) or "").strip()
            if value and (value if key == "mode" else value.lower()) not in mode.values:
                fix = f"set it to one of {', '.join(mode.values)}"
                self.refuse_value(key, value, fix)

    def knows(self, key: str) -> bool:
        return not (self.is_aivens and key in _CONFLUENTS_OWN)

    def key(self, name: str) -> str:
        return name

    def entries(self, name: str) -> list[str] | None:
        """The entries of a list, or None if a placeholder hides them."""
        text = self.text(name)
        return None if text is None else self.connector.items(name) if text else []
