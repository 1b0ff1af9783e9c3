"""What `--help` prints."""

from argparse import ArgumentParser, RawDescriptionHelpFormatter

from cdclint.cli.flags import CHECK, COMMANDS, Command

_ABOUT = "Checks that migrations, a Debezium connector and warehouse DDL agree."
_CLOSE = """\
With no inputs named, settings come from cdclint.toml or [tool.cdclint].
Exit 0: nothing at or above --fail-on. 1: something is. 2: the run could not be made."""


def usage(command: Command) -> str:
    main, subject = command is CHECK, command.subject
    words = ["cdclint", "[COMMAND]" if main else command.name]
    words += [subject.value] if subject else []
    words += ["[OPTIONS]"] if command.flags else []
    parser = ArgumentParser(
        usage=" ".join(words),
        description=_overview() if main else f"{command.help[0].upper()}{command.help[1:]}.",
        epilog=_CLOSE if main else None,
        formatter_class=lambda prog: RawDescriptionHelpFormatter(prog, max_help_position=34),
    )
    if subject:
        parser.add_argument(subject.value, help=subject.help)
    for flag in command.flags:
        text = flag.help + (" (repeats)" if flag.repeats else "")
        if flag.value:
            parser.add_argument(f"--{flag.name}", metavar=flag.value, help=text)
        else:
            parser.add_argument(f"--{flag.name}", action="store_true", help=text)
    if command.formats:
        parser.add_argument("--format", help=", ".join(command.formats))
    if main:
        parser.add_argument("--version", action="store_true", help="print the version")
    return parser.format_help()


def _overview() -> str:
    commands = (f"  {each.name:11}{each.help}" for each in COMMANDS.values())
    return "\n".join((_ABOUT, "", "commands:", *commands))
