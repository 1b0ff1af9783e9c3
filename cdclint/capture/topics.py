"""Names a table's topic, before any transform."""

import re

from cdclint.capture import schemas
from cdclint.capture.field_names import spelt_out, underscored
from cdclint.capture.source_connector import SourceConnector
from cdclint.connect.patterns import JavaPattern, PatternRefused, PatternUntranslatable
from cdclint.connect.variables import wildcarded
from cdclint.model.catalog import Table
from cdclint.model.message import Field
from cdclint.model.unknown import Unknown

_OPTION = "topic.naming.strategy"
_STRATEGY = re.compile(r"io\.debezium\.schema\.(Default|Schema)(Unicode|Regex|)TopicNamingStrategy")
_ILLEGAL = re.compile(r"[^A-Za-z0-9._-]")
_ILLEGAL_OR_UNDERSCORE = re.compile(r"[^A-Za-z0-9.-]")
_LONGEST = 249
_UNCHECKED = "the topics' names are not checked"


class TopicNames:
    def __init__(self, connector: SourceConnector) -> None:
        self._options = options = connector.options
        self._names_database = not connector.omits_database
        self.unknown: Unknown | None = None
        self.prefix = options.text("topic.prefix") or None
        delimiter = options.text("topic.delimiter", ".")
        if delimiter is None:
            self.unknown = options.unknown("topic.delimiter", _UNCHECKED)

        written = options.text(_OPTION)
        strategy = _STRATEGY.fullmatch(written or "")
        self._custom = written != "" and strategy is None
        if self._custom:
            self.unknown = options.unknown(_OPTION, _UNCHECKED)
            if (written or "").startswith("io.debezium.schema."):
                problem = f"{written} is not one of Debezium's naming strategies."
                options.refuse(_OPTION, problem, f"remove {_OPTION}, or correct the class's name")
        # A Default strategy writes the table's database, and a Schema strategy its schema.
        fitting = "Schema" if connector.level == "schema" else "Default"
        self._qualified = strategy is None or strategy[1] == fitting
        self._flavour = strategy[2] if strategy else ""
        self._delimiter = "*" if delimiter in (None, "*") else self._legal(delimiter or "")
        self._head = self._read_head()
        self._route = self._read_route() if self._flavour == "Regex" else None

    def name(self, table: Table) -> str:
        if self._custom:
            return f"*{self._legal(table.name)}*"
        parts = [table.schema, table.name] if self._qualified else [table.name]
        head = [self._head]
        if self._names_database:
            head.append(self._legal(table.database) if table.database else "*")
        return self._routed(self._delimiter.join([*head, *map(self._legal, parts)])[:_LONGEST])

    def key_fields(self) -> tuple[Field, ...]:
        """The field that a regex naming strategy adds to every key, to keep merged tables apart."""
        connector = self._options.connector
        if self._flavour != "Regex" or not connector.flag("topic.key.enforce.uniqueness", True):
            return ()
        name = connector.text("topic.key.field.name", "__dbz__physicalTableIdentifier")
        return (Field(name, schemas.STRING, optional=False),)

    def _read_head(self) -> str:
        if self.prefix is not None:
            return self._legal(self.prefix)
        option = self._options.get("topic.prefix")
        if option is not None and option.unresolved is not None:
            self.unknown = option.unresolved
            head = wildcarded(option.value.strip())
            return "*".join(map(self._legal, head.split("*"))) if "*" in head else "*"
        # The connector is refused. Its sinks are checked as if the prefix were fixed.
        return wildcarded(self._options.connector.topic_prefix) or "*"

    def _legal(self, text: str) -> str:
        if self._flavour == "Unicode":
            return _ILLEGAL_OR_UNDERSCORE.sub(spelt_out, text)
        return _ILLEGAL.sub(underscored, text)

    def _read_route(self) -> tuple[JavaPattern, str] | None:
        options = self._options
        regex, replacement = options.text("topic.regex"), options.text("topic.replacement")
        if regex is None or replacement is None:
            hidden = "topic.replacement" if regex else "topic.regex"
            self.unknown = options.unknown(hidden, _UNCHECKED)
            return None
        if not (regex and replacement):
            problem = f"This {_OPTION} needs topic.regex and topic.replacement."
            options.refuse(_OPTION, problem, "set them both")
            return None
        try:
            return JavaPattern(regex, options.where("topic.regex")), replacement
        except PatternRefused as error:
            options.refuse("topic.regex", f"topic.regex is not a Java pattern: {error}.", "mend it")
        except PatternUntranslatable:
            self.unknown = options.unknown("topic.regex", _UNCHECKED)
        return None

    def _routed(self, topic: str) -> str:
        if self._route is None or not self._route[0].matches(topic):
            return topic
        try:
            return self._route[0].replace_first(topic, self._route[1]) or topic
        except PatternRefused as error:
            problem = f"topic.replacement cannot be applied: {error}."
            self._options.refuse("topic.replacement", problem, "use only groups of topic.regex")
            return topic
