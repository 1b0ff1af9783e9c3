"""Delivers through sink connectors."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from cdclint.model.capture import ConfigFault
from cdclint.model.config import Connector
from cdclint.model.feed import Feed, Misroute, no_type_fault
from cdclint.model.unknown import Unknown
from cdclint.model.warehouse import SinkColumn, SinkTable
from cdclint.sinks import options
from cdclint.sinks.delivery.ledger import Ledger
from cdclint.sinks.delivery.mixing import find_mixings
from cdclint.sinks.delivery.routing import Route, Router
from cdclint.sinks.delivery.strays import Diagnosis, diagnose
from cdclint.sinks.delivery.tables import plain_name
from cdclint.sinks.delivery.topics import Subscribed, Topics, is_silent
from cdclint.sinks.protocol import Subscription, Target
from cdclint.sinks.reshape import value_fields

_MOST_TARGETS = 5


def subscription_of(connector: Connector) -> Subscription:
    pattern = connector.text("topics.regex")
    key = "topics.regex" if pattern and not connector.text("topics") else "topics"
    # A placeholder's own dots and braces must not be read as part of the pattern.
    hidden = options.unresolved(connector, ["topics.regex"])
    return Subscription(
        connector.where(key),
        key,
        tuple(options.items(connector, "topics")),
        (pattern,) if pattern and not hidden else (),
        hidden or options.unresolved(connector, ["topics"]),
    )


def subscription_faults(connector: Connector) -> Iterable[ConfigFault]:
    given = [key for key in ("topics", "topics.regex") if connector.text(key)]
    if len(given) != 1:
        has = "both topics and" if given else "neither topics nor"
        message = f"{connector.name} sets {has} topics.regex, so Kafka Connect refuses it."
        yield options.refused(connector, "topics", message, "set exactly one of them")


@dataclass(slots=True)
class Load:
    """One sink connector's share of a delivery."""

    router: Router
    topics: Topics
    ledger: Ledger
    assumed: bool
    """It names no class, so its behaviour is only taken to be the dialect's usual one."""
    subscribed: Subscribed = field(default_factory=Subscribed)
    routes: list[Route] = field(default_factory=list)
    silent: list[Route] = field(default_factory=list)
    """Of the tables that would be consumed if they were captured."""

    def feed_declared_tables(self) -> None:
        connector, loader = self.router.connector, self.router.loader
        subscription = subscription_of(connector)
        self.subscribed = found = self.topics.subscribe(subscription)
        streams = [*found.named, *found.matched]
        routes, notes = self.router.route([each for each in streams if not each.excluded])
        self.silent = self.router.route([each for each in streams if each.excluded])[0]
        self.silent += (route for route in routes if is_silent(route.stream))
        self.routes = [route for route in routes if not is_silent(route.stream)]
        self.note([*subscription_faults(connector), *found.unknowns, *notes])
        unsettled = options.unresolved(connector, loader.behaviour_options)
        known = [route.stream for route in self.routes if not route.stream.unmodelled]
        self.note([unsettled] if unsettled else loader.faults(known))
        self._feed_routes(checks_tables=not unsettled)

    def mend_strays(self) -> None:
        subscription = subscription_of(self.router.connector)
        for stray in self.subscribed.strays:
            self._mend(diagnose(stray, subscription, self.topics))

    def feed_from_silent_streams(self) -> None:
        """Only where the table, or the topic, was plainly meant for the one that is left out."""
        mapped = {entry.key for entry in self.router.loader.map_entries()}
        named = {stream.topic for stream in self.subscribed.named}
        for route in self.silent:
            asked_for = route.sent.topic in named and route.stream.topic in mapped
            for table in route.tables:
                if asked_for or not self.ledger.gets_rows(table):
                    self.feed(route, table)

    def note_undeclared_targets(self, mended: set[str]) -> None:
        """`mended` are the topics that a table which they miss has been given."""
        named = {stream.topic for stream in self.subscribed.named}
        flowing = {route.sent.topic for route in self.routes}
        lost = [route for route in self.routes if not route.tables]
        for route in self.silent:
            if not route.tables and route.sent.topic in named - flowing - mended:
                lost.append(route)
        targets = []
        for route in lost:
            if route.sent.topic in mended:
                continue
            if route.doubt and not is_silent(route.stream):
                self.note([route.doubt])
            for target in () if route.doubt else route.targets:
                feed = self.router.feed(route, route.table_for(target))
                if is_silent(route.stream) or feed.shape_fault:
                    self.ledger.add_feed(feed)
                    continue
                targets.append((route, target))
                if self.router.loader.creates_tables and (made := self._as_created(route, feed)):
                    self.ledger.add_feed(made)
        self.note(_undeclared(self.router.connector, targets))

    def feed(self, route: Route, table: SinkTable) -> None:
        self.ledger.add_feed(self.router.feed(route, table))

    def note(self, notes: Iterable[Misroute | ConfigFault | Unknown]) -> None:
        self.ledger.note(
            replace(note, proven=False) if self.assumed and isinstance(note, ConfigFault) else note
            for note in notes
        )

    def _as_created(self, route: Route, empty: Feed) -> Feed | None:
        """A table that the connector makes and upserts into, for what its keys and deletes do."""
        fields = [field.name for field in value_fields(route.stream) if not field.schema.fields]
        names = dict.fromkeys([*(column.name for column in route.sent.table.columns), *fields])

        def feed_of(columns: Iterable[str]) -> Feed:
            made = tuple(SinkColumn(name, None, empty.table.location) for name in columns)
            return self.router.feed(route, replace(empty.table, columns=made))

        feed = feed_of(field.name for field in value_fields(feed_of(names).stream))
        if feed.upsert is None or feed.stream.unmodelled or feed.applies_deletes:
            return None
        return replace(feed, judge=no_type_fault, rejects_extra_fields=None)

    def _feed_routes(self, checks_tables: bool) -> None:
        loader = self.router.loader
        mixings = list(find_mixings(self.routes))
        by_table = {str(each.target): each for each in mixings}
        self.note(each.report(loader, proven=not self.assumed) for each in by_table.values())
        intruding = {(id(each.intruder), each.target.name.lower()) for each in mixings}
        for route in self.routes:
            for table in route.tables:
                if (id(route), table.bare_name.lower()) not in intruding:
                    feed = self.router.feed(route, table)
                    self.ledger.add_feed(feed)
                    if checks_tables and not feed.shape_fault and not table.incomplete:
                        self.note(loader.table_faults(route.stream, table))

    def _mend(self, diagnosis: Diagnosis) -> None:
        """Report a stray topic once, and feed the tables that wait for it."""
        name = diagnosis.stray.name
        waiting = {plain_name(name), plain_name(name.rpartition(".")[2])}
        entries = self.router.loader.map_entries()
        waiting |= {plain_name(entry.table) for entry in entries if entry.key == name}
        starved = self._unaccounted(waiting)
        for route in self.router.route(diagnosis.meant)[0]:
            for table in route.tables or starved or self._unaccounted(route.names):
                self.feed(route, table)
                starved = starved or [table]
        if not (diagnosis.doubt and diagnosis.subscription.unknown):
            report = diagnosis.report(self.router.connector.name, _first_name(starved))
            self.note([report])

    def _unaccounted(self, names: set[str]) -> list[SinkTable]:
        tables = self.router.tables
        return [
            table
            for name in sorted(names)
            for table in tables.called(name)
            if not self.ledger.accounts_for(table) and table.name not in tables.filled
        ]


def _first_name(tables: Sequence[SinkTable]) -> str:
    return tables[0].name if tables else ""


def _undeclared(connector: Connector, lost: Sequence[tuple[Route, Target]]) -> Iterable[Unknown]:
    names = list(dict.fromkeys(str(target) for _, target in lost if target.name))
    if names:
        more = f" and {len(names) - _MOST_TARGETS} more" if len(names) > _MOST_TARGETS else ""
        yield Unknown(
            connector.location,
            f"{connector.name} writes to {', '.join(names[:_MOST_TARGETS])}{more}, for which no"
            " DDL was given, so the columns there are not checked.",
            "pass the DDL with --sink",
        )
    for route, target in lost:
        if not target.name:
            source = route.sent.table.qualified_name
            reason = (
                f"{connector.name} drops the records of {route.sent.topic}: {target.why}."
                " No declared table is named for them, so they are not checked."
            )
            yield Unknown(target.location, reason, table=source)
