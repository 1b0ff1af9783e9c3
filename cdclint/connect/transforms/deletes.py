"""What `ExtractNewRecordState` does with a delete and its tombstone, in each Debezium release."""

from enum import Enum
from typing import NamedTuple

from cdclint.connect.transforms.settings import TransformOptions
from cdclint.model.message import Step
from cdclint.model.record import record, replace
from cdclint.model.version import Version

_MODE = "delete.tombstone.handling.mode"
_OLD_MODE = "delete.handling.mode"
_OLD_TOMBSTONES = "drop.tombstones"
_MODE_ARRIVES = Version(2, 5)
_OLD_OPTIONS_GO = Version(3, 2)


class Deletes(Enum):
    DROPPED = "drops each delete"
    EMPTIED = "turns each delete into a null value"
    TOMBSTONED = "turns each delete into a tombstone"
    FLAGGED = "flags each delete in __deleted"


class _Mode(NamedTuple):
    outcome: Deletes
    keeps_tombstones: bool

    @property
    def visible(self) -> tuple[bool, bool]:
        """Whether a consumer gets a flagged row, and whether it gets a null."""
        null = self.keeps_tombstones or self.outcome in (Deletes.EMPTIED, Deletes.TOMBSTONED)
        return self.outcome is Deletes.FLAGGED, null


_MODES = {
    "drop": _Mode(Deletes.DROPPED, False),
    "tombstone": _Mode(Deletes.EMPTIED, False),
    "rewrite": _Mode(Deletes.FLAGGED, False),
    "rewrite-with-tombstone": _Mode(Deletes.FLAGGED, True),
    "delete-to-tombstone": _Mode(Deletes.TOMBSTONED, False),
}
_OLD_MODES = {"drop": Deletes.DROPPED, "none": Deletes.EMPTIED, "rewrite": Deletes.FLAGGED}


@record
class DeleteHandling:
    outcome: Deletes
    keeps_tombstones: bool
    step: Step
    tombstone_step: Step


def read_deletes(settings: TransformOptions) -> DeleteHandling:
    version, stated = settings.version, settings.text(_MODE)
    settings.allow(_OLD_MODE, _OLD_TOMBSTONES)
    if version >= _OLD_OPTIONS_GO or (version >= _MODE_ARRIVES and stated):
        names = [n for n in _MODES if n != "delete-to-tombstone" or version >= _OLD_OPTIONS_GO]
        key, mode = _MODE, _MODES[settings.choice(_MODE, names, "tombstone")]
        if not stated:
            _check_removed(settings, mode)
    else:
        outcome = _OLD_MODES[settings.choice(_OLD_MODE, _OLD_MODES, "drop")]
        key, mode = _OLD_MODE, _Mode(outcome, not settings.flag(_OLD_TOMBSTONES, True))
        _check_premature(settings, mode)
    fix = f"set {_written(settings, 'rewrite')}"
    if not any(mode.visible):
        fix += f" ({_written(settings, 'tombstone')} for a sink that deletes by key)"
    keeping = "rewrite-with-tombstone" if mode.outcome is Deletes.FLAGGED else "tombstone"
    return DeleteHandling(
        *mode,
        settings.step(mode.outcome.value, fix, key),
        settings.step("drops each tombstone", f"set {_written(settings, keeping)}", key),
    )


def _written(settings: TransformOptions, name: str) -> str:
    """The options that give a mode, as this release spells them."""
    if settings.version >= _MODE_ARRIVES:
        return f"{settings.spelt(_MODE)}={name}"
    flags, nulls = _MODES[name].visible
    options = [f"{settings.spelt(_OLD_MODE)}=rewrite"] if flags else []
    options += [f"{settings.spelt(_OLD_TOMBSTONES)}=false"] if nulls else []
    return " and ".join(options) or f"{settings.spelt(_OLD_MODE)}=drop"


def _check_removed(settings: TransformOptions, mode: _Mode) -> None:
    keys = [key for key in (_OLD_MODE, _OLD_TOMBSTONES) if settings.text(key)]
    outcome = _OLD_MODES.get(settings.text(_OLD_MODE).lower(), Deletes.DROPPED)
    meant = _Mode(outcome, settings.text(_OLD_TOMBSTONES).lower() == "false")
    if keys and meant.visible != mode.visible:
        name = next(name for name, each in _MODES.items() if each.visible == meant.visible)
        _report(settings, keys[0], f"was removed in Debezium {_OLD_OPTIONS_GO}", mode, name)


def _check_premature(settings: TransformOptions, mode: _Mode) -> None:
    name = settings.text(_MODE).lower()
    if name in _MODES and _MODES[name].visible != mode.visible:
        _report(settings, _MODE, f"arrived in Debezium {_MODE_ARRIVES}", mode, name)


def _report(settings: TransformOptions, key: str, problem: str, mode: _Mode, meant: str) -> None:
    message = (
        f"{settings.spelt(key)} {problem}, and is ignored with no error: the unwrap"
        f" {mode.outcome.value}"
    )
    unflagged = _MODES[meant].outcome is Deletes.FLAGGED and mode.outcome is not Deletes.FLAGGED
    message += ", and adds no __deleted." if unflagged else "."
    fault = settings.fault(key, message, f"set {_written(settings, meant)}")
    settings.faults.append(replace(fault, column="__deleted") if unflagged else fault)
