"""Calls into the JVM of a `java_process`."""

from jpype import JClass, startJVM


def start(jars, options):
    paths = [str(jar) for jar in jars]
    startJVM("-Xmx1g", *options, classpath=paths, convertStrings=True, interrupt=False)


def properties(config):
    result = JClass("java.util.Properties")()
    result.putAll(config)
    return result


def root_message(error):
    while error.getCause() is not None:
        error = error.getCause()
    return str(error.getMessage() or error)
