"""The errors that cdclint raises on purpose."""

from cdclint.model.location import Location


class InputError(Exception):
    """The run cannot be made. The message names the file and the cause, and holds no secret."""

    @classmethod
    def at(cls, where: Location | str, cause: str) -> "InputError":
        return cls(f"{where}: {cause}")


class UnreachableError(InputError):
    """A running system did not answer, refused the login, or broke off its reply."""
