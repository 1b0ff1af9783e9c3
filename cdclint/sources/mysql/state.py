"""What MySQL holds besides tables: the database in use."""

from cdclint.model.catalog import UNNAMED_DATABASE
from cdclint.model.location import Location
from cdclint.sources.state.catalog_builder import CatalogBuilder
from cdclint.sources.state.tables import Name, TableBuilder
from cdclint.sql.dialects import MYSQL


class MysqlState(CatalogBuilder):
    dialect = MYSQL

    def __init__(self, default_schema: str | None) -> None:
        super().__init__()
        self._default = default_schema
        self.current = default_schema or UNNAMED_DATABASE

    def search_path(self) -> list[str]:
        return [self.current]

    def new_session(self) -> None:
        self.current = self._default or self.current

    def altered(
        self, name: Name, location: Location, if_exists: bool = False
    ) -> TableBuilder | None:
        """A name in another case works only on a server that ignores case, so take it for one."""
        if self.find(name) is None and not if_exists:
            schema = self.home(name)[0].lower()
            for table in self.tables_named(name[-1]):
                if table.schema.lower() == schema:
                    return table
        return super().altered(name, location, if_exists)
