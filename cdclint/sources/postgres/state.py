"""What Postgres holds besides tables: types, schemas, publications and the search path."""

from dataclasses import dataclass, field, replace

from cdclint.model.catalog import ColumnType, Identity, Publication, PublishedTable, TypeKind
from cdclint.model.location import Location
from cdclint.sources.state.database import Database
from cdclint.sources.state.namespace import Place, is_real
from cdclint.sources.state.tables import ColumnDraft, DraftType, Name, TableDraft, resolved
from cdclint.sources.state.values import is_known, quoted


@dataclass(slots=True, eq=False)
class TypeDraft:
    """A domain has no kind of its own."""

    schema: str
    name: str
    kind: TypeKind | None
    base: DraftType = None
    members: list[str] = field(default_factory=list)
    shapes: list[TableDraft] = field(default_factory=list)
    """A composite's attributes, and then the tables made `OF` it."""


@dataclass(frozen=True, slots=True)
class TypeUse:
    draft: TypeDraft
    dimensions: int

    def resolve(self) -> ColumnType | None:
        draft = self.draft
        qualifier = "" if draft.schema == "public" else f"{quoted(draft.schema)}."
        sql = qualifier + quoted(draft.name) + "[]" * bool(self.dimensions)
        if draft.kind is not None:
            name, members = draft.name.lower(), tuple(draft.members)
            return ColumnType(sql, name, (), draft.kind, self.dimensions, members=members)
        base = resolved(draft.base)
        return base and replace(
            base,
            sql=sql,
            domain=draft.name,
            dimensions=base.dimensions + self.dimensions,
            array_of_domain=base.array_of_domain or self.dimensions > 0,
        )


@dataclass(frozen=True, slots=True)
class Member:
    location: Location
    columns: list[ColumnDraft] | None
    row_filter: bool


@dataclass(slots=True)
class PublicationDraft:
    settings: Publication
    members: dict[TableDraft, Member] = field(default_factory=dict)


class PostgresState(Database):
    dialect = "postgres"
    ignores_case = False

    def __init__(self, default_schema: str | None) -> None:
        super().__init__()
        self._default_path = list(dict.fromkeys((default_schema or "public", "public")))
        self.session_path: list[str] = []
        self.local_path: list[str] = []
        self.undo_marks: list[int] = []
        """How many changes had been made at BEGIN, and at each SAVEPOINT."""
        self.schemas = set(self._default_path)
        self.types: dict[Place, TypeDraft] = {}
        self.publication_drafts: dict[str, PublicationDraft] = {}

    def search_path(self) -> list[str]:
        return self.local_path or self.session_path or self._default_path

    def end_file(self) -> None:
        super().end_file()
        self.end_transaction()

    def end_transaction(self) -> None:
        self.local_path, self.undo_marks = [], []

    def new_table(self, place: Place, location: Location) -> TableDraft:
        return TableDraft(*place, location, self.ignores_case, identity=Identity.DEFAULT)

    def find_type(self, name: Name) -> TypeDraft | None:
        return next(filter(None, map(self.types.get, self.places(name))), None)

    def publications(self) -> dict[str, Publication]:
        return {
            name: replace(draft.settings, name=name, tables=self._published(draft))
            for name, draft in self.publication_drafts.items()
            if is_known(name)
        }

    def _published(self, draft: PublicationDraft) -> dict[str, PublishedTable]:
        return {
            table.qualified_name: PublishedTable(
                member.location,
                None if member.columns is None else tuple(each.name for each in member.columns),
                member.row_filter,
            )
            for table, member in draft.members.items()
            if self.holds(table) and is_real(table)
        }
