"""Flyway and Liquibase, called inside a `java_process` on a project's folder."""

from pathlib import Path

from jpype import JClass, JException

from tests.support.jvm import properties, root_message


def _url(server, database):
    scheme = "mysql" if hasattr(server, "mariadb") else "postgresql"
    return f"jdbc:{scheme}://{server.host}:{server.port}/{database}"


def _failure(run):
    try:
        run()
    except JException as error:
        return root_message(error)
    return None


def flyway(server, database, project):
    """Gives the error, if there is one."""
    config = JClass("org.flywaydb.core.Flyway").configure()
    if (file := Path(project, "flyway.conf")).exists():
        reader = JClass("org.flywaydb.core.internal.configuration.ConfigUtils")
        config.configuration(reader.loadConfigurationFromString(file.read_text("utf-8")))
    config.dataSource(_url(server, database), server.user, "")
    config.locations(f"filesystem:{project}/sql")
    return _failure(lambda: config.load().migrate())


def liquibase(server, database, project):
    """Gives the error, if there is one. The options are those of `liquibase.properties`."""
    JClass("java.lang.System").setProperty("liquibase.analytics.enabled", "false")
    lines = Path(project, "liquibase.properties").read_text("utf-8").splitlines()
    command = JClass("liquibase.command.CommandScope")("update")
    command.setOutput(JClass("java.io.ByteArrayOutputStream")())
    options = dict(line.split("=", 1) for line in lines)
    for name, value in (options | {"url": _url(server, database), "username": server.user}).items():
        command.addArgumentValue(name, value)
    files = JClass("liquibase.resource.DirectoryResourceAccessor")(JClass("java.io.File")(project))
    scope = JClass("liquibase.Scope")
    entered = scope.enter(JClass("java.util.HashMap")(properties({"resourceAccessor": files})))
    try:
        return _failure(command.execute)
    finally:
        scope.exit(entered)
