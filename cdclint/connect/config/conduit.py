"""Conduit's pipeline files, as connectors with flat options.

Each pair of a source and a destination is one source connector, since processors and the record
format differ by destination. A Postgres destination is a sink connector as well.
"""

import re
from collections.abc import Iterator, Mapping

from cdclint.connect.config.altinity import UNCONVERTED
from cdclint.connect.config.nodes import MAX_VALUES, Members, Scalar, Tree
from cdclint.connect.config.options import read_options
from cdclint.model.config import Connector, Option
from cdclint.model.errors import InputError
from cdclint.model.location import Location
from cdclint.model.record import replace

_PLUGIN = re.compile(r"(?:\w+:)?(?:.*/)?(?:conduit-connector-)?([^@]*)(?:@.*)?", re.DOTALL)

_Options = dict[str, Option]
_Entry = tuple[str, Members]


def pipeline_files(tree: Tree) -> list[Members]:
    """The documents that are Conduit's. Other tools have `pipelines` too, but no `connectors`."""
    mappings = (each for each in tree.documents if isinstance(each, Members))
    return [
        each
        for each in mappings
        if any(pipeline.member("connectors") for _, pipeline in _entries(each, "pipelines"))
    ]


class PipelineFile:
    def __init__(self, path: str, variables: Mapping[str, str]) -> None:
        self._path, self._variables = path, variables

    def connectors(self, documents: list[Members]) -> tuple[Connector, ...]:
        found: list[Connector] = []
        size = 0
        for name, pipeline in (each for root in documents for each in _entries(root, "pipelines")):
            for each in self._pipeline(name, pipeline):
                found.append(replace(each, position=len(found)))
                if (size := size + len(each.options)) > MAX_VALUES:
                    raise InputError.at(self._path, "pairs more connectors than any pipeline does")
        return tuple(found)

    def _pipeline(self, name: str, pipeline: Members) -> Iterator[Connector]:
        connectors = _entries(pipeline, "connectors")
        sources, destinations = (
            [each for each in connectors if each[1].text("type") == role]
            for role in ("source", "destination")
        )
        if not (sources and destinations):
            cause = "this pipeline needs a connector of type source and one of type destination"
            raise InputError.at(Location(self._path, pipeline.line), cause)
        for to_id, destination in destinations:
            plugin, settings = (
                self._plugin(destination),
                self._options(destination.child("settings")),
            )
            route = replace(plugin, value=f"{name}:{to_id}/")
            for source_id, source in sources:
                options = self._options(source.child("settings"))
                options |= self._processors([source, pipeline, destination])
                options |= {f"destination.{key}": each for key, each in settings.items()}
                options |= {"destination": plugin, "destination.route": route}
                yield _connector(f"{name}:{source_id}", self._plugin(source), "Source", options)
            if plugin.value == "postgres":
                implied = UNCONVERTED | {"topics.regex": f"{re.escape(route.value)}.*"}
                options = settings | {k: Option(v, plugin.location, k) for k, v in implied.items()}
                options |= self._options(pipeline.child("dead-letter-queue"), "dead-letter-queue.")
                yield _connector(f"{name}:{to_id}", plugin, "Sink", options)

    def _processors(self, owners: list[Members]) -> _Options:
        """Under the names of Kafka Connect's transforms, in the order that they run."""
        options: _Options = {}
        aliases: list[str] = []
        for name, processor in (each for owner in owners for each in _entries(owner, "processors")):
            alias = re.sub(r"[\s,.]", "_", name) or "processor"
            alias += f"_{len(aliases)}" if f"transforms.{alias}.type" in options else ""
            aliases.append(alias)
            options |= self._options(processor.child("settings"), f"transforms.{alias}.")
            if own_type := options.get(f"transforms.{alias}.type"):
                options[f"transforms.{alias}.settings.type"] = own_type
            options[f"transforms.{alias}.type"] = self._plugin(processor, "type")
            if condition := self._options(processor).get("condition"):
                options[f"transforms.{alias}.condition"] = condition
        where = Location(self._path, owners[0].line)
        return options | {"transforms": Option(",".join(aliases), where, "processors")}

    def _plugin(self, node: Members, former_key: str = "") -> Option:
        """Without its `builtin:` and its version."""
        own = self._options(node)
        plugin = own.get("plugin") or own.get(former_key)
        if plugin is None:
            raise InputError.at(Location(self._path, node.line), "this names no plugin")
        return replace(plugin, value=_PLUGIN.sub(r"\1", plugin.value.strip(), count=1))

    def _options(self, node: Members | None, prefix: str = "") -> _Options:
        members = [each for each in node.members if isinstance(each.value, Scalar)] if node else []
        options = read_options(self._path, members, self._variables, go_templates=True)
        return {prefix + key: option for key, option in options.items()}


def _connector(name: str, plugin: Option, role: str, options: _Options) -> Connector:
    kind = re.sub(r"\W", "", plugin.value.title())
    class_name = replace(plugin, value=f"Conduit{kind}{role}")
    return Connector(
        name, plugin.location, options | {"connector.class": class_name}, embedded=True
    )


def _entries(node: Members, key: str) -> list[_Entry]:
    """By id. Version 2 of the format has lists, and version 1 mappings."""
    keyed = node.child(key)
    entries = [(each.key, each.value) for each in keyed.members] if keyed else []
    entries += ((each.text("id"), each) for each in node.items(key) if isinstance(each, Members))
    return [
        (name.encode(errors="replace").decode(), each)
        for name, each in entries
        if isinstance(each, Members)
    ]
