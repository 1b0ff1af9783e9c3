"""Follows a message through RabbitMQ's exchanges and bindings to the queues that get it."""

from dataclasses import dataclass, field

from cdclint.model.broker import Binding, Exchange, VirtualHost
from cdclint.model.record import record

_TO_ANY_BINDING = ("fanout", "x-consistent-hash", "x-modulus-hash", "x-random")


@record
class RoutingKey:
    text: str
    whole: bool = True
    """False if the data or a placeholder decides what follows `text`."""

    def __str__(self) -> str:
        if not self.whole:
            return f"a routing key that starts with {self.text}" if self.text else "its routing key"
        return f"the routing key {self.text}" if self.text else "an empty routing key"


@dataclass(slots=True)
class Delivery:
    queues: dict[str, tuple[Exchange, ...]] = field(default_factory=dict)
    """Each queue that gets the message or may get it, with the exchanges on the way there."""
    certain: bool = False
    """Some queue gets it, whatever is not known of it."""


def deliver(host: VirtualHost, name: str, key: RoutingKey, has_headers: bool = False) -> Delivery:
    """`has_headers` says that the message has headers besides Debezium's own."""
    if not name:  # The default exchange.
        named = [each for each in host.queues if _equals(each, key) is not False]
        return Delivery(dict.fromkeys(named, ()), key.whole and bool(named))
    delivery, seen = Delivery(), set()
    pending: list[tuple[str, bool, tuple[Exchange, ...]]] = [(name, True, ())]
    for current, certain, way in pending:
        exchange = host.exchanges.get(current)
        if exchange is None or (current, certain) in seen:
            continue
        seen.add((current, certain))
        way = (*way, exchange)
        matches = [(each, _matches(exchange, each, key, has_headers)) for each in exchange.bindings]
        for binding, match in matches:
            if match is False:
                continue
            if not binding.to_queue:
                pending.append((binding.destination, certain and bool(match), way))
            elif binding.destination in host.queues:
                delivery.queues.setdefault(binding.destination, way)
                delivery.certain |= certain and bool(match)
        if exchange.alternate is not None and not any(match for _, match in matches):
            # The message goes either this way or by a doubtful binding, and a queue keeps it.
            kept = all(each.to_queue or match is False for each, match in matches)
            pending.append((exchange.alternate, certain and kept, way))
    return delivery


def _matches(exchange: Exchange, binding: Binding, key: RoutingKey, headers: bool) -> bool | None:
    """None where the data, or a plugin's type of exchange, decides."""
    if exchange.type == "direct":
        return _equals(binding.key, key)
    if exchange.type == "topic":
        return _fits_topic(binding.key, key)
    if exchange.type == "headers":
        return _fits_headers(binding, headers)
    return True if exchange.type in _TO_ANY_BINDING else None


def _equals(text: str, key: RoutingKey) -> bool | None:
    if key.whole:
        return text == key.text
    return None if text.startswith(key.text) else False


def _fits_topic(pattern: str, key: RoutingKey) -> bool | None:
    """`*` is one word, and `#` any number of them. An empty key has none."""
    parts = pattern.split(".") if pattern else []
    words = key.text.split(".") if key.text or not key.whole else []

    def past_hashes(places: set[int]) -> set[int]:
        for place, part in enumerate(parts):
            if place in places and part == "#":
                places.add(place + 1)
        return places

    places = past_hashes({0})
    for word in words if key.whole else words[:-1]:
        following = (at for at in places - {len(parts)} if parts[at] in ("#", "*", word))
        places = past_hashes({at + (parts[at] != "#") for at in following})
    if key.whole:
        return len(parts) in places
    places.discard(len(parts))
    if any(parts[at:] in (["#"], ["*", "#"]) for at in places):
        return True
    possible = (parts[at] in ("#", "*") or parts[at].startswith(words[-1]) for at in places)
    return None if any(possible) else False


def _fits_headers(binding: Binding, has_headers: bool) -> bool | None:
    mode = binding.arguments.get("x-match", "all")
    wanted = [
        name
        for name in binding.arguments
        if name != "x-match" and (mode.endswith("-with-x") or not name.startswith("x-"))
    ]
    if not wanted:
        return mode.startswith("all")
    return None if has_headers or any(name.startswith("__debezium") for name in wanted) else False
