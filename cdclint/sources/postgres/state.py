"""What Postgres holds besides tables: types, schemas, publications and the search path."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from cdclint.model.catalog import ColumnType, Identity, Publication, PublishedTable, TypeKind
from cdclint.model.location import Location
from cdclint.model.record import record, replace
from cdclint.sources.state.catalog_builder import CatalogBuilder
from cdclint.sources.state.namespace import Place, is_real
from cdclint.sources.state.tables import ColumnBuilder, DeclaredType, Name, TableBuilder, resolved
from cdclint.sources.state.values import is_known
from cdclint.sql.dialects import POSTGRES
from cdclint.sql.quoting import quoted


@dataclass(eq=False, repr=False)
class TypeBuilder:
    """A type that a migration defines. A domain has no kind of its own."""

    schema: str
    name: str
    kind: TypeKind | None
    base: DeclaredType = None
    members: list[str] = field(default_factory=list)
    shapes: list[TableBuilder] = field(default_factory=list)
    """A composite's attributes, and then the tables made `OF` it."""


@record
class TypeUse:
    builder: TypeBuilder
    dimensions: int

    def resolve(self) -> ColumnType | None:
        builder = self.builder
        qualifier = "" if builder.schema == "public" else f"{quoted(builder.schema)}."
        sql = qualifier + quoted(builder.name) + "[]" * bool(self.dimensions)
        if builder.kind is not None:
            name, members = builder.name.lower(), tuple(builder.members)
            return ColumnType(sql, name, (), builder.kind, self.dimensions, members=members)
        base = resolved(builder.base)
        return base and replace(
            base,
            sql=sql,
            domain=builder.name,
            dimensions=base.dimensions + self.dimensions,
            array_of_domain=base.array_of_domain or self.dimensions > 0,
        )


@record
class PublicationMember:
    location: Location
    columns: list[ColumnBuilder] | None
    row_filter: bool


@dataclass(eq=False, repr=False)
class PublicationBuilder:
    """A publication, whose members follow their tables' renames."""

    settings: Publication
    members: dict[TableBuilder, PublicationMember] = field(default_factory=dict)

    def set_schemas(self, schemas: Iterable[str]) -> None:
        self.settings = replace(self.settings, schemas=tuple(dict.fromkeys(schemas)))


class PostgresState(CatalogBuilder):
    dialect = POSTGRES

    def __init__(self, default_schema: str | None) -> None:
        super().__init__()
        self._default_path = list(dict.fromkeys((default_schema or "public", "public")))
        self.session_path: list[str] = []
        self.local_path: list[str] = []
        self.undo_marks: list[int] = []
        """How many changes had been made at BEGIN, and at each SAVEPOINT."""
        self.schemas = set(self._default_path)
        self.types: dict[Place, TypeBuilder] = {}
        self.publication_builders: dict[str, PublicationBuilder] = {}

    def search_path(self) -> list[str]:
        return self.local_path or self.session_path or self._default_path

    def new_session(self) -> None:
        # The earlier path stays behind the default, since the runner's URL may name it too.
        self._default_path = list(dict.fromkeys((*self._default_path, *self.session_path)))
        self.session_path = []

    def end_file(self) -> None:
        super().end_file()
        self.end_transaction()

    def end_transaction(self) -> None:
        self.local_path, self.undo_marks = [], []

    def new_table(self, place: Place, location: Location) -> TableBuilder:
        return TableBuilder(*place, location, self.dialect.ignores_case, identity=Identity.DEFAULT)

    def find_type(self, name: Name) -> TypeBuilder | None:
        return next(filter(None, map(self.types.get, self.places(name))), None)

    def publications(self) -> dict[str, Publication]:
        return {
            name: replace(builder.settings, name=name, tables=self._published(builder))
            for name, builder in self.publication_builders.items()
            if is_known(name)
        }

    def _published(self, builder: PublicationBuilder) -> dict[str, PublishedTable]:
        return {
            table.qualified_name: PublishedTable(
                member.location,
                None if member.columns is None else tuple(each.name for each in member.columns),
                member.row_filter,
            )
            for table, member in builder.members.items()
            if self.holds(table) and is_real(table)
        }
