"""Transforms that drop records, or that change nothing which a sink's columns read."""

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
    return lambda message: message.drop(step)


def tombstone_handler(settings: TransformOptions) -> Transform:
    fails = settings.choice("behavior", ("ignore", "warn", "fail"), "warn") == "fail"
    step = settings.step("drops each null value", "remove the transform")

    def apply(message: Message) -> None:
        if message.value is None and fails:
            raise settings.rejected("behavior", "fails on a null value", "set behavior to ignore")
        if message.value is None:
            message.drop(step)

    return apply


def scripted_filter(settings: TransformOptions) -> Transform:
    reason = f"The data decides which records {settings.name} drops, and that is not checked."
    unknown = Unknown(settings.where(), reason)

    def apply(message: Message) -> None:
        message.certain = False
        message.unknowns += (unknown,)

    return apply


def pass_through(_settings: TransformOptions) -> Transform:
    return lambda _: None
