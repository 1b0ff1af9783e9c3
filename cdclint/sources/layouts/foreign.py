"""Recognises migrations that cdclint does not read, and says how to get SQL from their tool."""

import re

from cdclint.model.errors import InputError
from cdclint.model.files import SourceFile
from cdclint.model.record import record
from cdclint.sources.layouts.plan import Folder

_DUMP = (
    "apply them to a scratch database, then run `pg_dump --schema-only` or `mysqldump --no-data`"
)
# Enough files to find a migration among a folder's helpers, and few enough to stay quick.
_SAMPLES = 12


@record
class _Tool:
    name: str
    suffixes: tuple[str, ...]
    mark: str
    advice: str


_TOOLS = (
    _Tool(
        "Alembic",
        (".py",),
        r"\bdown_revision\b|\b(?:from|import) alembic\b",
        "run `alembic upgrade head --sql > schema.sql`",
    ),
    _Tool(
        "Django",
        (".py",),
        r"\bmigrations\.Migration\b|\bdjango\.db\b.*\bmigrations\b",
        "run `python manage.py sqlmigrate APP NAME` for each, or `python manage.py migrate` and"
        " then `pg_dump --schema-only` or `mysqldump --no-data`",
    ),
    _Tool(
        "Rails",
        (".rb",),
        r"\bActiveRecord::(?:Migration|Schema)\b|\b(?:create_table|add_column)\b",
        "run `bin/rails db:schema:dump`, which writes db/schema.rb or db/structure.sql",
    ),
    _Tool(
        "Laravel",
        (".php",),
        r"\bIlluminate\\|\bSchema::\w+\(",
        "run `php artisan schema:dump`, which writes to database/schema",
    ),
    _Tool(
        "Entity Framework",
        (".cs",),
        r"\bMigrationBuilder\b",
        "run `dotnet ef migrations script > schema.sql`",
    ),
    _Tool("Aerich", (".py",), r"\bBaseDBAsyncClient\b", _DUMP),
    _Tool("Phinx", (".php",), r"\bPhinx\\", _DUMP),
    _Tool("Ecto", (".exs",), r"\bEcto\.Migration\b", "run `mix ecto.dump`"),
    _Tool("Doctrine", (".php",), r"\bAbstractMigration\b", _DUMP),
    _Tool("TypeORM", (".ts", ".js"), r"\bqueryRunner\.", _DUMP),
    _Tool("Sequelize", (".ts", ".js", ".cjs"), r"\bqueryInterface\.", _DUMP),
    _Tool("Knex", (".ts", ".js", ".cjs", ".mjs"), r"\bknex\.schema\b", _DUMP),
)


def refuse_foreign_file(file: SourceFile) -> None:
    for tool in _TOOLS:
        if file.path.endswith(tool.suffixes) and re.search(tool.mark, file.text):
            raise _refusal(file.path, tool)


def refuse_foreign_folder(folder: Folder) -> None:
    names = [name for name in folder.names if not name.endswith(".sql")]
    if folder.own_sql:  # Deeper folders may be an application that lies beside its schema.
        names = [n for n in names if "/" not in n or n.startswith(("versions/", "migrate/"))]
    for tool in _TOOLS:
        own = [n for n in names if n.endswith(tool.suffixes)]
        # Numbered files are the likeliest migrations.
        own.sort(key=lambda name: not name.rpartition("/")[2][:1].isdigit())
        if any(re.search(tool.mark, folder.read(name).text) for name in own[:_SAMPLES]):
            raise _refusal(folder.path, tool)


def _refusal(path: str, tool: _Tool) -> InputError:
    cause = f"these are {tool.name} migrations, which cdclint does not read in this form"
    return InputError.at(path, f"{cause}; {_instead(tool.advice)}")


def _instead(advice: str) -> str:
    return f"{advice}, and pass that instead; or give `cdclint live` the database's --source-url"


OTHER_TOOL = f"if these are another tool's migrations, {_instead(_DUMP)}"
