"""Finds connectors and workers by what their files hold."""

import posixpath
import re
from contextlib import suppress
from dataclasses import dataclass, field

from cdclint.adoption.init.survey import Survey
from cdclint.connect.config import read_connectors, read_worker
from cdclint.connect.roles import is_source
from cdclint.inputs.connectors import unmodelled_sources
from cdclint.model.config import Connector
from cdclint.model.errors import InputError
from cdclint.model.files import Files, SourceFile
from cdclint.model.settings import Pipeline
from cdclint.project.env_files import with_env_files
from cdclint.project.runner_files import find_upwards

_CONFIG_NAME = r"\.(?:json|ya?ml|properties|conf|config|env|tf)(?:\.(?!md$)\w+)?$"
_SCRIPT_NAME = r"\.(?:sh|bash|ps1|http|py|js|ts|go)$|^Makefile$"
_CONNECTOR = re.compile(
    r"connector\.class|kind:\s*[\"']?(KafkaConnector|DebeziumServer)|topic2TableMap|\"topics\""
    r"|\bplugin:\s*\S*(?:postgres|mysql)|DEBEZIUM_SOURCE_CONNECTOR_CLASS"
)
_SOURCE_CLASS = re.compile(r"io\.debezium\.connector\.\w+\.\w+Connector|CdcSource")
_WORKER = re.compile(
    r"bootstrap\.servers|value\.converter\s*=|CONNECT_VALUE_CONVERTER|kind:\s*KafkaConnect\b"
)
# A connector, an agent such as Debezium's for Cassandra, or an application's Kafka client.
_NOT_A_WORKER = re.compile(r"connector\.(?:class|name)|topic\.prefix|kafka\.producer\.|\bspring\b")
_DECISIVE = ("topic.prefix", "database.server.name", "table.include.list")
_ENV_FILES = (".env.example", ".env.sample", ".env.template", ".env")
_LARGEST = 1_000_000


@dataclass(slots=True)
class Configs:
    sources: dict[str, list[Connector]] = field(default_factory=dict)
    sinks: dict[str, list[Connector]] = field(default_factory=dict)
    unmodelled: list[str] = field(default_factory=list)
    """The files that hold only source connectors of other kinds."""
    workers: list[str] = field(default_factory=list)
    containers: list[str] = field(default_factory=list)
    """The Compose and Kubernetes files that run Debezium Server."""
    brokers: list[str] = field(default_factory=list)
    """RabbitMQ's definitions."""


def find_configs(survey: Survey) -> Configs:
    configs = Configs()
    for path, text in survey.matching(_CONFIG_NAME, _LARGEST):
        if _CONNECTOR.search(text):
            try:
                _add(configs, SourceFile(path, text), survey.files)
            except InputError as error:
                if "connector.class" in text or "KafkaConnector" in text:
                    survey.refuse(path, error)
        _add_system(configs, path, text)
    # A script beside a config file tends to repeat it.
    reads_scripts = not configs.sources
    for path, text in survey.matching(_SCRIPT_NAME, _LARGEST):
        if "connector.class" in text and reads_scripts:
            with suppress(InputError):
                _add(configs, SourceFile(path, text), survey.files)
        if "connector.class" in text and _SOURCE_CLASS.search(text) and path not in configs.sources:
            survey.left[path] = "a connector inside a program; save its config as a JSON file"
    for path, sources in configs.sources.items():
        survey.env_files[path] = _env_files(survey, path, sources)
    return configs


def _add_system(configs: Configs, path: str, text: str) -> None:
    """What runs a connector, or takes its changes."""
    if _WORKER.search(text) and not _NOT_A_WORKER.search(text):
        with suppress(InputError):
            read_worker(SourceFile(path, text), {})
            configs.workers.append(path)
    if "debezium" in text and path not in configs.sources:
        with suppress(InputError):
            if read_worker(SourceFile(path, text), {}).container:
                configs.containers.append(path)
    if re.search(r'"(?:exchanges|queues)"\s*:\s*\[', text):
        configs.brokers.append(path)


def _env_files(survey: Survey, path: str, sources: list[Connector]) -> tuple[str, ...]:
    """The nearest that gives the topics or tables. An example is preferred, as CI has it too."""
    options = (each.options.get(key) for each in sources for key in _DECISIVE)
    names = {n for o in options if o and o.unresolved for n in re.findall(r"\w+", o.value)}
    found = find_upwards(survey.files, posixpath.dirname(path) or ".", _ENV_FILES) if names else ()
    for each in found:
        with suppress(InputError):
            given = with_env_files(Pipeline(None, (), env_files=(each,)), survey.files).variables
            if each in survey.paths and not names.isdisjoint(given):
                return (each,)
    return ()


def _add(configs: Configs, file: SourceFile, files: Files) -> None:
    connectors = read_connectors(file, {}, files)
    sources = [each for each in connectors if is_source(each)]
    if sources:
        try:
            notes = unmodelled_sources(sources)
        except InputError:
            configs.unmodelled.append(file.path)
            raise
        configs.sources[file.path] = [each for each in sources if each.id not in notes]
    elif sinks := [each for each in connectors if is_source(each) is False]:
        configs.sinks[file.path] = sinks
