"""Writes pipelines as the text of a settings file."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict

from cdclint.model.location import Location
from cdclint.model.settings import Pipeline, Urls
from cdclint.model.version import Version

_Origins = Mapping[tuple[str, str], Location]

_WIDTH = 100
_BASELINE = '# baseline = "cdclint-baseline.json"  # once --write-baseline has written it'


def settings_text(pipelines: list[Pipeline], origins: _Origins, urls: Urls) -> str:
    addresses = "\n".join(
        f"{part}-url = {_string(url)}" for part, url in asdict(urls).items() if url
    )
    tables = ("\n".join(_lines(each, origins)) for each in pipelines)
    return "\n\n".join(filter(None, (_BASELINE, addresses, *tables))) + "\n"


def _lines(pipeline: Pipeline, origins: _Origins) -> Iterator[str]:
    first = pipeline.connectors[0]
    if pipeline.name:
        yield from ("[[pipeline]]", f"name = {_string(pipeline.name)}")
    if pipeline.migrations:
        yield f"migrations = {_string(pipeline.migrations.path)}"
    else:
        yield '# migrations = "PATH"  # none were found; a schema dump serves too'
    sinks = [f"{sink.dialect}:{sink.path}" for sink in pipeline.sinks]
    yield _list("connector", list(pipeline.connectors))
    yield _list("sink", sinks) if sinks else '# sink = ["clickhouse:PATH"]  # none was found'
    if pipeline.sink_connectors:
        yield _list("sink-connector", list(pipeline.sink_connectors))
    if pipeline.env_files:
        yield _list("env-file", list(pipeline.env_files))
    if pipeline.external_topics:
        yield _list("external-topics", list(pipeline.external_topics))
    if pipeline.dbt:
        yield f"dbt = {_string(pipeline.dbt)}"
    if pipeline.worker:
        yield f"worker = {_string(pipeline.worker)}"
    yield _version("debezium", pipeline.debezium_version, origins.get((first, "debezium")))
    if any(sink.dialect == "clickhouse" for sink in pipeline.sinks):
        yield _version(
            "clickhouse", pipeline.clickhouse_version, origins.get((first, "clickhouse"))
        )


def _version(product: str, version: Version | None, origin: Location | None) -> str:
    if version is None:
        return (
            f'# {product}-version = "X.Y"  # no image tag settles it; state it for surer findings'
        )
    return f'{product}-version = "{version}"  # from {_string(str(origin))[1:-1]}'


def _list(key: str, paths: list[str]) -> str:
    line = f"{key} = [{', '.join(map(_string, paths))}]"
    if len(line) <= _WIDTH or len(paths) == 1:
        return line
    return "\n".join((f"{key} = [", *(f"    {_string(path)}," for path in paths), "]"))


def _string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
