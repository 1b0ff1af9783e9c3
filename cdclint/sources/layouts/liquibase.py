"""Liquibase's changelogs, as far as they put SQL files in order."""

import json
import posixpath
import re
from collections.abc import Iterator

from cdclint.model.errors import InputError
from cdclint.model.files import SourceFile
from cdclint.sources.layouts.changesets import Attributes, Changesets
from cdclint.sources.layouts.config import read_yaml
from cdclint.sources.layouts.plan import Folder, MigrationPlan, PlannedMigration, is_sql

_CHANGELOGS = (".xml", ".yaml", ".yml", ".json")
_INCLUDES = {"include": "file", "includeAll": "path"}

_Entry = tuple[str, Attributes]


def changelog(folder: Folder) -> MigrationPlan | None:
    candidates = [
        name
        for name in folder.names
        if name.endswith(_CHANGELOGS)
        and re.search("change|master|root|liquibase", name, re.IGNORECASE)
        and _is_changelog(folder, name)
    ]
    run = _Update(folder)
    if candidates or any(name.endswith(_CHANGELOGS) for name in folder.names):
        for root in run.roots(candidates):
            run.follow(root)
    if not any(not step.program for step in run.steps.values()):
        return None
    return MigrationPlan(
        "Liquibase",
        list(run.steps.values()),
        [name for name in folder.names if is_sql(name) and name not in run.included],
        forward_part=run.changesets.forward_part,
        default_schema=run.changesets.option("defaultSchemaName", "defaultSchema") or None,
    )


def _is_changelog(folder: Folder, name: str) -> bool:
    return folder.files.is_file(folder.path_of(name)) and (
        "databaseChangeLog" in folder.read(name).text
    )


class _Update:
    """Follows the changelogs as `liquibase update` does."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._names = set(folder.names)
        self._entries: dict[str, list[_Entry]] = {}
        self._followed: set[str] = set()
        self.changesets = Changesets(folder)
        self.steps: dict[str, PlannedMigration] = {}
        self.included: set[str] = set()
        """Also what is included and then turned off."""

    def roots(self, candidates: list[str]) -> list[str]:
        written = self.changesets.option("changeLogFile", "changeLog")
        named = (name for name in _candidates("", written, False) if name in self._names)
        root = next(named, None)
        if root and root.endswith(_CHANGELOGS) and _is_changelog(self._folder, root):
            return [root]
        below = {
            target
            for name in candidates
            for kind, attributes in self._read(name)
            if kind in _INCLUDES
            for target in self._targets(name, kind, attributes) or ()
        }
        return [name for name in candidates if name not in below]

    def follow(self, root: str) -> None:
        pending = [self._visit(root, "")]
        while pending:
            if found := next(pending[-1], None):
                pending.append(self._visit(*found))
            else:
                pending.pop()

    def _visit(self, name: str, labels: str) -> Iterator[tuple[str, str]]:
        """Yields each file that this one includes, with the labels that it hands down."""
        if name in self._followed:
            return
        self._followed.add(name)
        if is_sql(name):
            self.steps[name] = PlannedMigration(name)
            self.changesets.inherited_labels[self._folder.path_of(name)] = labels
            return
        for kind, attributes in self._read(name):
            if kind == "property":
                self.changesets.define(attributes)
            elif kind == "changeSet":
                self.steps[name] = PlannedMigration(name, program=True)
            elif kind in _INCLUDES:
                targets = self._targets(name, kind, attributes)
                optional = (attributes.get(f"errorifmissing{end}") for end in ("", "orempty"))
                if targets is None and "false" not in optional:
                    written = attributes.get(_INCLUDES[kind])
                    cause = (
                        f"this changelog includes {written}, which is not in {self._folder.path}"
                    )
                    raise InputError.at(self._folder.path_of(name), cause)
                self.included.update(targets or ())
                if targets and self.changesets.selects(attributes):
                    handed = f"{labels},{attributes.get('labels', '')}"
                    yield from ((target, handed) for target in targets)

    def _targets(self, name: str, kind: str, attributes: Attributes) -> list[str] | None:
        written = re.sub(
            r"\$\{([^{}]+)\}",
            lambda match: self.changesets.property_value(match[1]) or match[0],
            attributes.get(_INCLUDES[kind], ""),
        )
        beside = attributes.get("relativetochangelogfile", "").lower() == "true"
        for target in _candidates(name, written, beside):
            if kind == "include":
                if target in self._names:
                    return [target] if _is_included(target) else []
                continue
            prefix = "" if target == "." else f"{target}/"
            if found := [each for each in self._folder.names if each.startswith(prefix)]:
                return [n for n in found if n != name and _is_taken(n[len(prefix) :], attributes)]
        return None

    def _read(self, name: str) -> list[_Entry]:
        if name not in self._entries:
            file = self._folder.read(name)
            self._entries[name] = _parse(file) if "databaseChangeLog" in file.text else []
            self._folder.side_files.texts[file.path] = lambda: self._used_text(name)
        return self._entries[name]

    def _used_text(self, name: str) -> str:
        """A property that no script uses may be a password, and so may a changeset's text."""
        used = self.changesets.used_properties
        entries = [
            (kind, attributes)
            for kind, attributes in self._entries[name]
            if kind != "property" or attributes.get("name", "").lower() in used
        ]
        if not name.endswith(".xml"):
            return json.dumps({"databaseChangeLog": [dict([entry]) for entry in entries]})
        from xml.etree import ElementTree

        root = ElementTree.Element("databaseChangeLog")
        root.extend(ElementTree.Element(kind, dict(attributes)) for kind, attributes in entries)
        return ElementTree.tostring(root, "unicode")


def _is_included(name: str) -> bool:
    return is_sql(name) or name.endswith(_CHANGELOGS)


def _is_taken(name: str, attributes: Attributes) -> bool:
    """By `includeAll`, to which the folder's own files are at depth 1."""
    least, most = (attributes.get(key, "") for key in ("mindepth", "maxdepth"))
    depth = name.count("/") + 1
    return (
        _is_included(name)
        and name.lower().endswith(attributes.get("endswithfilter", "").lower())
        and not (least.isdecimal() and depth < int(least))
        and not (most.isdecimal() and depth > int(most))
    )


def _candidates(changelog_name: str, written: str, beside_first: bool) -> list[str]:
    """A path is relative to its changelog, or to a class path that starts above the folder."""
    path = posixpath.normpath(re.sub(r"^classpath\*?:", "", written).replace("\\", "/").lstrip("/"))
    parts = path.split("/")
    beside = posixpath.normpath(posixpath.join(posixpath.dirname(changelog_name), path))
    rooted = ["/".join(parts[start:]) for start in range(len(parts))]
    return [beside, *rooted] if beside_first else [*rooted, beside]


def _parse(file: SourceFile) -> list[_Entry]:
    entries = _xml_entries(file) if file.path.endswith(".xml") else _tree_entries(file)
    return [
        (kind, {key.lower(): _text(value) for key, value in given.items() if kind != "changeSet"})
        for kind, given in entries
        if kind in (*_INCLUDES, "property", "changeSet")
    ]


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return "" if isinstance(value, dict | list) else str(value)


def _xml_entries(file: SourceFile) -> list[tuple[str, dict[str, object]]]:
    from xml.etree import ElementTree

    try:
        root = ElementTree.fromstring(file.text.lstrip())
    except ElementTree.ParseError as error:
        cause = f"this is not valid XML, near line {error.position[0]}"
        raise InputError.at(file.path, cause) from None
    return [(child.tag.rpartition("}")[2], dict(child.attrib)) for child in root]


def _tree_entries(file: SourceFile) -> list[tuple[str, dict[str, object]]]:
    try:
        document = json.loads(file.text)
    except (ValueError, RecursionError):  # Liquibase reads JSON with its YAML parser.
        document = read_yaml(file)
    items = document.get("databaseChangeLog") if isinstance(document, dict) else None
    return [
        (kind, attributes)
        for item in (items if isinstance(items, list) else [items])
        if isinstance(item, dict)
        for kind, attributes in item.items()
        if isinstance(attributes, dict)
    ]
