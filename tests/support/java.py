"""The jars that `tests/pom.xml` names, and a process whose JVM has them."""

import hashlib
import importlib.util
import os
import shutil
import subprocess
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context
from pathlib import Path

from tests.support.systems import require

POM = Path(__file__).parents[1] / "pom.xml"
JVM_OPTIONS = (
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",
    "-Duser.timezone=UTC",
    f"-Djava.util.logging.config.file={os.devnull}",  # Quiets the binlog client.
)
_RESOLVED = POM.with_name(".class-paths")


def class_path(*profiles, properties=None):
    """The jars of the pom's `profiles`. `properties` replace its own, such as a version."""
    require(shutil.which("java"), "Java")
    maven = require(shutil.which("mvn"), "Maven")
    options = ["-P" + ",".join(profiles), *(f"-D{k}={v}" for k, v in (properties or {}).items())]
    kept = _RESOLVED / hashlib.sha256(POM.read_bytes() + repr(options).encode()).hexdigest()[:16]
    if not (kept.exists() and all(jar.exists() for jar in _jars(kept))):
        _RESOLVED.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=_RESOLVED) as folder:
            fresh = Path(folder, "jars")
            goal = ["dependency:build-classpath", f"-Dmdep.outputFile={fresh}"]
            command = [maven, "-B", "-q", "-f", POM, *options, *goal]
            done = subprocess.run(command, capture_output=True, text=True)
            if done.returncode:
                raise RuntimeError(f"Maven did not resolve {options}:\n{done.stdout}")
            fresh.replace(kept)
    return _jars(kept)


def _jars(listing):
    return [Path(jar) for jar in listing.read_text("utf-8").split(os.pathsep)]


@contextmanager
def java_process(jars, log_level="off"):
    """Gives a pool of one process, in which a function can call `jars` through JPype."""
    require(importlib.util.find_spec("jpype"), "JPype")
    from tests.support import jvm

    options = (*JVM_OPTIONS, f"-Dorg.slf4j.simpleLogger.defaultLogLevel={log_level}")
    jars = [*class_path("logging"), *jars]
    # A JVM cannot be restarted, and its signal handlers clash with those of embedded ClickHouse.
    with ProcessPoolExecutor(1, get_context("spawn"), jvm.start, (jars, options)) as pool:
        yield pool
