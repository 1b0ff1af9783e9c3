"""A throwaway RabbitMQ broker, which loads definitions as it starts."""

import json
import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.support.systems import free_port, require, wait_for

_ERLANG = (
    "+S 1:1 +sbwt none +sbwtdcpu none +sbwtdio none -kernel inet_dist_use_interface {127,0,0,1}"
)


@dataclass(frozen=True)
class RabbitMq:
    port: int
    folder: Path
    control: str
    environment: dict

    def connect(self, host="/"):
        import pika

        return pika.BlockingConnection(pika.ConnectionParameters("127.0.0.1", self.port, host))

    def export(self):
        """The path of the definitions, as the broker writes them."""
        path = self.folder / "exported.json"
        command = [self.control, "export_definitions", path]
        subprocess.run(command, env=self.environment, check=True, stdout=subprocess.DEVNULL)
        return path


def _program(name):
    """Debian's scripts on PATH insist on its own user and folders."""
    found = shutil.which(name)
    wrapped = (
        Path(found).resolve().with_name(name) if found else Path("/usr/lib/rabbitmq/bin", name)
    )
    return require(wrapped.exists() and str(wrapped), "RabbitMQ")


@contextmanager
def _running(command, environment, log):
    with subprocess.Popen(
        command, env=environment, stdout=log, stderr=log, start_new_session=True
    ) as process:
        try:
            yield process
        finally:
            os.killpg(process.pid, signal.SIGKILL)


@contextmanager
def rabbitmq_broker(definitions):
    server, port = _program("rabbitmq-server"), free_port()
    everything = {"user": "guest", "configure": ".*", "write": ".*", "read": ".*"}
    access = {
        "users": [{"name": "guest", "password": "guest", "tags": "administrator"}],
        "permissions": [everything | {"vhost": each["name"]} for each in definitions["vhosts"]],
    }
    with tempfile.TemporaryDirectory(prefix="cdclint-rabbitmq-") as name:
        folder = Path(name)
        (folder / "definitions.json").write_text(json.dumps(definitions | access))
        (folder / "plugins").write_text("[].")
        (folder / "rabbitmq.conf").write_text(
            f"listeners.tcp.1 = 127.0.0.1:{port}\nload_definitions = {folder}/definitions.json\n"
        )
        environment = os.environ | {
            "HOME": name,
            "ERL_EPMD_ADDRESS": "127.0.0.1",
            "ERL_EPMD_PORT": str(free_port()),
            "RABBITMQ_NODENAME": "cdclint@localhost",
            "RABBITMQ_DIST_PORT": str(free_port()),
            "RABBITMQ_CONFIG_FILE": f"{name}/rabbitmq.conf",
            "RABBITMQ_ENABLED_PLUGINS_FILE": f"{name}/plugins",
            "RABBITMQ_MNESIA_BASE": name,
            "RABBITMQ_LOG_BASE": name,
            "ERL_FLAGS": _ERLANG,
        }
        output = folder / "output"
        with (
            output.open("w") as log,
            _running(["epmd"], environment, log),
            _running([server], environment, log) as process,
        ):
            wait_for(lambda: "completed with" in output.read_text() or process.poll(), "RabbitMQ")
            assert process.poll() is None, output.read_text()
            yield RabbitMq(port, folder, _program("rabbitmqctl"), environment)
