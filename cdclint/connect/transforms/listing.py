"""Mistakes in the `transforms` option, which lists the aliases that run."""

from collections.abc import Collection, Iterator

from cdclint.connect.transforms.filters import pass_through
from cdclint.connect.transforms.registry import KINDS
from cdclint.model.capture import ConfigFault, FaultKind
from cdclint.model.config import Connector


def listing_faults(connector: Connector, aliases: Collection[str]) -> Iterator[ConfigFault]:
    listing = connector.spelt("transforms")
    entries = connector.text("transforms").count(",") + 1
    if aliases and entries > len(aliases) and not connector.embedded:
        yield ConfigFault(
            FaultKind.REFUSED,
            connector.id,
            connector.where("transforms"),
            f"{listing} has an empty or a repeated entry.\n{connector.name} does not run.",
            "list each alias once, with no comma after the last",
        )
    for key, option in connector.options.items():
        alias = key.removeprefix("transforms.").removesuffix(".type")
        kind = KINDS.get(option.value.strip()) if key == f"transforms.{alias}.type" else None
        if kind is not None and kind.build is not pass_through and alias not in aliases:
            yield ConfigFault(
                FaultKind.OPTION_IGNORED,
                connector.id,
                option.location,
                f"The transform {alias} is not listed in {listing}, so it never runs.",
                f"add {alias} to {listing}, or remove its options",
            )
