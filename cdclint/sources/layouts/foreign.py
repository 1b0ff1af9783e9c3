"""Recognises migrations that cdclint does not read, and says how to get SQL from their tool."""

import re
from collections.abc import Callable

from cdclint.model.errors import InputError
from cdclint.model.files import SourceFile
from cdclint.sources.layouts.plan import Folder

_DUMP = (
    "apply them to a scratch database, then run `pg_dump --schema-only` or `mysqldump --no-data`"
)
# Enough files to find a migration among a folder's helpers, and few enough to stay quick.
_SAMPLES = 12
_ADVICE = {
    "Alembic": "run `alembic upgrade head --sql > schema.sql`",
    "Django": "run `python manage.py sqlmigrate APP NAME` for each, or `python manage.py migrate`"
    " and then `pg_dump --schema-only` or `mysqldump --no-data`",
    "Rails": "run `bin/rails db:schema:dump`, which writes db/schema.rb or db/structure.sql",
    "Laravel": "run `php artisan schema:dump`, which writes to database/schema",
    "Entity Framework": "run `dotnet ef migrations script > schema.sql`",
    "Ecto": "run `mix ecto.dump`",
}
# By tool: the endings of its migrations, and what each of them holds.
_TOOLS: dict[str, tuple[str | tuple[str, ...], str]] = {
    "Alembic": (".py", r"\bdown_revision\b|\b(?:from|import) alembic\b"),
    "Django": (".py", r"\bmigrations\.Migration\b|\bdjango\.db\b.*\bmigrations\b"),
    "Rails": (".rb", r"\bActiveRecord::(?:Migration|Schema)\b|\b(?:create_table|add_column)\b"),
    "Laravel": (".php", r"\bIlluminate\\|\bSchema::\w+\("),
    "Entity Framework": (".cs", r"\bMigrationBuilder\b"),
    "Aerich": (".py", r"\bBaseDBAsyncClient\b"),
    "Phinx": (".php", r"\bPhinx\\"),
    "Ecto": (".exs", r"\bEcto\.Migration\b"),
    "Doctrine": (".php", r"\bAbstractMigration\b"),
    "TypeORM": ((".ts", ".js"), r"\bqueryRunner\."),
    "Sequelize": ((".ts", ".js", ".cjs"), r"\bqueryInterface\."),
    "Knex": ((".ts", ".js", ".cjs", ".mjs"), r"\bknex\.schema\b"),
}


def refuse_foreign_file(file: SourceFile) -> None:
    _refuse(file.path, [file.path], lambda _: file)


def refuse_foreign_folder(folder: Folder) -> None:
    names = folder.other
    if folder.own_sql:  # Deeper folders may be an application that lies beside its schema.
        names = [n for n in names if "/" not in n or n.startswith(("versions/", "migrate/"))]
    # Numbered files are the likeliest migrations.
    names = sorted(names, key=lambda name: not name.rpartition("/")[2][:1].isdigit())
    _refuse(folder.path, names, folder.read)


def _refuse(path: str, names: list[str], read: Callable[[str], SourceFile]) -> None:
    for tool, (endings, mark) in _TOOLS.items():
        samples = [name for name in names if name.endswith(endings)][:_SAMPLES]
        if any(re.search(mark, read(name).text) for name in samples):
            cause = f"these are {tool} migrations, which cdclint does not read in this form"
            raise InputError.at(path, f"{cause}; {_instead(_ADVICE.get(tool, _DUMP))}")


def _instead(advice: str) -> str:
    return f"{advice}, and pass that instead; or give `cdclint live` the database's --source-url"


OTHER_TOOL = f"if these are another tool's migrations, {_instead(_DUMP)}"
