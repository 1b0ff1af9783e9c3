"""Transforms that drop records, or that change nothing which a sink's columns read."""

from dataclasses import replace

from cdclint.connect.transforms.message import Message, Transform
from cdclint.connect.transforms.settings import TransformOptions
from cdclint.model.unknown import Unknown


def filter_records(settings: TransformOptions) -> Transform:
    predicate = settings.text("predicate")
    if predicate:
        fix = f"change the predicate {predicate} so that it lets them through"
        step = settings.step("filters its records out", fix, "predicate")
    else:
        fix = f"set {settings.spelt('predicate')}, or remove the transform"
        step = settings.step("has no predicate, and so filters every record out", fix)
    return lambda message: message.dropped(step)


def tombstone_handler(settings: TransformOptions) -> Transform:
    fails = settings.choice("behavior", ("ignore", "warn", "fail"), "warn") == "fail"
    step = settings.step("drops each null value", "remove the transform")

    def apply(message: Message) -> Message:
        if message.value is not None:
            return message
        if fails:
            raise settings.rejected("behavior", "fails on a null value", "set behavior to ignore")
        return message.dropped(step)

    return apply


def scripted_filter(settings: TransformOptions) -> Transform:
    reason = f"The data decides which records {settings.name} drops, and that is not checked."
    unknown = Unknown(settings.where(), reason)
    return lambda message: replace(message, certain=False, unknowns=(*message.unknowns, unknown))


def pass_through(_settings: TransformOptions) -> Transform:
    return lambda message: message
