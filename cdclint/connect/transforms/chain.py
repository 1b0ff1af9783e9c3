"""A connector's transforms in their order, and what becomes of a message that one rejects."""

from collections.abc import Collection

from cdclint.connect.transforms.filters import pass_through
from cdclint.connect.transforms.message import Message, Transform
from cdclint.connect.transforms.predicates import Predicate, read_predicate
from cdclint.connect.transforms.registry import KINDS, TransformClass, kind_of, unmodelled
from cdclint.connect.transforms.settings import Rejected, TransformOptions, Unsettled
from cdclint.model.capture import ConfigFault, FaultKind
from cdclint.model.config import Connector
from cdclint.model.errors import InputError
from cdclint.model.location import Location
from cdclint.model.message import Event, Step
from cdclint.model.record import record
from cdclint.model.unknown import Unknown
from cdclint.model.version import Version

MAX_TRANSFORMS = 1000
MAX_CHANGES = 100
_LATER_RECORDS = {Event.UPDATE: "update", Event.DELETE: "delete", Event.TOMBSTONE: "delete"}


@record
class _ChainEntry:
    settings: TransformOptions
    transform: Transform
    kind: TransformClass | None = None
    """The transform's class, or None if it is not modelled."""
    predicate: Predicate | None = None
    change: Step | None = None
    """What it does to a key or a value."""


class Chain:
    def __init__(self, connector: Connector, version: Version) -> None:
        self._connector = connector
        self._version = version
        self.faults: list[ConfigFault] = []
        listing = connector.options.get("transforms")
        if listing is not None and listing.unresolved is not None:
            settings = TransformOptions(connector, "transform", "", version)
            self.entries = [_ChainEntry(settings, unmodelled(settings, listing.unresolved))]
            return
        aliases = dict.fromkeys(connector.items("transforms"))
        if len(aliases) > MAX_TRANSFORMS:
            cause = f"lists more than {MAX_TRANSFORMS:,} transforms, which is the limit"
            raise InputError.at(connector.where("transforms"), cause)
        self.entries = [self._entry(alias) for alias in aliases]
        self._check_listing(aliases)

    def run(self, message: Message) -> None:
        for entry in self.entries:
            self._pass(entry, message)
            if len(message.history) > MAX_CHANGES:
                cause = f"more than {MAX_CHANGES} transforms change one record, which is the limit"
                raise InputError.at(self._connector.where("transforms"), cause)

    def _entry(self, alias: str) -> _ChainEntry:
        settings = TransformOptions(self._connector, "transform", alias, self._version)
        try:
            kind, predicate = kind_of(settings), read_predicate(settings)
            transform = kind.build(settings) if kind else unmodelled(settings)
        except Unsettled as error:
            return _ChainEntry(settings, unmodelled(settings, error.unknown))
        except Rejected as error:
            self._refuse(error.location, f"The {settings.name} {error.problem}", error.fix)
            return _ChainEntry(settings, unmodelled(settings, _beyond(settings, error)))
        self.faults += (*settings.faults, *settings.typos())
        change = settings.step(kind.effect) if kind else None
        return _ChainEntry(settings, transform, kind, predicate, change)

    def _check_listing(self, aliases: Collection[str]) -> None:
        connector, listing = self._connector, self._connector.spelt("transforms")
        entries = connector.text("transforms").count(",") + 1
        if aliases and entries > len(aliases) and not connector.embedded:
            problem = f"{listing} has an empty or a repeated entry"
            fix = "list each alias once, with no comma after the last"
            self._refuse(connector.where("transforms"), problem, fix)
        for key, option in connector.options.items():
            alias = key.removeprefix("transforms.").removesuffix(".type")
            kind = KINDS.get(option.value.strip()) if key == f"transforms.{alias}.type" else None
            if kind is not None and kind.build is not pass_through and alias not in aliases:
                message = f"The transform {alias} is not listed in {listing}, so it never runs."
                fix, where = f"add {alias} to {listing}, or remove its options", option.location
                fault = ConfigFault(FaultKind.OPTION_IGNORED, connector.id, where, message, fix)
                self.faults.append(fault)

    def _refuse(self, where: Location, problem: str, fix: str) -> None:
        message = f"{problem}.\n{self._connector.name} does not run."
        self.faults.append(ConfigFault(FaultKind.REFUSED, self._connector.id, where, message, fix))

    def _pass(self, entry: _ChainEntry, message: Message) -> None:
        routes = entry.kind is not None and entry.kind.routes
        if message.blind and not routes and (entry.kind is not None or not message.sent):
            return
        applies = entry.predicate is None or entry.predicate(message)
        if applies is True:
            self._apply(entry, message)
        elif applies and routes:
            message.lose_topic(applies)
        elif applies:
            unmodelled(entry.settings, applies)(message)

    def _apply(self, entry: _ChainEntry, message: Message) -> None:
        topic, unknown = message.topic, message.topic_unknown
        key, value = message.key, message.value
        try:
            entry.transform(message)
        except Rejected as error:
            message.topic, message.topic_unknown = topic, unknown
            self._fail(entry.settings, message, error)
        if message.topic != topic:
            message.history += (entry.settings.step(f"routes it to {message.topic}"),)
        elif entry.change and (message.key is not key or message.value is not value):
            message.history += (entry.change,)

    def _fail(self, settings: TransformOptions, message: Message, error: Rejected) -> None:
        connector, where, fix = self._connector, error.location, error.fix
        if connector.embedded or connector.text("errors.tolerance").lower() != "all":
            first = message.event not in _LATER_RECORDS
            text = (
                f"The {settings.name} {error.problem}.\n{connector.name} stops at the first"
                f" {_LATER_RECORDS.get(message.event, 'record')} of {message.subject}."
            )
            fault = ConfigFault(FaultKind.REFUSED, connector.id, where, text, fix, proven=first)
            message.report([fault])
            message.certain = False
            if first:
                unmodelled(settings, _beyond(settings, error))(message)
        elif message.certain:
            effect = f"{error.problem}, and errors.tolerance=all skips the record"
            message.drop(Step(where, settings.name, effect, fix, transform=settings.alias))
        else:
            message.lose_fields(_beyond(settings, error))


def _beyond(settings: TransformOptions, error: Rejected) -> Unknown:
    reason = f"The {settings.name} cannot run as it is, so the fields behind it are not checked."
    return Unknown(error.location, reason)
