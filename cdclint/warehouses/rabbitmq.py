"""Reads RabbitMQ's exported definitions. Users and their password hashes are never looked at."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

from cdclint.connect.config.json_syntax import parse_json
from cdclint.connect.config.nodes import Members, Node, Scalar, reading
from cdclint.connect.config.writing import Splice, spliced
from cdclint.connect.patterns import JavaPattern, PatternRefused, PatternUntranslatable
from cdclint.model.broker import Binding, Broker, Exchange, Queue, VirtualHost
from cdclint.model.errors import InputError
from cdclint.model.files import Files, SourceFile
from cdclint.model.location import Location
from cdclint.model.record import record
from cdclint.model.version import Version
from cdclint.model.warehouse import SinkTable, TableKind, Warehouse
from cdclint.warehouses.registry import Ddl

_SECTIONS = ("vhosts", "exchanges", "queues", "bindings", "policies")
_PREDECLARED = {"amq.match": "headers"} | {
    f"amq.{kind}": kind for kind in ("direct", "fanout", "topic", "headers")
}
_LIMITS = ("delivery-limit", "message-ttl", "max-length", "max-length-bytes", "expires")
_OUTSIDE_QUORUM = ("ha-mode", "queue-mode", "queue-master-locator", "max-age")
_UNSUPPORTED = {
    "classic": ("delivery-limit", "dead-letter-strategy", "max-age"),
    "quorum": _OUTSIDE_QUORUM,
}
"""A policy with one of these keys is passed over, whole, for that type of queue."""


@record
class _Policy:
    pattern: JavaPattern
    applies_to: str
    priority: int
    definition: dict[str, str]


def read_warehouse(ddl: Ddl) -> Warehouse:
    assert ddl.files is not None
    paths = [each for path in ddl.paths for each in _paths(ddl.files, path)]
    broker = _Definitions(list(map(ddl.files.read, paths))).broker()
    tables = (
        SinkTable(ddl.dialect, name, name, (), queue.location, TableKind.QUEUE)
        for name, queue in broker.queues.items()
    )
    return Warehouse(ddl.dialect, tuple(tables), broker=broker)


def without_secrets(file: SourceFile) -> str:
    """The definitions with every value blanked that routing does not depend on."""
    return _Definitions([file]).blanked(file)


def _paths(files: Files, path: str) -> list[str]:
    if not files.is_folder(path):
        return [path]
    names = [name for name in files.walk(path) if name.lower().endswith(".json")]
    if not names:
        raise InputError.at(path, "holds no .json file of RabbitMQ definitions")
    return [posixpath.join(path, name) for name in names]


class _Definitions:
    def __init__(self, files: Sequence[SourceFile]) -> None:
        self._location = Location(files[0].path)
        self._scalars: list[Scalar] = []
        self._read: set[Scalar] = set()
        self._version: Version | None = None
        self._objects: dict[str, dict[str, list[tuple[Members, Location]]]] = {}
        for file in files:
            self._add(file)

    def broker(self) -> Broker:
        hosts = {name: self._host(objects) for name, objects in self._objects.items()}
        return Broker(self._location, hosts, self._version)

    def blanked(self, file: SourceFile) -> str:
        self.broker()
        unread = (each for each in self._scalars if each not in self._read)
        return spliced(file.text, (Splice(each.start, each.end, '""') for each in unread))

    def _add(self, file: SourceFile) -> None:
        with reading(file.path):
            tree = parse_json(file.text)
        root = tree.documents[0]
        if not isinstance(root, Members) or not any(map(root.member, (*_SECTIONS, "users"))):
            cause = "is not RabbitMQ's definitions; `rabbitmqctl export_definitions` writes them"
            raise InputError.at(file.path, cause)
        self._scalars += tree.scalars
        with suppress(ValueError):
            version = self._text(root, "rabbit_version") or self._text(root, "rabbitmq_version")
            self._version = Version.parse(version.partition("+")[0])
        for section in (*_SECTIONS, "parameters"):
            for each in root.items(section):
                if not isinstance(each, Members):
                    raise InputError.at(file.path, f"each of its {section} must be an object")
                host = self._text(each, "name" if section == "vhosts" else "vhost")
                objects = self._objects.setdefault(host, defaultdict(list))
                objects[section].append((each, Location(file.path, each.line)))

    def _host(self, objects: dict[str, list[tuple[Members, Location]]]) -> VirtualHost:
        policies = self._by_priority(objects["policies"])
        operator_policies = self._by_priority(
            [
                (value, where)
                for each, where in objects["parameters"]
                if self._text(each, "component") == "operator_policy"
                if (value := each.child("value"))
            ]
        )
        default_type = "classic"
        for each, _ in objects["vhosts"]:
            for place in (each, each.child("metadata")):
                stated = self._text(place, "default_queue_type")
                default_type = stated if stated in ("quorum", "stream") else default_type
        queues = {}
        for each, where in objects["queues"]:
            name, arguments = self._text(each, "name"), self._arguments(each)
            kind = arguments.get("queue-type") or self._text(each, "type") or default_type
            applied = (_applied(among, name, kind) for among in (policies, operator_policies))
            durable = self._text(each, "durable") != "false"
            auto_delete = self._text(each, "auto_delete") == "true"
            settings = _in_force(arguments, *applied)
            queues[name] = Queue(name, kind, where, durable, auto_delete, arguments, settings)
        return VirtualHost({each.name: each for each in self._exchanges(objects, policies)}, queues)

    def _exchanges(
        self, objects: dict[str, list[tuple[Members, Location]]], policies: list[_Policy]
    ) -> Iterator[Exchange]:
        bindings: dict[str, list[Binding]] = defaultdict(list)
        for each, _ in objects["bindings"]:
            to_queue = self._text(each, "destination_type") != "exchange"
            destination, key = self._text(each, "destination"), self._text(each, "routing_key")
            binding = Binding(destination, to_queue, key, self._values(each.child("arguments")))
            bindings[self._text(each, "source")].append(binding)

        def exchange(
            name: str, kind: str, where: Location, arguments: dict[str, str], internal: bool = False
        ) -> Exchange:
            settings = _applied(policies, name, "exchange") | arguments
            kind = arguments.get("delayed-type", kind)
            alternate = settings.get("alternate-exchange")
            return Exchange(name, kind, where, tuple(bindings[name]), alternate, internal)

        yield from (exchange(*each, self._location, {}) for each in _PREDECLARED.items())
        for each, where in objects["exchanges"]:
            name, kind = self._text(each, "name"), self._text(each, "type")
            if name and kind not in _PREDECLARED.values() and not kind.startswith("x-"):
                raise InputError.at(where, f"RabbitMQ has no exchange type {kind!r}")
            internal = self._text(each, "internal") == "true"
            yield exchange(name, kind, where, self._arguments(each), internal)

    def _by_priority(self, declared: Sequence[tuple[Members, Location]]) -> list[_Policy]:
        policies = []
        for each, where in declared:
            try:
                pattern = JavaPattern(self._text(each, "pattern"), where)
            except (PatternRefused, PatternUntranslatable) as error:
                raise InputError.at(where, f"this policy's pattern is not read: {error}") from None
            priority = _number(self._text(each, "priority")) or 0
            applies_to = self._text(each, "apply-to") or "all"
            definition = self._values(each.child("definition"))
            policies.append(_Policy(pattern, applies_to, priority, definition))
        return sorted(policies, key=lambda each: -each.priority)

    def _arguments(self, declared: Members) -> dict[str, str]:
        return {
            k.removeprefix("x-"): v for k, v in self._values(declared.child("arguments")).items()
        }

    def _values(self, mapping: Members | None) -> dict[str, str]:
        return (
            {each.key: self._text(mapping, each.key) for each in mapping.members} if mapping else {}
        )

    def _text(self, mapping: Members | None, key: str) -> str:
        member = mapping.member(key) if mapping else None
        value: Node | None = member.value if member else None
        if not isinstance(value, Scalar):
            return ""
        self._read.add(value)
        return (value.text or "").encode(errors="replace").decode()


def _applied(policies: Sequence[_Policy], name: str, kind: str) -> dict[str, str]:
    """Policies do not add up: of those that fit, only the one of highest priority applies."""
    scopes = (f"{kind}s",) if kind == "exchange" else ("queues", f"{kind}_queues", f"{kind}s")
    for policy in policies:
        supported = policy.definition.keys().isdisjoint(_UNSUPPORTED.get(kind, ()))
        if supported and policy.applies_to in ("all", *scopes) and policy.pattern.finds(name):
            return policy.definition
    return {}


def _in_force(
    arguments: dict[str, str], policy: dict[str, str], operator_policy: dict[str, str]
) -> dict[str, str]:
    """An argument wins over a policy, except that of limits the lowest wins. -1 is no limit."""
    settings = policy | operator_policy | arguments
    for key in _LIMITS:
        stated = (_number(each.get(key, "")) for each in (arguments, policy, operator_policy))
        if limits := [each for each in stated if each is not None and each >= 0]:
            settings[key] = str(min(limits))
    return settings


def _number(text: str) -> int | None:
    try:
        return int(text)
    except ValueError:
        return None
