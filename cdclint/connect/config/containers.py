"""Debezium Server's container and its volumes, in a Compose or Kubernetes file."""

import re
from collections.abc import Iterator

from cdclint.connect.config.nodes import Member, Members, Node, Scalar, Tree, mappings
from cdclint.model.config import Container
from cdclint.model.location import Location
from cdclint.model.record import replace

_HOME = "/debezium"
_IMAGE = re.compile(r"debezium[/-]server")
_SHORT_MOUNT = re.compile(r"(?:(.+):)?(/[^:]*)(?::[\w,]+)?")
_PASSING = ("emptyDir", "ephemeral", "configMap", "secret", "projected")


class Containers:
    def __init__(self, path: str, tree: Tree) -> None:
        self._path = path
        self.read: list[Member] = []
        """The values that it took, which a bundle must keep."""
        self._found = list(self._within(tree.documents))

    def server(self) -> Container | None:
        """Where a file runs several servers, a path lasts if it does in any of them."""
        mounts = (mount for each in self._found for mount in each.mounts.items())
        merged = dict(sorted(mounts, key=lambda mount: mount[1]))
        return replace(self._found[0], mounts=merged) if self._found else None

    def _within(self, root: Node) -> Iterator[Container]:
        for node in mappings(root):
            if node.text("kind") == "DebeziumServer":
                yield self._operated(node)
            elif node.member("image") or node.member("build"):
                yield from self._service(node)
            elif node.member("containers"):
                yield from self._pod(node)
            else:
                yield from self._within([member.value for member in node.members])

    def _service(self, service: Members) -> Iterator[Container]:
        mounts = {}
        for each in service.items("volumes"):
            if isinstance(each, Members):
                mounts[self._text(each, "target")] = bool(each.member("source"))
            elif isinstance(each, Scalar) and (mount := _SHORT_MOUNT.fullmatch(each.text or "")):
                self.read.append(Member("volume", service.line, each, each.start))
                # A volume with no name goes with its container.
                mounts[mount[2]] = bool(mount[1])
        if service.member("volumes_from") or service.member("extends"):
            mounts["/"] = True
        yield from self._if_server(service, "working_dir", mounts)

    def _pod(self, pod: Members) -> Iterator[Container]:
        """A volume that the pod does not declare is a StatefulSet's claim."""
        volumes = mappings(pod.items("volumes"))
        passing = {self._text(each, "name") for each in volumes if any(map(each.member, _PASSING))}
        for container in mappings(pod.items("containers")):
            mounts = {
                self._text(each, "mountPath"): self._text(each, "name") not in passing
                for each in mappings(container.items("volumeMounts"))
            }
            yield from self._if_server(container, "workingDir", mounts)

    def _operated(self, resource: Members) -> Container:
        spec = resource.child("spec") or resource
        storage = (spec.child("runtime") or spec).child("storage") or spec.child("storage") or spec
        lasts = self._text(storage.child("data") or storage, "type").lower() == "persistent"
        mounts = {f"{_HOME}/data": lasts, f"{_HOME}/external": True}
        return Container(Location(self._path, resource.line), _HOME, mounts, operated=True)

    def _if_server(
        self, node: Members, folder: str, mounts: dict[str, bool]
    ) -> Iterator[Container]:
        at_home = any(each.startswith(f"{_HOME}/") for each in mounts)
        if _IMAGE.search(self._text(node, "image")) or at_home:
            yield Container(
                Location(self._path, node.line), self._text(node, folder) or _HOME, mounts
            )

    def _text(self, node: Members, key: str) -> str:
        self.read += filter(None, [node.member(key)])
        return node.text(key)
