"""A connector's transforms in their order, and what becomes of a message that one rejects."""

from dataclasses import replace

from cdclint.connect.transforms.listing import listing_faults
from cdclint.connect.transforms.message import Message, Transform
from cdclint.connect.transforms.predicates import Predicate, read_predicate
from cdclint.connect.transforms.registry import TransformClass, kind_of, unmodelled
from cdclint.connect.transforms.settings import Rejected, TransformOptions, Unsettled
from cdclint.model.capture import ConfigFault, FaultKind
from cdclint.model.config import Connector
from cdclint.model.errors import InputError
from cdclint.model.message import Event, Step
from cdclint.model.record import record
from cdclint.model.unknown import Unknown
from cdclint.model.version import Version

MAX_TRANSFORMS = 1000
MAX_CHANGES = 100

_FIRST_RECORDS = (Event.SNAPSHOT, Event.INSERT)


@record
class _ChainEntry:
    settings: TransformOptions
    transform: Transform
    kind: TransformClass | None = None
    """The transform's class, or None if it is not modelled."""
    predicate: Predicate = lambda _: True


class Chain:
    def __init__(self, connector: Connector, version: Version) -> None:
        self._connector = connector
        self._version = version
        self.faults: list[ConfigFault] = []
        listing = connector.options.get("transforms")
        if listing is not None and listing.unresolved is not None:
            settings = TransformOptions(connector, "transform", "", version)
            self._entries = [_ChainEntry(settings, unmodelled(settings, listing.unresolved))]
            return
        aliases = dict.fromkeys(connector.items("transforms"))
        if len(aliases) > MAX_TRANSFORMS:
            cause = f"lists more than {MAX_TRANSFORMS:,} transforms, which is the limit"
            raise InputError.at(connector.where("transforms"), cause)
        self._entries = [self._entry(alias) for alias in aliases]
        self.faults += listing_faults(connector, aliases)

    def __bool__(self) -> bool:
        return bool(self._entries)

    def run(self, message: Message) -> Message:
        for entry in self._entries:
            message = self._pass(entry, message)
            if len(message.history) > MAX_CHANGES:
                cause = f"more than {MAX_CHANGES} transforms change one record, which is the limit"
                raise InputError.at(self._connector.where("transforms"), cause)
        return message

    def _entry(self, alias: str) -> _ChainEntry:
        settings = TransformOptions(self._connector, "transform", alias, self._version)
        try:
            kind, predicate = kind_of(settings), read_predicate(settings)
            transform = kind.build(settings) if kind else unmodelled(settings)
        except Unsettled as error:
            return _ChainEntry(settings, unmodelled(settings, error.unknown))
        except Rejected as error:
            message = f"The {settings.name} {error.problem}.\n{self._connector.name} does not run."
            self.faults.append(self._refusal(error, message, proven=True))
            return _ChainEntry(settings, unmodelled(settings, _beyond(settings, error)))
        self.faults += (*settings.faults, *settings.typos())
        return _ChainEntry(settings, transform, kind, predicate)

    def _pass(self, entry: _ChainEntry, message: Message) -> Message:
        routes = entry.kind is not None and entry.kind.routes
        if message.blind and not routes and (entry.kind is not None or not message.sent):
            return message
        applies = entry.predicate(message)
        if isinstance(applies, Unknown):
            if routes:
                return message.misrouted(applies)
            return unmodelled(entry.settings, applies)(message)
        if not applies:
            return message
        try:
            changed = entry.transform(message)
        except Rejected as error:
            return self._failed(entry.settings, message, error)
        if changed.topic != message.topic:
            effect = f"routes it to {changed.topic}"
        elif entry.kind and (changed.key is not message.key or changed.value is not message.value):
            effect = entry.kind.effect
        else:
            return changed
        return replace(changed, history=(*changed.history, entry.settings.step(effect)))

    def _failed(self, settings: TransformOptions, message: Message, error: Rejected) -> Message:
        first = message.event in _FIRST_RECORDS
        if self._tolerates_errors():
            effect = f"{error.problem}, and errors.tolerance=all skips the record"
            if message.certain:
                step = Step(
                    error.location, settings.name, effect, error.fix, transform=settings.alias
                )
                return message.dropped(step)
            return message.blinded(_beyond(settings, error))
        when = "the first record" if first else "the first delete"
        when = "the first update" if message.event is Event.UPDATE else when
        text = (
            f"The {settings.name} {error.problem}.\n"
            f"{self._connector.name} stops at {when} of {message.subject}."
        )
        message = message.faulted(self._refusal(error, text, proven=first))
        if first:
            return unmodelled(settings, _beyond(settings, error))(message)
        return replace(message, certain=False)

    def _tolerates_errors(self) -> bool:
        connector = self._connector
        return not connector.embedded and connector.text("errors.tolerance").lower() == "all"

    def _refusal(self, error: Rejected, text: str, proven: bool) -> ConfigFault:
        where = self._connector.id
        return ConfigFault(FaultKind.REFUSED, where, error.location, text, error.fix, proven=proven)


def _beyond(settings: TransformOptions, error: Rejected) -> Unknown:
    reason = f"The {settings.name} cannot run as it is, so the fields behind it are not checked."
    return Unknown(error.location, reason)
