"""Liquibase's choice of changesets, and the formatted SQL that holds them."""

import re
from collections.abc import Mapping
from functools import cached_property, partial

from cdclint.model.files import SourceFile
from cdclint.project.runner_files import LIQUIBASE
from cdclint.sources.layouts import sections
from cdclint.sources.layouts.conditions import holds
from cdclint.sources.layouts.config import RunnerConfig, configs_near, is_harmless
from cdclint.sources.layouts.plan import Folder, blank
from cdclint.sources.placeholders import with_defaults
from cdclint.sql.dialects import DIALECTS

Attributes = Mapping[str, str]
"""Under names in lower case."""

_FLAGS = re.IGNORECASE | re.MULTILINE
_CHANGESET = re.compile(r"^(?=[ \t]*--[ \t]*changeset\b)", _FLAGS)
_PROPERTY = re.compile(r"^[ \t]*--[ \t]*property[ \t].*", _FLAGS)
_ATTRIBUTE = re.compile(r"""\s(\w+):((?:(?<=name:)|(?<=value:))[ \t]*+)?("[^"\n]*"|\S*)""")
_IGNORE_LINES = re.compile(r"--[ \t]*ignoreLines:(start|end|[0-9]{1,9})", re.IGNORECASE)
_DEFAULT_DELIMITER = re.compile(r"^[ \t]*(?:/|go)[ \t]*$", _FLAGS)
# Elsewhere, $$ at the end of a line closes a function's body.
_QUOTES: dict[str | None, str] = {"mysql": ""}


class Changesets:
    """One run of Liquibase: its database, contexts and labels, and the properties so far."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._dialect = DIALECTS.get(folder.dialect or "")
        self._properties: dict[str, str] = {}
        self.filled = with_defaults(self.property_value)
        self.used_properties: set[str] = set()
        self.inherited_labels: dict[str, str] = {}
        """By path, from the `include` elements that lead to it."""

    @cached_property
    def config(self) -> RunnerConfig:
        """The nearest that does not name a changelog in some other folder."""
        for config in configs_near(self._folder, "liquibase", *LIQUIBASE):
            changelog = config.get("command.changeLogFile", "changeLogFile", "changeLog")
            base = changelog.rpartition(":")[2].rpartition("/")[2]
            if not base or base in (name.rpartition("/")[2] for name in self._folder.names):
                return config
        return RunnerConfig()

    def option(self, *names: str) -> str:
        return self.config.get(*(f"command.{name}" for name in names), *names)

    def define(self, attributes: Attributes) -> None:
        """The first value of a property stands."""
        if "name" in attributes and self.selects(attributes):
            self._properties.setdefault(attributes["name"].lower(), attributes.get("value", ""))

    def property_value(self, name: str) -> str | None:
        placeholder = self.config.placeholder
        given = placeholder("parameter", name) or placeholder("parameters", name)
        value = self._properties.get(name.lower())
        if given or value is None or not is_harmless(name, value):
            return given
        self.used_properties.add(name.lower())
        return value

    def selects(self, attributes: Attributes, labels: str | None = None) -> bool:
        return (
            attributes.get("ignore", "").lower() != "true"
            and self.is_for_database(attributes.get("dbms", ""))
            and self._in_context(attributes.get("contextfilter") or attributes.get("context", ""))
            and (labels is None or self._has_labels(f"{labels},{attributes.get('labels', '')}"))
        )

    def by_its_comments(self, file: SourceFile) -> str:
        """The forward part of a script that no changelog includes."""
        return (self.forward_part if sections.is_formatted(file) else sections.forward_part)(file)

    def forward_part(self, file: SourceFile) -> str:
        labels = self.inherited_labels.get(file.path, "")
        if not sections.is_formatted(file):
            return self.filled(file.text) if self._has_labels(labels) else ""
        text = _without_ignored_lines(file.text)
        for line in _PROPERTY.findall(text):
            self.define(_attributes(line))
        if _PROPERTY.search(file.text):
            kept = partial(_PROPERTY.sub, self._if_used, file.text)
            self._folder.side_files.texts[file.path] = kept
        head, *changesets = _CHANGESET.split(text)
        # What stands before the first changeset is never run. Its comments may be markers.
        head = re.sub(r"(?m)^(?![ \t]*--).+", "", head)
        return self.filled(";".join((head, *(self._changeset(c, labels) for c in changesets))))

    def _if_used(self, line: re.Match[str]) -> str:
        used = _attributes(line[0]).get("name", "").lower() in self.used_properties
        return line[0] if used else ""

    def _changeset(self, text: str, labels: str) -> str:
        header, newline, body = text.partition("\n")
        attributes = _attributes(header)
        if not self.selects(attributes, labels):
            return blank(text)
        return header + newline + self.delimited(body, attributes)

    def delimited(self, body: str, attributes: Attributes) -> str:
        """The SQL with the database's own ends of statements."""
        if self._dialect and self._dialect.whole_batches:
            return body
        delimiter = attributes.get("enddelimiter", "").replace("\\n", "").replace("\\", "")
        if not delimiter and attributes.get("splitstatements") != "false":
            body = _DEFAULT_DELIMITER.sub(";", body)
        elif delimiter.strip(";") and delimiter != _QUOTES.get(self._folder.dialect, "$$"):
            ending = rf"(?<![*/]){re.escape(delimiter)}[ \t]*$"
            body = re.sub(rf"\b{ending}" if delimiter.isalpha() else ending, ";", body, flags=re.M)
        return body

    def is_for_database(self, databases: str) -> bool:
        own, listed = self._dialect and self._dialect.liquibase_names, _names(databases)
        if "all" in listed or "none" in listed or not own:
            return "all" in listed or "none" not in listed
        wanted = {name for name in listed if not name.startswith("!")}
        refused = {name[1:] for name in listed - wanted}
        return not own <= refused and (not wanted or bool(wanted & own))

    def _in_context(self, expression: str) -> bool:
        """With no context given, all run but those that require one with `@`."""
        given = _names(self.option("contextFilter", "contexts"))
        if not expression.strip() or not (given or "@" in expression):
            return True
        return holds(expression, lambda term: term.lower().lstrip("@") in given)

    def _has_labels(self, labels: str) -> bool:
        expression, own = self.option("labelFilter", "labels"), _names(labels)
        if not expression or not (own or "@" in expression):
            return True
        return holds(expression, lambda term: term.lower().lstrip("@") in own)


def _names(listed: str) -> set[str]:
    return {name.strip() for name in listed.lower().split(",")} - {""}


def _attributes(line: str) -> dict[str, str]:
    return {key.lower(): value.strip("\"'") for key, _, value in _ATTRIBUTE.findall(line)}


def _without_ignored_lines(text: str) -> str:
    lines, left = [], 0
    for line in text.split("\n"):
        marker = _IGNORE_LINES.fullmatch(line)
        lines.append("" if left else line)
        if left > 0:
            left -= 1
        elif marker and marker[1].isdigit():
            left = left or int(marker[1])
        elif marker:
            left = -1 if marker[1] == "start" else 0
    return "\n".join(lines)
