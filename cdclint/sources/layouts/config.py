"""A runner's configuration file. It holds passwords, so it remembers which options were used."""

import json
import posixpath
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import field
from itertools import islice

from cdclint.model.errors import InputError
from cdclint.model.location import Location
from cdclint.model.record import record, replace
from cdclint.model.unknown import Unknown
from cdclint.project.runner_files import APPLICATION, SQITCH_CONFIG
from cdclint.sources.layouts.plan import Folder

MOST_VALUES = 100_000
# Spring's `${NAME:default}` and Flyway's `${env.NAME}` come from the environment.
_FROM_ENVIRONMENT = re.compile(r"\$\{[\w.-]+(?::([^{}]*))?\}")
_MAVEN_FILTER = re.compile(r"(?<=\s)@[\w.-]+@")
_SECRET_NAME = re.compile(r"pass|pw|secret|token|key$|cred|auth(?!or)", re.IGNORECASE)
_NAME_OR_TYPE = re.compile(r'[\w ."`(),\[\]-]*')


def is_harmless(name: str, value: str) -> bool:
    """Only names and types shape a table, and nothing else may reach an output or a bundle."""
    return not _SECRET_NAME.search(name) and bool(_NAME_OR_TYPE.fullmatch(value))


@record
class RunnerConfig:
    path: str = ""
    options: dict[str, str] = field(default_factory=dict)
    """Under dotted names, without letter case or dashes."""
    prefixes: tuple[str, ...] = ("",)
    _used: dict[str, str] = field(default_factory=dict)

    @property
    def folder(self) -> str:
        return posixpath.dirname(self.path) or "."

    def get(self, *names: str, default: str = "") -> str:
        """The first of `names` that is set."""
        for key in filter(None, map(self._find, names)):
            if all(match[1] for match in _FROM_ENVIRONMENT.finditer(self.options[key])):
                self._used[key] = _FROM_ENVIRONMENT.sub(r"\1", self.options[key])
                return self._used[key]
        return default

    def written(self, name: str) -> str | None:
        """The option with its `${...}` left in."""
        key = self._find(name)
        if key is not None:
            self._used[key] = self.options[key]
        return key and self.options[key]

    def peek(self, name: str) -> str | None:
        """The option, without counting as a use."""
        key = self._find(name)
        return key and self.options[key]

    def placeholder(self, section: str, name: str) -> str | None:
        value = self.peek(f"{section}.{name}")
        harmless = value is not None and is_harmless(name, value)
        return self.written(f"{section}.{name}") if harmless else None

    def _find(self, name: str) -> str | None:
        keys = (_key(prefix + name) for prefix in self.prefixes)
        return next((key for key in keys if key in self.options), None)

    def listed(self, *names: str) -> list[str]:
        return [item.strip() for item in self.get(*names).split(",") if item.strip()]

    def used_text(self) -> str:
        write = _syntax(self.path).write
        return "".join(f"{write(key, value)}\n" for key, value in self._used.items())


def read_config(folder: Folder, path: str) -> RunnerConfig:
    syntax, text = _syntax(path), folder.files.read(path).text
    with parsing(path, syntax.name):
        values = list(islice(_flattened(syntax.read(text), ""), MOST_VALUES + 1))
    if len(values) > MOST_VALUES:
        raise InputError.at(path, f"this has over {MOST_VALUES:,} values")
    options = {key: value for key, value in values if value is not None}
    config = RunnerConfig(path, options, _used=folder.side_files.options.setdefault(path, {}))
    folder.side_files.texts[path] = config.used_text
    return config


def configs_near(folder: Folder, runner: str, *names: str) -> Iterator[RunnerConfig]:
    """The runner's own files and Spring Boot's or Quarkus's, from the nearest outwards."""
    for path in folder.find_upwards(*names, *APPLICATION):
        if posixpath.basename(path) not in APPLICATION:
            yield replace(read_config(folder, path), prefixes=(f"{runner}.", ""))
            continue
        prefixes = (f"spring.{runner}.", f"quarkus.{runner}.")
        try:
            config = read_config(folder, path)
        except InputError:  # An application's file may be a template, and is not the runner's.
            _note_unread(folder, path, runner)
            continue
        if any(key.startswith(prefixes) for key in config.options):
            yield replace(config, prefixes=prefixes)


def _note_unread(folder: Folder, path: str, runner: str) -> None:
    with suppress(InputError):
        if re.search(rf"^\s*{runner}\s*:", folder.files.read(path).text, re.MULTILINE):
            reason = f"This file cannot be read, so its {runner} options are not applied."
            fix = "mend it, or pass what it sets with --default-schema and --var"
            folder.unknowns.append(Unknown(Location(path), reason, fix))
            folder.side_files.texts[path] = lambda: f"{runner}: [\\u"  # As unreadable in a bundle.


@contextmanager
def parsing(path: str, syntax: str) -> Iterator[None]:
    """Only the line is taken from the parser's words, which may quote a password."""
    try:
        yield
    except (ValueError, RecursionError) as error:
        line = re.search(r"\bline:? +([0-9]+)", str(error.__cause__ or error))
        at = Location(path, int(line[1])) if line else path
        raise InputError.at(at, f"this is not valid {syntax}") from None


def _key(name: str) -> str:
    return name.lower().replace("-", "")


def _flattened(node: object, key: str) -> Iterator[tuple[str, str | None]]:
    if isinstance(node, dict):
        yield key, None  # So that the limit counts these too.
        for name, value in node.items():
            yield from _flattened(value, f"{key}.{_key(name)}" if key else _key(name))
    elif isinstance(node, list):
        yield key, ",".join(item for item in node if isinstance(item, str))
    else:
        yield key, str(node).strip()


def _properties(text: str) -> object:
    import javaproperties

    return javaproperties.loads(text)


def _flyway_properties(text: str) -> object:
    """A backslash is itself, as in a Windows path, unless it ends a line."""
    return _properties(re.sub(r"\\(?!\n)", r"\\\\", text))


def _toml(text: str) -> object:
    import tomllib

    return tomllib.loads(text)


def first_yaml(text: str, as_nodes: bool = False) -> object:
    """Later documents are for profiles. Nodes keep their lines."""
    import yaml

    read = yaml.compose_all if as_nodes else yaml.load_all
    try:
        return next(read(_MAVEN_FILTER.sub("${maven}", text), yaml.BaseLoader), None)
    except yaml.YAMLError as error:
        raise ValueError from error


def _git_config(text: str) -> object:
    import configparser

    parser = configparser.RawConfigParser(
        allow_no_value=True, strict=False, delimiters="=", inline_comment_prefixes=("#", ";")
    )
    try:
        parser.read_file(line.strip() for line in text.split("\n"))
    except configparser.Error as error:
        raise ValueError from error
    return {
        ".".join([*section.replace('"', " ").split(), key]): (value or "").strip('"')
        for section in parser.sections()
        for key, value in parser.items(section)
    }


def _git_option(key: str, value: str) -> str:
    section, _, name = key.rpartition(".")
    return f'[{section}]\n{name} = "{value}"'


def _quoted(form: str) -> Callable[[str, str], str]:
    return lambda *pair: form.format(*(json.dumps(each, ensure_ascii=False) for each in pair))


@record
class _ConfigSyntax:
    name: str
    read: Callable[[str], object]
    write: Callable[[str, str], str]


_YAML = _ConfigSyntax("YAML", first_yaml, _quoted("{}: {}"))
_SYNTAXES = {
    SQITCH_CONFIG: _ConfigSyntax("Sqitch configuration", _git_config, _git_option),
    ".toml": _ConfigSyntax("TOML", _toml, _quoted("{} = {}")),
    ".yml": _YAML,
    ".yaml": _YAML,
    ".conf": _ConfigSyntax("Flyway configuration", _flyway_properties, "{}={}".format),
    "": _ConfigSyntax(
        "Java properties", _properties, lambda key, value: f"{key}={json.dumps(value)[1:-1]}"
    ),
}


def _syntax(path: str) -> _ConfigSyntax:
    return next(syntax for ending, syntax in _SYNTAXES.items() if path.endswith(ending))
