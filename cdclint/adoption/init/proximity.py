"""Which files may belong with a connector, in a repository that may hold many projects."""

import posixpath
import re
from collections.abc import Collection

from cdclint.adoption.init.survey import Survey

_COMPOSE = re.compile(r"(?:^|/)(?:docker-)?compose[\w.-]*\.ya?ml$")
_FEW_PROJECTS = 3


def nearness(path: str, other: str) -> int:
    """How many folders two paths start with in common."""
    common = posixpath.commonpath([path, other])
    return len(common.split("/")) if common else 0


def _last_word(path: str) -> str:
    return re.split(r"[\W_]", posixpath.splitext(path)[0])[-1]


class Proximity:
    def __init__(self, survey: Survey, connectors: Collection[str]) -> None:
        self._connectors = connectors
        self._composes = list(filter(_COMPOSE.search, survey.paths))
        self._projects = set(map(posixpath.dirname, self._composes))
        self._depths = {each: self._project_depth(each) for each in connectors}
        self._has_many = len(self._projects) > _FEW_PROJECTS
        self._is_collection = self._has_many and any(self._depths.values())

    def includes(self, connector: str, path: str) -> bool:
        """A file belongs to the connectors that are nearest to it, and to no other project."""
        own = nearness(path, connector)
        if own < max(self._depths[connector], self._is_collection):
            return False
        return all(nearness(path, other) <= own for other in self._connectors)

    def describes(self, connector: str, path: str) -> bool:
        """For a worker or an image tag, in which nothing shows the connector that it is for."""
        if self._has_many and self._elsewhere(connector, path):
            return False
        return "/" not in path or self.includes(connector, path)

    def variant(self, connector: str) -> str:
        """The compose file that is for it alone: `compose-spark.yaml` for `register-spark.json`."""
        folder, ending = posixpath.dirname(connector), _last_word(connector)
        beside = [each for each in self._composes if posixpath.dirname(each) == folder]
        return next((each for each in beside if _last_word(each) == ending), "")

    def _elsewhere(self, connector: str, path: str) -> bool:
        """Whether it lies in a project that the connector lies outside."""
        folders = path.split("/")
        depths = range(nearness(path, connector) + 1, len(folders))
        return any("/".join(folders[:depth]) in self._projects for depth in depths)

    def _project_depth(self, connector: str) -> int:
        """Of the folder with its own compose file, where other connectors lie outside that."""
        folders = connector.split("/")[:-1]
        for depth in range(1, len(folders) + 1):
            outside = any(nearness(connector, other) < depth for other in self._connectors)
            if outside and "/".join(folders[:depth]) in self._projects:
                return depth
        return 0
