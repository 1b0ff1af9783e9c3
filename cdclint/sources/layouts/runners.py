"""The runners that take files by their names: what shows each, what it runs, and in what order."""

import posixpath
import re
from collections.abc import Callable

from cdclint.model.files import SourceFile
from cdclint.model.record import record
from cdclint.sources.layouts import yoyo
from cdclint.sources.layouts.folders import counted_only, plain_steps
from cdclint.sources.layouts.plan import (
    SQL,
    Folder,
    MigrationPlan,
    PlannedMigration,
    counts,
    matching,
    whole,
)
from cdclint.sources.layouts.sections import at_breakpoints, section_runner

_Order = Callable[[Folder, list[str]], list[PlannedMigration]]

_NUMBER = re.compile(r"(?:[^/0-9]*/)?([0-9]+)")
_NUMBERED = rf"[0-9]+_[^/]*{SQL}"
_ANY_SQL = rf"[^/]*{SQL}"
_UP = r"[0-9]+_[^/]*\.up\.\w+"
_COMMITTED = r"committed/[0-9]{6}[^/]*\.sql"
_HASURA = r"default/[0-9]+_[^/]*/up\.sql"
_SQLS = r"sqls/[^/]*-up\.sql"
_JS = r"\.[cm]?[jt]s"
_CHECKPOINT = re.compile(r"(?:--.*\n)*?-- atlas:checkpoint\b")
_POP_DIALECT = r"\.(postgres(?:ql)?|pg|mysql|mariadb|cockroach|sqlite3?)(?=(?:\.autocommit)?\.up\.)"
_POP_NAMES = {"postgres": ("postgres", "postgresql", "pg"), "mysql": ("mysql", "mariadb")}


def _is_graphile(folder: Folder) -> bool:
    committed = matching(_COMMITTED, folder.names)
    return bool(committed) and all(folder.files.is_file(folder.path_of(n)) for n in committed)


def _is_sqlx(folder: Folder) -> bool:
    """sqlx also runs files with no `.up`, which golang-migrate passes over."""
    names = matching(_NUMBERED, folder.forward(folder.own_sql))
    reversible = len(matching(_UP, names))
    return 0 < reversible < len(names) and (
        reversible * 2 < len(names) or any(folder.find_upwards("Cargo.toml"))
    )


def _is_supabase(folder: Folder) -> bool:
    return folder.path.rstrip("/").endswith("supabase/migrations")


def _is_atlas(folder: Folder) -> bool:
    texts = (folder.read(name).text for name in folder.forward(folder.own_sql))
    return "atlas.sum" in folder.names or any(map(_CHECKPOINT.match, texts))


def _by_name(_: Folder, names: list[str]) -> list[PlannedMigration]:
    steps = []
    for name in sorted(names):
        version = (int(number[1]),) if (number := _NUMBER.match(name)) else None
        steps.append(PlannedMigration(name, version, bool(version and counts(version))))
    return steps


def _by_number(folder: Folder, names: list[str]) -> list[PlannedMigration]:
    return sorted(_by_name(folder, names), key=lambda step: (not step.version, step.version or ()))


def _by_whole_name(_: Folder, names: list[str]) -> list[PlannedMigration]:
    """Where the name is the version, two may start with the same number."""
    return list(map(PlannedMigration, sorted(names)))


def _db_migrate(folder: Folder, names: list[str]) -> list[PlannedMigration]:
    """Each migration is a program. One that has a file in `sqls` only runs that file."""
    stems = {posixpath.splitext(name)[0]: name for name in names if "/" not in name}
    scripts = {name[len("sqls/") : -len("-up.sql")]: name for name in names if "/" in name}
    order = sorted(stems or scripts, key=lambda stem: f"{stem}.js")
    return [PlannedMigration(scripts.get(stem) or stems[stem]) for stem in order]


def _pop(folder: Folder, names: list[str]) -> list[PlannedMigration]:
    """A file for this database stands in for the general one of its version."""
    own = _POP_NAMES.get(folder.dialect or "postgres", ())
    general, particular = {}, {}
    for step in _by_name(folder, names):
        dialect = re.search(_POP_DIALECT, step.name)
        if dialect is None:
            general[step.version] = step
        elif dialect[1] in own:
            particular[step.version] = step
    return sorted((general | particular).values(), key=lambda step: step.name)


def _mybatis(folder: Folder, names: list[str]) -> list[PlannedMigration]:
    return sorted(_by_number(folder, names), key=lambda step: step.name != "bootstrap.sql")


def _play(folder: Folder, names: list[str]) -> list[PlannedMigration]:
    """Play counts up from 1, and stops at the first number that has no file."""
    steps = _by_number(folder, names)
    return [step for number, step in enumerate(steps, 1) if step.version == (number,)]


def _atlas(folder: Folder, names: list[str]) -> list[PlannedMigration]:
    """A new database starts from the latest checkpoint."""
    steps = {step.name: step for step in plain_steps(names)}
    names = sorted(names)
    marked = [at for at, name in enumerate(names) if _CHECKPOINT.match(folder.read(name).text)]
    return [steps[name] for name in names[max(marked, default=0) :]]


@record
class _Runner:
    name: str
    sign: str | Callable[[Folder], bool] | None
    """A file's name, or a test of the folder. With none, its section comments show it."""
    scripts: str
    order: _Order = _by_number
    programs: str = "(?!)"
    forward_part: Callable[[SourceFile], str] | None = None


# The first whose sign a folder shows, and that finds scripts in it, orders it.
_RUNNERS = (
    _Runner("graphile-migrate", _is_graphile, _COMMITTED, forward_part=whole),
    _Runner("db-migrate", _SQLS, _SQLS, _db_migrate, rf"[0-9][^/]*(?:{_JS}|\.coffee)", whole),
    _Runner("Hasura", _HASURA, _HASURA, forward_part=whole),
    _Runner(
        "Postgrator",
        r"[0-9]+\.do\.[^/]*",
        r"[0-9]+\.do(?:\.[^/]*)?\.sql",
        programs=rf"[0-9]+\.do(?:\.[^/]*)?{_JS}",
        forward_part=whole,
    ),
    _Runner(
        "Ragtime",
        r"[^/]*\.up\.[0-9]+\.sql",
        r"[^/]*\.up(?:\.[0-9]+)?\.sql",
        _by_whole_name,
        r"[^/]*\.edn",
        at_breakpoints,
    ),
    _Runner(
        "Pop",
        rf"[0-9]+_[^/.]*(?:{_POP_DIALECT}[^/]*|\.up\.fizz)",
        r"[0-9]+_[^/]*\.up\.sql",
        _pop,
        r"[0-9]+_[^/]*\.up\.fizz",
        whole,
    ),
    _Runner("sqlx", _is_sqlx, _NUMBERED),
    _Runner(
        "golang-migrate",
        _UP,
        r"[0-9]+_[^/]*\.up\.(?!ya?ml$|json$)\w+",
        programs=r"[0-9]+_[^/]*\.up\.ya?ml",
        forward_part=at_breakpoints,
    ),
    _Runner(
        "Migratus",
        r"[0-9]+-[^/0-9][^/]*\.up\.sql",
        r"(?:[^/0-9]*/)?[0-9]+-[^/]*\.up\.sql",
        programs=r"[0-9]+-[^/]*\.edn",
        forward_part=at_breakpoints,
    ),
    _Runner("Supabase", _is_supabase, r"[0-9]+_[^/]*\.sql", _by_name, forward_part=whole),
    _Runner("goose", None, _NUMBERED, programs=r"[0-9]+_[^/]*(?<!_test)\.go"),
    _Runner("dbmate", None, rf"[0-9][^/]*{SQL}", _by_name),
    _Runner("tern", None, _NUMBERED),
    _Runner("MyBatis Migrations", None, rf"{_NUMBERED}|bootstrap\.sql", _mybatis),
    _Runner("Play", None, r"0*[1-9][0-9]*\.sql", _play),
    _Runner("sql-migrate", None, _ANY_SQL, lambda *given: counted_only(_by_number(*given))),
    _Runner("Atlas", _is_atlas, _ANY_SQL, _atlas),
    _Runner("yoyo", yoyo.is_yoyo, _ANY_SQL, yoyo.by_dependencies, r"(?!__)[^/]*\.py", whole),
    _Runner(
        "node-pg-migrate",
        None,
        _ANY_SQL,
        lambda _, names: plain_steps(names),
        rf"[0-9][^/]*(?<!\.d){_JS}",
    ),
)


def known_runner(folder: Folder) -> MigrationPlan | None:
    names = folder.forward(folder.names)
    texts = (folder.read(name).text for name in folder.forward(folder.own_sql))
    commented = next(filter(None, map(section_runner, texts)), None)
    for runner in _RUNNERS:
        if _shows(folder, runner, commented) and (scripts := matching(runner.scripts, names)):
            programs = set(matching(runner.programs, names))
            steps = runner.order(folder, [*scripts, *programs])
            known = {step.name for step in steps}
            if runner.order in (_atlas, _pop):  # Covered by a checkpoint, or another database's.
                known.update(scripts)
            others = [name for name in folder.forward(folder.sql) if name not in known]
            return MigrationPlan(runner.name, steps, others, runner.forward_part, not_sql=programs)
    return None


def _shows(folder: Folder, runner: _Runner, commented: str | None) -> bool:
    if isinstance(runner.sign, str):
        return bool(matching(runner.sign, folder.names))
    return runner.sign(folder) if runner.sign else runner.name == commented
