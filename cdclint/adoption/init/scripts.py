"""Finds the folders and files of SQL, and tells their dialect from their words."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product

from cdclint.adoption.init.survey import Survey
from cdclint.model.errors import InputError
from cdclint.project.text import SIZE_LIMIT
from cdclint.sources.layouts import read_history
from cdclint.sources.layouts.plan import numbered_step

WAREHOUSES = ("clickhouse", "snowflake", "bigquery", "iceberg")
OTHER = "other"

# The first that matches decides.
_MARKS = {
    "clickhouse": r"ENGINE\s*=?\s*(?:\w*MergeTree|Kafka|Null|Distributed)\b|\bNullable\("
    r"|\bLowCardinality\(|\bMATERIALIZED\s+VIEW\s[^;(]*\bTO\s",
    "iceberg": r"\bUSING\s+iceberg\b|'table_type'\s*=\s*'iceberg'",
    "sqlserver": r"^GO\s*$|\bsp_cdc_|\[dbo\]|\bOBJECT_ID\(|\(MAX\)"
    r"|\bDATETIME2\b|\bUNIQUEIDENTIFIER\b",
    "oracle": r"\bVARCHAR2\b|\bSUPPLEMENTAL\s+LOG\b",
    OTHER: r"'connector'\s*=|\bkafka_topic\s*=",
    "snowflake": r"\bRECORD_(?:CONTENT|METADATA)\b|\w[\"\s]+VARIANT\s*[,)]|\bTIMESTAMP_[NL]?TZ\b"
    r"|\w[\"\s]+NUMBER\s*\(\d",
    "bigquery": r"\b(?:INT64|FLOAT64|BIGNUMERIC)\b|\bSTRUCT<",
    "mysql": r"\bAUTO_INCREMENT\b|\bENGINE\s*=\s*InnoDB|\b(?:TINYINT|LONGTEXT|UNSIGNED)\b"
    r"|TABLE\s+`",
    "postgres": r"\b(?:(?:BIG)?SERIAL|JSONB|TIMESTAMPTZ|BYTEA|PUBLICATION|REPLICA\s+IDENTITY)\b",
}
_OTHER_PRODUCT = re.compile(r"(?<![a-z])(?:vitess|cassandra|db2|informix|ifx|spanner)(?![a-z])")
_DDL = re.compile(r"\b(?:CREATE|ALTER)\s+(?:\w+\s+){0,4}?(?:TABLE|VIEW|PUBLICATION)\b", re.I)
_CREATED = re.compile(r"\bCREATE\s+TABLE\s+(?:IF\s+NOT\s+EXISTS\s+)?([\w.`\"]+)", re.I)
_COMMENT = re.compile(r"--[^\n]*|/\*.*?\*/", re.DOTALL)
_OWN_FOLDER = ("migration.sql", "up.sql", "down.sql")
_MIGRATION_FOLDER = re.compile(r"(?:.*/)?(?:migrations?|migrate|versions|changelogs?)(?=/)", re.I)
_ROOT_CHANGELOG = r"(?:^changelog|master|root)\.(?:xml|ya?ml|json)$"
_SAMPLE = 200_000


@dataclass(frozen=True)
class Script:
    """A folder or file that could be given as migrations or as a sink."""

    path: str
    dialect: str | None
    """None where no word of it is particular to one database."""
    text: str

    def repeats(self, other: "Script") -> bool:
        """Whether both create one table in one kind of database."""
        return self.dialect == other.dialect and any(
            f".{one}".endswith(f".{two}") or two.endswith(f".{one}")
            for bare, names in self._created.items()
            for one, two in product(names, other._created.get(bare, ()))
        )

    @cached_property
    def _created(self) -> dict[str, set[str]]:
        """By its last part, each way that a table's name is written."""
        names = defaultdict(set)
        for name in _CREATED.findall(re.sub('[`"]', "", self.text)):
            names[name.rpartition(".")[2]].add(name)
        return names


def find_scripts(survey: Survey) -> list[Script]:
    folders: dict[str, list[Script]] = defaultdict(list)
    projects = [posixpath.dirname(path) for path in survey.paths if path.endswith(".sqlproj")]
    for path, text in survey.matching(r"\.(?:sql|ddl|pgsql|psql)$", SIZE_LIMIT):
        code = _COMMENT.sub("", text[:_SAMPLE])
        if _DDL.search(code):
            folders[_project_of(path, projects) or _folder_of(path)].append(
                Script(path, _dialect(path, code), code)
            )
    plain = (script for folder, files in folders.items() for script in _grouped(folder, files))
    return [*plain, *_other_migrations(survey, set(folders))]


def _project_of(path: str, projects: list[str]) -> str | None:
    return next((each or "." for each in projects if not each or path.startswith(f"{each}/")), None)


def _folder_of(path: str) -> str:
    """Some layouts have a folder for each migration, release or year."""
    folder, name = posixpath.split(path)
    parent, own = posixpath.split(folder)
    in_series = numbered_step(own).version and _MIGRATION_FOLDER.match(folder)
    return (parent if in_series or name.lower() in _OWN_FOLDER else folder) or "."


def _dialect(path: str, code: str) -> str | None:
    marked = (name for name, mark in _MARKS.items() if re.search(mark, code, re.I | re.M))
    named = (name for name in (*WAREHOUSES, "mysql", "postgres") if name in path.lower())
    found = OTHER if _OTHER_PRODUCT.search(path.lower()) else next(marked, None)
    # Other databases have these too, and SQL Server has MySQL's TINYINT.
    if found in (None, "mysql") and re.search(r"\bIDENTITY\s*\(\d|\bdbo\.", code, re.I):
        return "sqlserver"
    # These types are ClickHouse's too, and a repository may be named after its warehouse.
    if found == "bigquery" and re.search(r"\b(?:Int64|Float64)\b", code):
        return "clickhouse"
    if found is None and re.search(r"\bCREATE\s+TABLE\b[^;]*\bPRIMARY\s+KEY\b", code, re.I):
        return None
    return found or next(named, None)


def _grouped(folder: str, files: list[Script]) -> Iterator[Script]:
    """The folder, if it holds one version of one database's SQL, and otherwise each file."""
    dialects = {each.dialect for each in files} - {None}
    if "oracle" in dialects:  # Both have NUMBER.
        dialects.discard("snowflake")
    numbered = all(numbered_step(each.path.removeprefix(f"{folder}/")).version for each in files)
    warehouse = not dialects.isdisjoint(WAREHOUSES)
    plain_tables = any(
        each.dialect is None and "PRIMARY KEY" in each.text.upper() for each in files
    )
    if numbered and not warehouse and OTHER not in dialects and len(dialects) > 1:
        dialects = set()
    rivals = warehouse and not numbered and any(a.repeats(b) for a, b in combinations(files, 2))
    is_mixed = len(dialects) > 1 or rivals or (warehouse and plain_tables)
    if is_mixed or (folder == "." and not numbered):
        yield from files
    elif len(files) == 1 and not numbered and not _MIGRATION_FOLDER.match(files[0].path):
        yield files[0]
    else:
        yield Script(folder, next(iter(dialects), None), "\n".join(each.text for each in files))


def _other_migrations(survey: Survey, with_sql: set[str]) -> Iterator[Script]:
    """An ORM's. The reader of layouts says which folders those are, or how to dump them."""
    folders = {match[0] for path in survey.paths if (match := _MIGRATION_FOLDER.match(path))}
    # One Django project has a folder of migrations in each app.
    apps = {each: posixpath.dirname(posixpath.dirname(each)) or "." for each in folders - with_sql}
    projects = sorted(project for project, count in Counter(apps.values()).items() if count > 1)
    django: set[str | None] = set()
    changelogs = (
        path
        for path, text in survey.matching(_ROOT_CHANGELOG, SIZE_LIMIT)
        if "databaseChangeLog" in text and not _MIGRATION_FOLDER.match(path)
    )
    for path in (*survey.named("schema.rb"), *changelogs, *projects, *sorted(apps)):
        if apps.get(path) in django:  # Alone, it would lack the keys that it refers to.
            continue
        try:
            program = read_history(survey.files, path).program
        except InputError as error:
            if "which cdclint does not read" in str(error):
                survey.refuse(path, error)
        else:
            django.update([path] if program and program.tool == "Django" else [])
            yield Script(path, None, "")
