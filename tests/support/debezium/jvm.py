"""The JVM that Debezium runs in."""

import os

from jpype import JClass, startJVM


def start(jars, log_level):
    startJVM(
        "-Xmx1g",
        "-XX:+UseSerialGC",
        "-XX:TieredStopAtLevel=1",
        "-Duser.timezone=UTC",
        f"-Dlog4j2.level={log_level}",
        f"-Djava.util.logging.config.file={os.devnull}",  # Quiets the binlog client.
        classpath=[str(jar) for jar in sorted(jars.glob("*.jar")) if "logback" not in jar.name],
        convertStrings=True,
        interrupt=False,
    )


def properties(config):
    result = JClass("java.util.Properties")()
    result.putAll(config)
    return result


def root_message(error):
    while error.getCause() is not None:
        error = error.getCause()
    return str(error.getMessage() or error)
