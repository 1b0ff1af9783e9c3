"""Liquibase's changelogs, as far as they put changesets and SQL files in order."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace

from cdclint.model.errors import InputError
from cdclint.model.location import Location
from cdclint.project.runner_files import CHANGELOGS
from cdclint.sources.layouts.changelogs import Element, as_xml, read_changelog
from cdclint.sources.layouts.changesets import Attributes, Changesets
from cdclint.sources.layouts.plan import Folder, MigrationPlan, PlannedMigration, is_sql
from cdclint.sources.layouts.programs import Program

_INCLUDES = {"include": "file", "includeAll": "path"}
# What these hold shapes no table, and may be a password.
_OF_DATA = re.compile(
    r"insert|update|delete|load\w*Data|executeCommand|custom\w+|rollback|output|sqlCheck"
    r"|create(Procedure|View|Function|Trigger)"
)
_RUN_ORDERS = {"first": -1, "last": 1}


def changelog(folder: Folder, root: str | None = None) -> MigrationPlan | None:
    """From `root`, or else from the changelogs that no other includes."""
    run = _Update(folder)
    names = [name for name in folder.names if name.lower().endswith(CHANGELOGS)]
    likely = [name for name in names if re.search("change|master|root|liquibase", name, re.I)]
    if not (likely or any(map(is_sql, folder.names))):
        likely = names
    if names:
        for each in [root] if root else run.roots([n for n in likely if _is_changelog(folder, n)]):
            run.follow(each)
    if not (run.steps or run.program):
        return None
    return MigrationPlan(
        "Liquibase",
        list(run.steps.values()),
        []
        if root
        else [name for name in folder.names if is_sql(name) and name not in run.included],
        forward_part=run.changesets.forward_part,
        default_schema=run.changesets.option("defaultSchemaName", "defaultSchema") or None,
        program=run.program,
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
        self._roots: dict[str, Element] = {}
        self._order: list[Element] = []
        self._with_changes: dict[str, None] = {}
        self._followed: set[str] = set()
        self.changesets = Changesets(folder)
        self.steps: dict[str, PlannedMigration] = {}
        self.included: set[str] = set()
        """Also what is included and then turned off."""

    @property
    def program(self) -> Program | None:
        """None if the changelogs only include SQL files."""
        files = tuple(map(self._folder.read, self._with_changes))
        order = sorted(self._order, key=lambda each: _RUN_ORDERS.get(each.get("runOrder"), 0))
        return Program("Liquibase", files, changesets=tuple(order)) if files else None

    def roots(self, candidates: list[str]) -> list[str]:
        written = self.changesets.option("changeLogFile", "changeLog")
        named = (name for name in _candidates("", written, False) if name in self._names)
        root = next(named, None)
        if root and root.lower().endswith(CHANGELOGS) and _is_changelog(self._folder, root):
            return [root]
        below = {
            target
            for name in candidates
            for entry in self._read(name).children
            if entry.kind in _INCLUDES
            for target in self._targets(name, entry.kind, entry.attributes) or ()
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
            script = self._script(name, self.changesets.forward_part(self._folder.read(name)))
            self._order.append(Element("changeSet", script.location, children=[script]))
            return
        root = self._read(name)
        for entry in root.children if self.changesets.selects(root.attributes) else ():
            kind, attributes = entry.kind, entry.attributes
            if kind == "property":
                self.changesets.define(attributes)
            elif kind == "changeSet":
                self._with_changes[name] = None
                changes = [self._change(name, each) for each in entry.children]
                if self.changesets.selects(attributes, labels):
                    own = root.attributes | attributes
                    self._order.append(Element(kind, entry.location, own, [*filter(None, changes)]))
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

    def _script(self, name: str, sql: str) -> Element:
        return Element("sql", Location(self._folder.path_of(name), 1), {"sql": sql}, sql_line=1)

    def _change(self, name: str, change: Element) -> Element | None:
        """With its properties filled, unless it is for another database."""
        changesets, attributes = self.changesets, change.attributes
        if change.kind == "sqlFile":
            found = self._targets(name, change.kind, attributes) or []
            self.included.update(found)
            if found and changesets.selects(attributes):
                self.steps[found[0]] = PlannedMigration(found[0])
                change = self._script(found[0], self._folder.read(found[0]).text)
        if not changesets.selects(attributes):
            return None
        own = {key: changesets.filled(value) for key, value in change.attributes.items()}
        if change.kind == "sql":
            own["sql"] = changesets.delimited(own.get("sql", ""), attributes)
        elif change.kind == "dbms":
            own["matches"] = str(changesets.is_for_database(change.get("type")))
        inner = filter(None, (self._change(name, each) for each in change.children))
        return replace(change, attributes=own, children=list(inner))

    def _targets(self, name: str, kind: str, attributes: Attributes) -> list[str] | None:
        written = re.sub(
            r"\$\{([^{}]+)\}",
            lambda match: self.changesets.property_value(match[1]) or match[0],
            attributes.get(_INCLUDES.get(kind, "path"), ""),
        )
        beside = attributes.get("relativetochangelogfile", "").lower() == "true"
        for target in _candidates(name, written, beside):
            if kind != "includeAll":
                if target in self._names:
                    return [target] if kind == "sqlFile" or _is_included(target) else []
                continue
            prefix = "" if target == "." else f"{target}/"
            if found := [each for each in self._folder.names if each.startswith(prefix)]:
                return [n for n in found if n != name and _is_taken(n[len(prefix) :], attributes)]
        return None

    def _read(self, name: str) -> Element:
        if name not in self._roots:
            file = self._folder.read(name)
            is_one = "databaseChangeLog" in file.text
            root = read_changelog(file) if is_one else Element("", Location(file.path))
            for element in root.walk():
                self._keep_what_shapes(element)
            self._roots[name] = root
            self._folder.side_files.texts[file.path] = lambda: self._used_text(root, file.text)
        return self._roots[name]

    def _keep_what_shapes(self, element: Element) -> None:
        if _OF_DATA.fullmatch(element.kind):
            element.attributes, element.children = {}, []
        elif element.kind == "column":
            element.attributes.pop("value", None)
        elif sql := element.get("sql"):
            scrub = self._folder.side_files.scrub_sql
            element.attributes["sql"] = scrub(sql, self._folder.dialect or "")

    def _used_text(self, root: Element, original: str) -> str:
        """A property that nothing uses may be a password."""
        used = self.changesets.used_properties
        kept = [e for e in root.children if e.kind != "property" or e.get("name").lower() in used]
        return as_xml(replace(root, children=kept), original) if root.kind else ""


def _is_included(name: str) -> bool:
    return is_sql(name) or name.lower().endswith(CHANGELOGS)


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
