"""Finds connectors and workers by what their files hold."""

import re
from contextlib import suppress
from dataclasses import dataclass, field

from cdclint.adoption.init.survey import Survey
from cdclint.capture import source_dialect
from cdclint.connect.config import read_connectors, read_worker
from cdclint.connect.roles import is_source
from cdclint.model.config import Connector
from cdclint.model.errors import InputError
from cdclint.model.files import SourceFile

_CONFIG_NAME = r"\.(?:json|ya?ml|properties|conf|config|env)(?:\.(?!md$)\w+)?$"
_SCRIPT_NAME = r"\.(?:sh|bash|ps1|http|tf|py|js|ts|go)$|^Makefile$"
_CONNECTOR = re.compile(
    r"connector\.class|kind:\s*[\"']?(KafkaConnector|DebeziumServer)|topic2TableMap|\"topics\""
)
_SOURCE_CLASS = re.compile(r"io\.debezium\.connector\.\w+\.\w+Connector|CdcSource")
_WORKER = re.compile(
    r"bootstrap\.servers|value\.converter\s*=|CONNECT_VALUE_CONVERTER|kind:\s*KafkaConnect\b"
)
_LARGEST = 1_000_000


@dataclass(slots=True)
class Configs:
    sources: dict[str, list[Connector]] = field(default_factory=dict)
    sinks: dict[str, list[Connector]] = field(default_factory=dict)
    workers: list[str] = field(default_factory=list)


def find_configs(survey: Survey) -> Configs:
    configs = Configs()
    for path, text in survey.matching(_CONFIG_NAME, _LARGEST):
        if _CONNECTOR.search(text):
            try:
                _add(configs, SourceFile(path, text))
            except InputError as error:
                if "connector.class" in text or "KafkaConnector" in text:
                    survey.refuse(path, error)
        if _WORKER.search(text) and "connector.class" not in text:
            with suppress(InputError):
                read_worker(SourceFile(path, text), {})
                configs.workers.append(path)
    # A script beside a config file tends to repeat it.
    reads_scripts = not configs.sources
    for path, text in survey.matching(_SCRIPT_NAME, _LARGEST):
        if "connector.class" in text and reads_scripts:
            with suppress(InputError):
                _add(configs, SourceFile(path, text))
        if "connector.class" in text and _SOURCE_CLASS.search(text) and path not in configs.sources:
            survey.left[path] = "a connector inside a program; save its config as a JSON file"
    return configs


def _add(configs: Configs, file: SourceFile) -> None:
    connectors = read_connectors(file, {})
    sources = [each for each in connectors if is_source(each)]
    for source in sources:
        source_dialect(source)
    if sources:
        configs.sources[file.path] = sources
    elif sinks := [each for each in connectors if is_source(each) is False]:
        configs.sinks[file.path] = sinks
