"""The files that configure a migration runner, which often lie above the migrations."""

import posixpath
from collections.abc import Iterator

from cdclint.model.files import Files

FLYWAY = ("flyway.toml", "flyway.conf", "flyway.properties", "conf/flyway.toml", "conf/flyway.conf")
LIQUIBASE = ("liquibase.properties",)
CHANGELOGS = (".xml", ".yaml", ".yml", ".json")
APPLICATION = ("application.properties", "application.yml", "application.yaml")
"""Spring Boot's and Quarkus's."""
SQITCH_CONFIG, SQITCH_PLAN = "sqitch.conf", "sqitch.plan"
COMPOSER = "composer.json"
ALL = (*FLYWAY, *LIQUIBASE, *APPLICATION, SQITCH_CONFIG, SQITCH_PLAN, COMPOSER)
# As far as from src/main/resources/db/migration/postgres to its project.
_LEVELS_UP = 6


def find_upwards(files: Files, folder: str, names: tuple[str, ...]) -> Iterator[str]:
    """The paths of these files in `folder`, and then in those that its path leads through."""
    place = posixpath.normpath(folder)
    for _ in range(_LEVELS_UP + 1):
        paths = (posixpath.normpath(posixpath.join(place, name)) for name in names)
        yield from filter(files.is_file, paths)
        if posixpath.basename(place) in ("", ".", ".."):
            return
        place = posixpath.dirname(place) or "."
