"""Compares cdclint with a real RabbitMQ, on the definitions that the broker itself exports."""

import random
from itertools import product

import pytest

from cdclint.inputs.files import FileReader
from cdclint.model.config import Connector
from cdclint.model.location import Location
from cdclint.model.settings import Pipeline, SqlInput
from cdclint.project.tree import WorkingTree
from cdclint.sinks.server.exchanges import RoutingKey, deliver
from cdclint.sinks.server.queues import queue_faults
from tests.support.rabbitmq import rabbitmq_broker
from tests.support.systems import wait_for

pika = pytest.importorskip("pika")

KEYS = ["", "a", "b", "a.b", "a.a", "b.a", "a.b.a", "a..b", "a.", ".a", "a.*", "A"]
PATTERNS = [*KEYS, "#", "*", "a.#", "#.b", "*.*", "#.#", "a.#.a", "*.#", "#.a.#", "a*", "*.b.*"]
HEADERS = [
    {},
    {"x-match": "any"},
    {"op": "c"},
    {"x-other": "1"},
    {"x-match": "all-with-x", "x-a": "1"},
]
TYPES = ["direct", "topic", "topic", "fanout", "headers"]
QUEUES = [f"q{number}" for number in range(4)]
GRAPHS = range(40)

QUORUM = {"x-queue-type": "quorum"}
KEPT = {"dead-letter-exchange": "kept"}
# By name: the queue's arguments, its policies from the lowest priority up, and its operator policy.
LIMITED = {
    "plain": ({}, [], None),
    "default": (QUORUM, [], None),
    "limit": (QUORUM | {"x-delivery-limit": 2}, [], None),
    "parked": (QUORUM | {"x-delivery-limit": 2, "x-dead-letter-exchange": "kept"}, [], None),
    "by-policy": (QUORUM, [{"delivery-limit": 2}], None),
    "policy-parks": (QUORUM | {"x-delivery-limit": 2}, [KEPT], None),
    "shadowed": (QUORUM, [KEPT, {"delivery-limit": 2}], None),
    "operator": (QUORUM, [], {"delivery-limit": 2}),
    "operator-parks": (QUORUM, [KEPT], {"delivery-limit": 2}),
    "unsupported": (QUORUM | {"x-delivery-limit": 2}, [KEPT | {"queue-mode": "lazy"}], None),
    "classic-limit": ({}, [{"delivery-limit": 2}], None),
    "classic-unsupported": ({"x-message-ttl": 0}, [KEPT | {"delivery-limit": 2}], None),
    "ttl": ({"x-message-ttl": 0}, [], None),
    "ttl-parks": ({"x-message-ttl": 0}, [KEPT], None),
    "argument-wins": ({"x-message-ttl": 0, "x-dead-letter-exchange": "missing"}, [KEPT], None),
    "unbound": ({"x-message-ttl": 0, "x-dead-letter-exchange": "amq.direct"}, [], None),
    "by-name": (
        {"x-message-ttl": 0, "x-dead-letter-exchange": "", "x-dead-letter-routing-key": "kept"},
        [],
        None,
    ),
    "full": ({}, [], {"max-length": 0}),
}


def declared(host, name, arguments=None, **more):
    usual = {"vhost": host, "durable": True, "auto_delete": False}
    return usual | {"name": name, "arguments": arguments or {}, **more}


def binding(host, source, destination, kind, key="", arguments=None):
    ends = {"source": source, "destination": destination, "destination_type": kind}
    return ends | {"vhost": host, "routing_key": key, "arguments": arguments or {}}


def policy(name, definition, priority=0, applies_to="queues"):
    matching = {"pattern": f"^{name}$", "apply-to": applies_to, "priority": priority}
    return matching | {"definition": definition}


def add_graph(found, number):
    chosen = random.Random(number)
    names = [f"g{number}x{each}" for each in range(4)]
    for name in names:
        kind, alternate = chosen.choice(TYPES), {"alternate-exchange": chosen.choice(names)}
        arguments = alternate if chosen.random() < 0.3 else {}
        found["exchanges"].append(declared("/", name, arguments, type=kind, internal=False))
        if chosen.random() < 0.3:
            other = policy(name, {"alternate-exchange": chosen.choice(names)}, 0, "exchanges")
            found["policies"].append(other | {"vhost": "/", "name": name})
        for _ in range(chosen.randint(0, 3)):
            to = chosen.choice([("queue", QUEUES), ("queue", QUEUES), ("exchange", names)])
            headers = chosen.choice(HEADERS) if kind == "headers" else {}
            key = chosen.choice(PATTERNS if kind == "topic" else KEYS)
            found["bindings"].append(binding("/", name, chosen.choice(to[1]), to[0], key, headers))


def definitions():
    found = {
        "vhosts": [{"name": "/"}, {"name": "limits"}],
        "queues": [*(declared("/", name) for name in QUEUES), declared("limits", "kept")],
        "exchanges": [declared("limits", "kept", type="fanout", internal=False)],
        "bindings": [binding("limits", "kept", "kept", "queue")],
        "policies": [],
        "parameters": [],
    }
    for number in GRAPHS:
        add_graph(found, number)
    for number, pattern in enumerate(PATTERNS):
        found["exchanges"].append(declared("/", f"p{number}", type="topic", internal=False))
        found["bindings"].append(binding("/", f"p{number}", "q0", "queue", pattern))
    for name, (arguments, policies, operator_policy) in LIMITED.items():
        found["queues"].append(declared("limits", name, arguments))
        for priority, each in enumerate(policies):
            named = {"vhost": "limits", "name": f"{name}{priority}"}
            found["policies"].append(policy(name, each, priority) | named)
        if operator_policy:
            named = {"vhost": "limits", "component": "operator_policy", "name": name}
            found["parameters"].append(named | {"value": policy(name, operator_policy)})
    return found


@pytest.fixture(scope="module")
def real():
    with rabbitmq_broker(definitions()) as running:
        yield running


@pytest.fixture(scope="module")
def broker(real):
    path = real.export()
    pipeline = Pipeline(None, (), (SqlInput(path.name, "rabbitmq"),))
    (warehouse,) = FileReader(pipeline, WorkingTree(path.parent)).warehouses()
    return warehouse.broker


def drained(channel, queue):
    while (body := channel.basic_get(queue, auto_ack=True)[2]) is not None:
        yield body.decode()


def test_each_message_reaches_the_queues_that_cdclint_says(real, broker):
    exchanges = [*(f"g{each}x0" for each in GRAPHS), *(f"p{n}" for n in range(len(PATTERNS)))]
    messages = list(product(exchanges, KEYS))
    with real.connect() as connection:
        channel = connection.channel()
        channel.confirm_delivery()
        for number, (exchange, key) in enumerate(messages):
            channel.basic_publish(exchange, key, str(number))
        arrived = {(messages[int(n)], queue) for queue in QUEUES for n in drained(channel, queue)}
    host = broker.hosts["/"]
    predicted = {
        (message, queue)
        for message in messages
        for queue in deliver(host, message[0], RoutingKey(message[1])).queues
    }
    assert predicted == arrived
    assert 0.2 < len({message for message, _ in arrived}) / len(messages) < 0.8


def test_a_key_that_is_known_in_part_is_judged_no_further_than_it_goes(broker):
    host = broker.hosts["/"]
    for number, key in product(range(len(PATTERNS)), KEYS):
        arrives = deliver(host, f"p{number}", RoutingKey(key)).certain
        for length in range(len(key)):
            partly = deliver(host, f"p{number}", RoutingKey(key[:length], whole=False))
            assert partly.certain <= arrives <= bool(partly.queues), (PATTERNS[number], key)


@pytest.mark.parametrize("name", LIMITED)
def test_a_queue_loses_a_failing_message_where_cdclint_warns(real, broker, name):
    host, server = broker.hosts["limits"], Connector("server", Location(""), {})
    faults = queue_faults(server, host.queues[name], host, RoutingKey(name), broker.version)
    warns = any(not each.advisory for each in faults)
    with real.connect("limits") as connection:
        channel = connection.channel()
        channel.confirm_delivery()
        channel.basic_publish("", name, name)
        for _ in range(25):
            if (delivery := channel.basic_get(name)[0]) is None:
                connection.sleep(0.1)
                if (delivery := channel.basic_get(name)[0]) is None:
                    break
            channel.basic_reject(delivery.delivery_tag)

        def is_kept():
            return name in [*drained(channel, "kept"), *drained(channel, name)]

        if warns:
            connection.sleep(0.2)
            assert not is_kept()
        else:
            assert wait_for(is_kept, "the message", seconds=10)


@pytest.mark.parametrize(
    ("action", "code"),
    [
        (lambda channel: channel.basic_publish("missing", "", "change"), 404),
        (lambda channel: channel.queue_declare("ttl", durable=True), 406),
    ],
)
def test_the_broker_closes_the_channel(real, action, code):
    with real.connect("limits") as connection:
        channel = connection.channel()
        channel.confirm_delivery()
        with pytest.raises(pika.exceptions.ChannelClosedByBroker) as closed:
            action(channel)
    assert closed.value.reply_code == code
