"""A throwaway Kafka Connect worker, with Debezium, its JDBC sink and the Iceberg sink."""

import json
import re
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

from tests.support.java import class_path, java_server, write_properties
from tests.support.systems import free_port

PLUGINS = ("debezium", "jdbc-sink", "iceberg-sink")
"""Profiles of `tests/pom.xml`."""
_JSON = "org.apache.kafka.connect.json.JsonConverter"
_MAIN = "org.apache.kafka.connect.cli.ConnectStandalone"
_BROKEN_INSTALL = re.compile(r"java\.(lang|util)\.\w+Error")
_FROM_THE_WORKER = ("apache/kafka/", "slf4j/", "glassfish/jersey/", "jetty/", "jackson/core/")


class ConfigRefusedError(Exception):
    pass


class Worker:
    def __init__(self, url, log):
        self.url, self.log = url, log

    def call(self, method, path, body=None):
        data = None if body is None else json.dumps(body).encode()
        request = Request(
            self.url + path, data, {"Content-Type": "application/json"}, method=method
        )
        with build_opener(ProxyHandler({})).open(request, timeout=180) as response:
            return json.loads(response.read() or "null")

    def submit(self, name, config):
        """Creates the connector, or changes its config."""
        try:
            self.call("PUT", f"/connectors/{name}/config", config | {"name": name})
        except HTTPError as error:
            message = json.load(error)["message"]
            raise (TimeoutError if "timed out" in message else ConfigRefusedError)(
                message
            ) from None

    def delete(self, name):
        with suppress(HTTPError):  # It was refused.
            self.call("DELETE", f"/connectors/{name}")

    def failure(self, name):
        """The exceptions that failed the connector or a task, outermost first, or None."""
        status = self.call("GET", f"/connectors/{name}/status")
        for part in (status["connector"], *status["tasks"]):
            if part["state"] == "FAILED":
                assert not _BROKEN_INSTALL.search(part["trace"]), part["trace"]
                lines = part["trace"].splitlines()
                return "\n".join(line for line in lines if not line.startswith("\t"))
        return None

    def offsets(self, name):
        """Those that a connector has committed."""
        found = self.call("GET", f"/connectors/{name}/offsets")["offsets"]
        return [each["offset"] for each in found]


@contextmanager
def connect_worker(broker, plugins=PLUGINS):
    """Standalone, so that one connector's arrival does not rebalance the others."""
    url = f"http://127.0.0.1:{free_port()}"
    with tempfile.TemporaryDirectory(prefix="cdclint-connect-") as folder:
        for plugin in plugins:
            _install(plugin, Path(folder, "plugins", plugin))
        settings = write_properties(Path(folder, "worker"), _settings(broker, url, folder))
        worker = Worker(url, Path(folder, "log"))
        with java_server(class_path("kafka"), folder, lambda: _answers(worker), _MAIN, settings):
            yield worker


def _install(plugin, folder):
    folder.mkdir(parents=True)
    for jar in class_path(plugin):
        if not any(group in jar.as_posix() for group in _FROM_THE_WORKER):
            (folder / jar.name).symlink_to(jar)


def _answers(worker):
    with suppress(OSError):
        return worker.call("GET", "/health")


def _settings(broker, url, folder):
    return {
        "bootstrap.servers": broker.address,
        "listeners": url,
        "rest.advertised.host.name": "127.0.0.1",
        "plugin.path": f"{folder}/plugins",
        "plugin.discovery": "service_load",
        "key.converter": _JSON,
        "value.converter": _JSON,
        "offset.storage.file.filename": f"{folder}/offsets",
        "offset.flush.interval.ms": 300,
        "offset.flush.timeout.ms": 60000,
        "task.shutdown.graceful.timeout.ms": 100,  # The worker takes no other request meanwhile.
        "metric.reporters": "",
    }
