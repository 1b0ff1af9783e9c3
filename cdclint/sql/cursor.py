"""A place in a run of tokens, for readers that descend through a statement."""

from bisect import bisect_left
from collections.abc import Container

from cdclint.model.location import Location
from cdclint.sql.statements import Statement
from cdclint.sql.tokens import QUOTED, WORD, Kind, Token, Unreadable, tokenize, unquote

_END = Token(Kind.END, "", "", 0, 0)
_OPENERS = frozenset("([{")
_CLOSERS = frozenset(")]}")


class _Tokenized:
    """What every cursor over one statement shares."""

    __slots__ = ("breaks", "closers", "keys", "located", "statement", "tokens")

    def __init__(self, statement: Statement) -> None:
        self.statement = statement
        self.tokens = tokenize(statement.text, statement.dialect)
        self.keys = [token.key for token in self.tokens]
        self.breaks: list[int] | None = None
        self.located = statement.location
        self.closers: dict[int, int] = {}
        opened = []
        for index, key in enumerate(self.keys):
            if key in _OPENERS:
                opened.append(index)
            elif key in _CLOSERS and opened:
                self.closers[opened.pop()] = index

    def locate(self, offset: int) -> Location:
        text, first = self.statement.text, self.statement.location
        if self.statement.built:
            return first
        if self.breaks is None:
            self.breaks, found = [], -1
            while (found := text.find("\n", found + 1)) >= 0:
                self.breaks.append(found)
        line = (first.line or 1) + bisect_left(self.breaks, offset)
        if line != self.located.line:
            self.located = Location(first.file, line)
        return self.located


class Cursor:
    """Keys are upper-case words and symbols. Methods that must find something raise `Unreadable`.

    `position` may be saved and set again to look ahead.
    """

    __slots__ = ("_all", "_stop", "position")

    def __init__(self, tokenized: _Tokenized, start: int, stop: int) -> None:
        self._all = tokenized
        self._stop = stop
        self.position = start

    @classmethod
    def of(cls, statement: Statement) -> "Cursor":
        tokenized = _Tokenized(statement)
        return cls(tokenized, 0, len(tokenized.tokens))

    @property
    def statement(self) -> Statement:
        return self._all.statement

    @property
    def done(self) -> bool:
        return self.position >= self._stop

    @property
    def size(self) -> int:
        """How many tokens are left."""
        return max(self._stop - self.position, 0)

    @property
    def token(self) -> Token:
        """The next token, or one of kind `END`."""
        return self._all.tokens[self.position] if self.position < self._stop else _END

    @property
    def tokens(self) -> list[Token]:
        """The tokens that are left."""
        return self._all.tokens[self.position : self._stop]

    @property
    def text(self) -> str:
        """The SQL that is left, as it was written."""
        return self._text(self.position, self._stop)

    @property
    def location(self) -> Location:
        """The line of the next token, or of the last when none is left."""
        index = min(self.position, self._stop - 1)
        return self._all.locate(self._all.tokens[index].start if index >= 0 else 0)

    def as_statement(self) -> Statement:
        """What is left, as a statement of its own."""
        whole = self._all.statement
        return Statement(self.text, self.location, whole.dialect, whole.built)

    def since(self, position: int) -> "Cursor":
        """What has been taken since `position`."""
        return Cursor(self._all, position, min(self.position, self._stop))

    def _text(self, start: int, stop: int) -> str:
        if start >= stop:
            return ""
        return self.statement.text[self._all.tokens[start].start : self._all.tokens[stop - 1].end]

    def copy(self) -> "Cursor":
        return Cursor(self._all, self.position, self._stop)

    def peek(self, ahead: int = 0) -> str:
        """A coming token's key, or nothing past the end."""
        index = self.position + ahead
        return self._all.keys[index] if index < self._stop else ""

    def at(self, *keys: str) -> bool:
        """Whether these come next, in this order."""
        start, own = self.position, self._all.keys
        stop = start + len(keys)
        return stop <= self._stop and own[start] == keys[0] and tuple(own[start:stop]) == keys

    def accept(self, *keys: str) -> bool:
        start, own = self.position, self._all.keys
        stop = start + len(keys)
        if stop <= self._stop and own[start] == keys[0] and tuple(own[start:stop]) == keys:
            self.position = stop
            return True
        return False

    def accept_any(self, *keys: str) -> str:
        """Takes the next token if it is one of these, and gives its key or nothing."""
        key = self.peek()
        if key not in keys:
            return ""
        self.position += 1
        return key

    def expect(self, *keys: str) -> None:
        if not self.accept(*keys):
            raise self.unexpected(" ".join(keys))

    def unexpected(self, wanted: str) -> Unreadable:
        # A string may be a password.
        found = {Kind.END: "nothing", Kind.STRING: "a string"}.get(self.token.kind)
        shown = "".join(c if c.isprintable() else f"<U+{ord(c):04X}>" for c in self.token.text[:40])
        return Unreadable(f"expected {wanted} and found {found or shown}")

    def take(self) -> Token:
        if self.position >= self._stop:
            raise Unreadable("it ends too soon")
        self.position += 1
        return self._all.tokens[self.position - 1]

    def skip(self) -> None:
        """Passes one token, or a whole bracket."""
        self.position = self._all.closers.get(self.position, self.position) + 1

    def skip_parentheses(self) -> None:
        """Passes a list in parentheses, if one comes next."""
        if self.peek() == "(":
            self.skip()

    def skip_heading(self, *kinds: str) -> bool:
        """Moves to the name after a kind such as TABLE, and says whether IF [NOT] EXISTS led it."""
        guard = ("IF", "NOT", "EXISTS") if self.at("CREATE") else ("IF", "EXISTS")
        self.until(kinds)
        self.accept_any(*kinds)
        return self.accept(*guard)

    def name(self) -> str:
        """An identifier without its quotes, as the server stores it."""
        token, dialect = self.token, self._all.statement.dialect
        quoted = token.kind is not WORD
        if quoted and not (token.kind is QUOTED or (dialect.ansi_quotes and token.text[:1] == '"')):
            raise self.unexpected("a name")
        self.position += 1
        return dialect.fold(unquote(token, dialect) if quoted else token.text, quoted)

    def qualified_name(self) -> tuple[str, ...]:
        parts = [self.name()]
        if self.peek() == ".." and (schema := self.statement.dialect.default_schema):
            self.position += 1
            parts += (schema, self.name())
        while self.peek() == "." and self.peek(1) != "*":
            self.position += 1
            parts.append(self.name())
        return tuple(parts)

    def names(self) -> tuple[str, ...]:
        """The name that leads each item of a list in parentheses."""
        return tuple(item.name() for item in self.group().split())

    def string(self) -> str:
        if self.token.kind is not Kind.STRING:
            raise self.unexpected("a string")
        return unquote(self.take(), self._all.statement.dialect)

    def group(self) -> "Cursor":
        """Takes the bracket that comes next, and gives what is inside."""
        if self.peek() not in _OPENERS:
            raise self.unexpected("(")
        close = self._all.closers.get(self.position)
        if close is None:
            raise Unreadable(f"a {self.peek()} is never closed")
        inside = Cursor(self._all, self.position + 1, close)
        self.position = close + 1
        return inside

    def rest(self) -> "Cursor":
        """Takes all the tokens that are left."""
        rest = self.copy()
        self.position = self._stop
        return rest

    def has(self, *keys: str) -> bool:
        """Whether this run of keys is still to come, outside brackets."""
        return self.copy().seek(*keys)

    def until(self, keys: Container[str]) -> "Cursor":
        """Takes all before the first of `keys` that is outside brackets, or all that is left."""
        start = index = self.position
        own, closers, stop = self._all.keys, self._all.closers, self._stop
        while index < stop and own[index] not in keys:
            index = closers.get(index, index) + 1
        self.position = index
        return Cursor(self._all, start, min(index, stop))

    def seek(self, *keys: str) -> bool:
        """Moves past the next run of `keys` outside brackets; stays put if there is none."""
        start = self.position
        while not self.done:
            self.until(keys[:1])
            if self.accept(*keys):
                return True
            self.position += 1
        self.position = start
        return False

    def split(self, separator: str = ",") -> list["Cursor"]:
        """Takes all that is left, cut at each separator outside brackets, without empty parts."""
        parts = []
        while self.position < self._stop:
            part = self.until((separator,))
            self.position += self.position < self._stop
            if part.position < part._stop:
                parts.append(part)
        return parts
