"""The Debezium Operator's resource, as the properties that it gives Debezium Server."""

from collections.abc import Iterator

from cdclint.connect.config.nodes import Member, Members, Scalar
from cdclint.model.config import Quoting
from cdclint.model.record import replace

_STORES = {"offset": "offset.storage", "schemaHistory": "schema.history.internal"}


def server_members(spec: Members) -> Iterator[Member]:
    sink = spec.child("sink")
    yield from _section("source", spec.child("source"))
    yield from _section("sink", sink, f"sink.{(sink or spec).text('type')}")
    yield from _stores(spec.child("source") or spec)
    for side, section in _children(spec, "format").items():
        yield from _section(f"format.{side}", section)
    for kind in ("transforms", "predicates"):
        if (member := spec.member(kind)) and (steps := _children(spec, kind)):
            aliases = Scalar(",".join(steps), member.start, member.start, Quoting.PLAIN)
            yield replace(member, key=f"debezium.{kind}", value=aliases)
            for alias, step in steps.items():
                yield from _section(f"{kind}.{alias}", step)


def _stores(source: Members) -> Iterator[Member]:
    """A store's class, as its kind with a capital, and the name of its file."""
    for name, option in _STORES.items():
        for kind, store in _children(source, name).items():
            key = f"debezium.source.{option}"
            if kind != "config":
                yield Member(key, store.line, Scalar(kind.title()), -1)
            if kind == "file":
                file = store.member("fileName") or Member("", store.line, Scalar("offsets.dat"), -1)
                yield replace(file, key=f"{key}.file.filename")


def _children(spec: Members, key: str) -> dict[str, Members]:
    """By name. Transforms come as a list, and are named by their place in it."""
    member = spec.member(key)
    node = member.value if member else None
    if isinstance(node, Members):
        return {each.key: each.value for each in node.members if isinstance(each.value, Members)}
    items = enumerate(node if isinstance(node, list) else ())
    return {f"t{place}": item for place, item in items if isinstance(item, Members)}


def _section(name: str, section: Members | None, config_name: str = "") -> Iterator[Member]:
    if section is None:
        return
    own = {"class": ".connector.class", "predicate": ".predicate", "negate": ".negate"}
    own["type"] = "" if name.startswith("format.") else ".type"
    for member in section.members:
        if member.key in own:
            yield replace(member, key=f"debezium.{name}{own[member.key]}")
    if config := section.child("config"):
        implied = f"debezium.{config_name or name}."
        yield from (replace(m, key=implied + m.key, implied=implied) for m in config.members)
