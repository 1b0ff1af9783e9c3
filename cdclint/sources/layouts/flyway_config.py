"""Finds the configuration that Flyway runs a folder with, and applies its options."""

import posixpath
from fnmatch import fnmatchcase

from cdclint.project.runner_files import FLYWAY
from cdclint.sources.layouts.config import RunnerConfig, configs_near
from cdclint.sources.layouts.defaults import placeholder_value, with_defaults
from cdclint.sources.layouts.plan import Folder, relative

_DEFAULT_LOCATIONS = ("sql", "migrations", "db/migration")


def find_config(folder: Folder) -> RunnerConfig:
    """One above the folder counts only if it leads there, since it may be another database's."""
    for config in configs_near(folder, "flyway", *FLYWAY):
        below = relative(folder.path, _home(config))
        locations = _locations(config) or _DEFAULT_LOCATIONS
        if below == "." or any(_leads_to(location, below) for location in locations):
            return config
    return RunnerConfig()


def located(folder: Folder, config: RunnerConfig) -> list[str]:
    """The folder's files, without those that lie outside every location."""
    below = relative(folder.path, _home(config))
    locations = _locations(config)
    inside = [
        name
        for name in folder.names
        if any(_leads_to(each, posixpath.dirname(f"{below}/{name}")) for each in locations)
    ]
    return inside or list(folder.names)


def default_schema(config: RunnerConfig) -> str | None:
    environment = f"environments.{config.get('environment', default='default')}"
    names = config.listed(
        f"{environment}.flyway.defaultSchema", "defaultSchema", f"{environment}.schemas", "schemas"
    )
    return names[0] if names else None


def with_placeholders(config: RunnerConfig, text: str) -> str:
    if not config.path or config.get("placeholderReplacement").lower() == "false":
        return text
    prefix, suffix = config.get("placeholderPrefix"), config.get("placeholderSuffix")
    return with_defaults(
        text,
        lambda name: placeholder_value(config, "placeholders", name),
        prefix or "${",
        suffix or "}",
    )


def _home(config: RunnerConfig) -> str:
    parent, name = posixpath.split(config.folder)
    return (parent or ".") if name == "conf" else config.folder


def _locations(config: RunnerConfig) -> list[str]:
    return [each.replace("\\", "/") for each in config.listed("locations")]


def _leads_to(location: str, below: str) -> bool:
    """A class path starts anywhere, and an absolute path is a container's, known by its end."""
    kind, _, path = location.rpartition(":")
    path = posixpath.normpath(path).replace("{vendor}", "*")
    below = f"/{posixpath.normpath(below)}/"
    if kind == "filesystem" and not path.startswith("/"):
        return path == "." or fnmatchcase(below, f"/{path}/*")
    tail = posixpath.basename(path) if kind.startswith("filesystem") else path.lstrip("/")
    return fnmatchcase(below, f"*/{tail}/*")
