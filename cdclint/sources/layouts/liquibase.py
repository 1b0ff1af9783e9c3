"""Liquibase's changelogs, as far as they put changesets and SQL files in order."""

import posixpath
import re
from collections.abc import Iterator

from cdclint.model.errors import InputError
from cdclint.model.location import Location
from cdclint.model.record import replace
from cdclint.project.runner_files import CHANGELOGS
from cdclint.sources.layouts.changelogs import Element, as_xml, read_changelog
from cdclint.sources.layouts.changesets import Changesets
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
    for each in [root] if root else run.roots():
        run.follow(each)
    if not (run.scripts or run.with_changes):
        return None
    files = tuple(map(folder.read, run.with_changes))
    order = sorted(run.order, key=lambda each: _RUN_ORDERS.get(each.get("runOrder"), 0))
    return MigrationPlan(
        "Liquibase",
        list(map(PlannedMigration, run.scripts)),
        [] if root else [name for name in folder.sql if name not in run.included],
        run.changesets.forward_part,
        default_schema=run.changesets.option("defaultSchemaName", "defaultSchema") or None,
        program=Program("Liquibase", files, changesets=tuple(order)) if files else None,
    )


def _is_changelog(folder: Folder, name: str) -> bool:
    return folder.files.is_file(folder.path_of(name)) and (
        "databaseChangeLog" in folder.read(name).text
    )


class _Update:
    """Follows the changelogs as `liquibase update` does."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._roots: dict[str, Element] = {}
        self._followed: set[str] = set()
        self.changesets = Changesets(folder)
        self.order: list[Element] = []
        self.scripts: dict[str, None] = {}
        self.with_changes: dict[str, None] = {}
        """The changelogs that do more than include other files."""
        self.included: set[str] = set()
        """Also what is included and then turned off."""

    def roots(self) -> list[str]:
        folder = self._folder
        names = [name for name in folder.other if name.lower().endswith(CHANGELOGS)]
        likely = [name for name in names if re.search("change|master|root|liquibase", name, re.I)]
        found = [n for n in (likely if likely or folder.sql else names) if _is_changelog(folder, n)]
        written = self.changesets.option("changeLogFile", "changeLog")
        root = next((name for name in _candidates("", written, False) if name in folder.names), "")
        if root in names and _is_changelog(folder, root):
            return [root]
        below = {
            target
            for name in found
            for entry in self._read(name).children
            if entry.kind in _INCLUDES
            for target in self._targets(name, entry) or ()
        }
        return [name for name in found if name not in below]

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
            self.changesets.inherited_labels[self._folder.path_of(name)] = labels
            script = self._script(name, self.changesets.forward_part(self._folder.read(name)))
            self.order.append(Element("changeSet", script.location, children=[script]))
            return
        root = self._read(name)
        for entry in root.children if self.changesets.selects(root.attributes) else ():
            if entry.kind == "property":
                self.changesets.define(entry.attributes)
            elif entry.kind == "changeSet":
                self.with_changes[name] = None
                changes, own = self._changes(name, entry), root.attributes | entry.attributes
                if self.changesets.selects(entry.attributes, labels):
                    self.order.append(Element(entry.kind, entry.location, own, changes))
            elif entry.kind in _INCLUDES:
                handed = f"{labels},{entry.get('labels')}"
                yield from ((target, handed) for target in self._include(name, entry))

    def _include(self, name: str, entry: Element) -> list[str]:
        targets, folder = self._targets(name, entry), self._folder
        is_optional = "false" in (entry.get("errorIfMissing"), entry.get("errorIfMissingOrEmpty"))
        if targets is None and not is_optional:
            written = entry.attributes.get(_INCLUDES[entry.kind])
            cause = f"this changelog includes {written}, which is not in {folder.path}"
            raise InputError.at(folder.path_of(name), cause)
        self.included.update(targets or ())
        return targets if targets and self.changesets.selects(entry.attributes) else []

    def _script(self, name: str, sql: str) -> Element:
        self.scripts[name] = None
        return Element("sql", Location(self._folder.path_of(name), 1), {"sql": sql}, sql_line=1)

    def _changes(self, name: str, parent: Element) -> list[Element]:
        """With their properties filled, and without those that are for another database."""
        changesets, changes = self.changesets, []
        for written in parent.children:
            found = (self._targets(name, written) or []) if written.kind == "sqlFile" else []
            self.included.update(found)
            if not changesets.selects(written.attributes):
                continue
            change = self._script(found[0], self._folder.read(found[0]).text) if found else written
            own = {key: changesets.filled(value) for key, value in change.attributes.items()}
            if change.kind == "sql":
                own["sql"] = changesets.delimited(own.get("sql", ""), written.attributes)
            elif change.kind == "dbms":
                own["matches"] = str(changesets.is_for_database(change.get("type")))
            changes.append(replace(change, attributes=own, children=self._changes(name, change)))
        return changes

    def _targets(self, name: str, entry: Element) -> list[str] | None:
        written = re.sub(
            r"\$\{([^{}]+)\}",
            lambda match: self.changesets.property_value(match[1]) or match[0],
            entry.get(_INCLUDES.get(entry.kind, "path")),
        )
        for target in _candidates(name, written, entry.has("relativeToChangelogFile")):
            if entry.kind != "includeAll":
                if target in self._folder.names:
                    return [target] if entry.kind == "sqlFile" or _is_included(target) else []
                continue
            prefix = "" if target == "." else f"{target}/"
            if found := [each for each in self._folder.names if each.startswith(prefix)]:
                return [n for n in found if n != name and _is_taken(n[len(prefix) :], entry)]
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
        elif (scrub := self._folder.side_files.scrub_sql) and element.get("sql"):
            element.attributes["sql"] = scrub(element.get("sql"), self._folder.dialect or "")

    def _used_text(self, root: Element, original: str) -> str:
        """A property that nothing uses may be a password."""
        used = self.changesets.used_properties
        kept = [e for e in root.children if e.kind != "property" or e.get("name").lower() in used]
        return as_xml(replace(root, children=kept), original) if root.kind else ""


def _is_included(name: str) -> bool:
    return is_sql(name) or name.lower().endswith(CHANGELOGS)


def _is_taken(name: str, entry: Element) -> bool:
    """By `includeAll`, to which the folder's own files are at depth 1."""
    least, most, depth = entry.get("minDepth"), entry.get("maxDepth"), name.count("/") + 1
    return (
        _is_included(name)
        and name.lower().endswith(entry.get("endsWithFilter").lower())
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
