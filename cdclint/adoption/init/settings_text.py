"""Writes pipelines as the text of a settings file."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict

from cdclint.model.location import Location
from cdclint.model.settings import Pipeline, Urls

_Origins = Mapping[tuple[str, str], Location]

_WIDTH = 100
_NO_TAG = "no image tag settles it; state it for surer findings"
_BASELINE = '# baseline = "cdclint-baseline.json"  # once --write-baseline has written it'


def settings_text(pipelines: list[Pipeline], origins: _Origins, urls: Urls) -> str:
    addresses = "\n".join(
        f"{part}-url = {_string(url)}" for part, url in asdict(urls).items() if url
    )
    tables = ("\n".join(_lines(each, origins)) for each in pipelines)
    return "\n\n".join(filter(None, (_BASELINE, addresses, *tables))) + "\n"


def _lines(pipeline: Pipeline, origins: _Origins) -> Iterator[str]:
    if pipeline.name:
        yield from ("[[pipeline]]", f"name = {_string(pipeline.name)}")
    if pipeline.migrations:
        yield f"migrations = {_string(pipeline.migrations.path)}"
    else:
        yield '# migrations = "PATH"  # none were found; a schema dump serves too'
    sinks = [f"{sink.dialect}:{sink.path}" for sink in pipeline.sinks]
    yield _list("connector", pipeline.connectors)
    yield _list("sink", sinks) if sinks else '# sink = ["clickhouse:PATH"]  # none was found'
    lists = {
        "sink-connector": pipeline.sink_connectors,
        "env-file": pipeline.env_files,
        "external-topics": pipeline.external_topics,
    }
    yield from (_list(key, items) for key, items in lists.items() if items)
    paths = {"dbt": pipeline.dbt, "worker": pipeline.worker}
    yield from (f"{key} = {_string(path)}" for key, path in paths.items() if path)
    versions = {"debezium": pipeline.debezium_version}
    if any(sink.dialect == "clickhouse" for sink in pipeline.sinks):
        versions["clickhouse"] = pipeline.clickhouse_version
    for product, version in versions.items():
        if origin := origins.get((pipeline.connectors[0], product)):
            yield f'{product}-version = "{version}"  # from {_string(str(origin))[1:-1]}'
        else:
            yield f'# {product}-version = "X.Y"  # {_NO_TAG}'


def _list(key: str, paths: Sequence[str]) -> str:
    line = f"{key} = [{', '.join(map(_string, paths))}]"
    if len(line) <= _WIDTH or len(paths) == 1:
        return line
    return "\n".join((f"{key} = [", *(f"    {_string(path)}," for path in paths), "]"))


def _string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
