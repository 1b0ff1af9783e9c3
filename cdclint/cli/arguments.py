"""Reads a command line, by the rules of Go's flag package: one dash will do, and no abbreviation.

argparse takes neither those rules nor a value that starts with a dash, so it only lays out help.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from cdclint.cli.flags import ADDRESSES, CHECK, COMMANDS, Command
from cdclint.model.errors import InputError
from cdclint.model.record import record
from cdclint.project.options import Options, parse_choice, parse_flag, parse_variables, suggestion

_ALWAYS = ("help", "version")
_TAKES_VALUE = {
    **{flag.name: bool(flag.value) for each in COMMANDS.values() for flag in each.flags},
    **dict.fromkeys(_ALWAYS, False),
    "format": True,
}
_SWITCH_VALUES = {"1": "on", "t": "on", "true": "on", "0": "", "f": "", "false": ""}


@record
class Arguments:
    command: Command
    values: Mapping[str, list[str]]
    subjects: tuple[str, ...] = ()
    ignored: tuple[str, ...] = ()

    @property
    def subject(self) -> str | None:
        return self.subjects[0] if self.subjects else None

    def last(self, flag: str) -> str | None:
        return self.values[flag][-1] if flag in self.values else None

    @property
    def format(self) -> str:
        asked = (self.last("format") or "text").lower()
        return parse_choice("format", asked, self.command.formats, "a format")

    @property
    def options(self) -> Options:
        return Options(
            self.values,
            parse_flag("var", parse_variables, self.values.get("var", [])),
            finds_bundles=self.command.name != "bundle",
            needs_connector=self.command.name != "schema",
            connects=ADDRESSES[0] in self.command.flags,
        )


def parse_arguments(argv: Sequence[str]) -> Arguments:
    values, words, flag_after_word = _scan(argv)
    if words[:1] == ["help"]:
        values["help"], words = ["on"], words[1:]
    if words and words[0] in COMMANDS:
        return _for_command(COMMANDS[words[0]], values, words[1:])
    # The Go tool stops reading at a bare word. To drop a flag in that way could weaken the gate.
    if words and "migrations" in values and not flag_after_word:
        return Arguments(CHECK, _for_command(CHECK, values, []).values, ignored=tuple(words))
    if words:
        raise InputError(f"'{words[0]}' is not a command{_instead_of(words[0], bool(values))}")
    return _for_command(CHECK, values, [])


def _instead_of(word: str, among_flags: bool) -> str:
    if word in _TAKES_VALUE:
        return f"; did you mean --{word}?"
    return "; a flag takes one value" if among_flags else suggestion(word, COMMANDS)


def _scan(argv: Sequence[str]) -> tuple[dict[str, list[str]], list[str], bool]:
    values: dict[str, list[str]] = defaultdict(list)
    words: list[str] = []
    flag_after_word, rest = False, iter(argv)
    for argument in rest:
        if argument == "version" and not words:
            return {"version": ["on"]}, [], False
        if argument == "--":
            words += rest
        elif argument == "-" or not argument.startswith("-"):
            words.append(argument)
        else:
            name, equals, attached = argument.removeprefix("-").removeprefix("-").partition("=")
            name = _known("help" if name == "h" else name)
            given = attached if equals else next(rest, None) if _TAKES_VALUE[name] else "true"
            values[name].append(_value(name, given))
            flag_after_word = bool(words)
    return dict(values), words, flag_after_word


def _known(name: str) -> str:
    if name not in _TAKES_VALUE:
        hint = suggestion(name, _TAKES_VALUE, prefix="--") or "; see cdclint --help"
        raise InputError(f"unknown flag --{name}{hint}")
    return name


def _value(name: str, given: str | None) -> str:
    if given is None:
        raise InputError(f"--{name} needs a value")
    if _TAKES_VALUE[name]:
        return given
    if given.lower() not in _SWITCH_VALUES:
        raise InputError(f"--{name} takes no value")
    return _SWITCH_VALUES[given.lower()]


def _for_command(command: Command, values: dict[str, list[str]], words: list[str]) -> Arguments:
    taken = {*_ALWAYS, *(flag.name for flag in command.flags)}
    for name in values:
        if name not in taken and not (name == "format" and command.formats):
            instead = "live" if command is CHECK and name.endswith("-url") else command.name
            raise InputError(f"{command.name} takes no --{name}; see cdclint {instead} --help")
    most = 0 if command.subject is None else len(words) if command.subject.repeats else 1
    if extra := words[most:]:
        raise InputError(f"unexpected '{extra[0]}'; see cdclint {command.name} --help")
    return Arguments(command, values, tuple(words))
