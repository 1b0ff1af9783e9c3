"""The `post.processors` option, whose classes change a record before the transforms do."""

from typing import NamedTuple

from cdclint.capture.options import Options
from cdclint.model.unknown import Unknown

_OPTION = "post.processors"
_RESELECT = "io.debezium.processors.reselect.ReselectColumnsPostProcessor"


class PostProcessors(NamedTuple):
    reselects: bool
    """A value that the log left out is read again from the table."""
    unmodelled: Unknown | None


def read_post_processors(options: Options) -> PostProcessors:
    connector, what = options.connector, "the records' fields are not checked"
    if options.text(_OPTION) == "":
        return PostProcessors(False, None)
    classes = {
        connector.text(f"{_OPTION}.{alias}.type") or connector.text(f"{alias}.type")
        for alias in connector.items(_OPTION)
    }
    unmodelled = options.doubt(_OPTION, what) if classes - {_RESELECT} else None
    return PostProcessors(_RESELECT in classes, unmodelled)
