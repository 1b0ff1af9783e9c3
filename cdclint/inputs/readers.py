"""Opens the reader that a pipeline needs. Without an address, no code that connects is imported."""

from contextlib import AbstractContextManager, nullcontext

from cdclint.inputs.files import FileReader
from cdclint.model.files import Files
from cdclint.model.settings import Pipeline


def reader_of(pipeline: Pipeline, files: Files) -> AbstractContextManager[FileReader]:
    if not pipeline.urls:
        return nullcontext(FileReader(pipeline, files))
    from cdclint.inputs.live import open_reader

    return open_reader(pipeline, files)
