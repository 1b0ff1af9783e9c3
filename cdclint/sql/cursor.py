"""A place in a run of tokens, for readers that descend through a statement."""

from collections.abc import Container

from cdclint.model.location import Location
from cdclint.sql.statements import Statement
from cdclint.sql.tokens import (
    OPENERS,
    QUOTED,
    STRING,
    WORD,
    Kind,
    Token,
    Tokenized,
    Unreadable,
    unquote,
    unquoted_name,
)


class Cursor:
    """Keys are upper-case words and symbols. Methods that must find something raise `Unreadable`.

    `position` may be saved and set again to look ahead.
    """

    __slots__ = ("_all", "_keys", "_stop", "position")

    def __init__(self, tokenized: Tokenized, start: int, stop: int) -> None:
        self._all = tokenized
        self._keys = tokenized.keys
        self._stop = stop
        self.position = start

    @staticmethod
    def of(statement: Statement) -> "Cursor":
        tokenized = Tokenized(statement)
        return Cursor(tokenized, 0, tokenized.size)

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
    def kind(self) -> Kind:
        """The next token's kind."""
        return self._all.kind(self.position if self.position < self._stop else -1)

    @property
    def at_name(self) -> bool:
        """Whether a word or a quoted name comes next."""
        return self.kind in (WORD, QUOTED)

    @property
    def token(self) -> Token:
        """The next token, or one of kind `END`."""
        return Token(self._all, self.position if self.position < self._stop else -1)

    @property
    def tokens(self) -> list[Token]:
        """The tokens that are left."""
        return [Token(self._all, index) for index in range(self.position, self._stop)]

    @property
    def keys(self) -> list[str]:
        """The keys of the tokens that are left."""
        return self._keys[self.position : self._stop]

    @property
    def texts(self) -> list[str]:
        """The tokens that are left, as they were written."""
        return self._all.texts[self.position : self._stop]

    @property
    def text(self) -> str:
        """The SQL that is left, as it was written."""
        tokenized, first, last = self._all, self.position, self._stop - 1
        if first >= last:
            return tokenized.texts[first] if first == last else ""
        return tokenized.statement.text[tokenized.start(first) : tokenized.end(last)]

    @property
    def location(self) -> Location:
        """The line of the next token, or of the last when none is left."""
        return self._all.location(self.position if self.position < self._stop else self._stop - 1)

    def as_statement(self) -> Statement:
        """What is left, as a statement of its own."""
        whole = self._all.statement
        return Statement(self.text, self.location, whole.dialect, whole.built)

    def reread(self, sql: str) -> "Cursor":
        """A cursor over other SQL, which stands for what is here and so starts on this line."""
        whole = self._all.statement
        return Cursor.of(Statement(sql, self.location, whole.dialect, whole.built))

    def since(self, position: int) -> "Cursor":
        """What has been taken since `position`."""
        return Cursor(self._all, position, min(self.position, self._stop))

    def copy(self) -> "Cursor":
        return Cursor(self._all, self.position, self._stop)

    def peek(self, ahead: int = 0) -> str:
        """A coming token's key, or nothing past the end."""
        index = self.position + ahead
        return self._keys[index] if index < self._stop else ""

    def at(self, key: str, *more: str) -> bool:
        """Whether these come next, in this order."""
        start, stop = self.position, self.position + 1 + len(more)
        if stop > self._stop or self._keys[start] != key:
            return False
        return tuple(self._keys[start + 1 : stop]) == more

    def accept(self, key: str, *more: str) -> bool:
        """Takes these if they come next, in this order."""
        start = self.position
        if start >= self._stop or self._keys[start] != key:
            return False
        stop = start + 1 + len(more)
        if more and (stop > self._stop or tuple(self._keys[start + 1 : stop]) != more):
            return False
        self.position = stop
        return True

    def accept_any(self, *keys: str) -> str:
        """Takes the next token if it is one of these, and gives its key or nothing."""
        start = self.position
        if start >= self._stop or self._keys[start] not in keys:
            return ""
        self.position = start + 1
        return self._keys[start]

    def expect(self, *keys: str) -> None:
        if not self.accept(*keys):
            raise self.unexpected(" ".join(keys))

    def unexpected(self, wanted: str) -> Unreadable:
        # A string may be a password.
        found = {Kind.END: "nothing", Kind.STRING: "a string"}.get(self.kind)
        shown = "".join(c if c.isprintable() else f"<U+{ord(c):04X}>" for c in self.token.text[:40])
        return Unreadable(f"expected {wanted} and found {found or shown}")

    def take(self) -> Token:
        if self.position >= self._stop:
            raise Unreadable("it ends too soon")
        self.position += 1
        return Token(self._all, self.position - 1)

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
        tokenized, index = self._all, self.position if self.position < self._stop else -1
        name, dialect = tokenized.texts[index], tokenized.statement.dialect
        # Nearly every name is told by its text, which is quicker than asking for its kind.
        if len(name) > 1 and name[0] in dialect.name_quotes:
            name, quoted = unquoted_name(name, dialect), True
        elif name.isidentifier() or self.kind is WORD:
            quoted = False
        elif dialect.ansi_quotes and name[:1] == '"':
            name, quoted = unquote(self.token, dialect), True
        else:
            raise self.unexpected("a name")
        self.position += 1
        return dialect.fold(name, quoted)

    def qualified_name(self) -> tuple[str, ...]:
        first = self.name()
        if self._keys[self.position] not in (".", ".."):
            return (first,)
        parts = [first]
        if self.peek() == ".." and (schema := self.statement.dialect.default_schema):
            self.position += 1
            parts += (schema, self.name())
        while self.peek() == "." and self.peek(1) != "*":
            self.position += 1
            parts.append(self.name())
        return tuple(parts)

    def names(self) -> tuple[str, ...]:
        """The name that leads each item of a list in parentheses."""
        return tuple(map(Cursor.name, self.group().split()))

    def string(self) -> str:
        if self.kind is not STRING:
            raise self.unexpected("a string")
        return unquote(self.take(), self._all.statement.dialect)

    def code(self) -> "Cursor":
        """Takes a string that holds code, which keeps its own lines."""
        return self.copy().reread(self.string())

    def group(self) -> "Cursor":
        """Takes the bracket that comes next, and gives what is inside."""
        close = self._all.closers.get(self.position)
        if close is None or self.position >= self._stop:
            if self.peek() not in OPENERS:
                raise self.unexpected("(")
            raise Unreadable(f"a {self.peek()} is never closed")
        inside = Cursor(self._all, self.position + 1, close)
        self.position = close + 1
        return inside

    def items(self) -> list["Cursor"]:
        """Takes a list in parentheses, if one comes next."""
        return self.group().split() if self.peek() == "(" else []

    def rest(self) -> "Cursor":
        """Takes all the tokens that are left."""
        rest = self.copy()
        self.position = self._stop
        return rest

    def has(self, *keys: str) -> bool:
        """Whether this run of keys is still to come, outside brackets."""
        start = self.position
        found = self.seek(*keys)
        self.position = start
        return found

    def until(self, keys: Container[str]) -> "Cursor":
        """Takes all before the first of `keys` that is outside brackets, or all that is left."""
        start = self.position
        self.position = index = self._next(keys)
        return Cursor(self._all, start, index if index < self._stop else self._stop)

    def _next(self, keys: Container[str]) -> int:
        index, own, closers, stop = self.position, self._keys, self._all.closers, self._stop
        while index < stop and own[index] not in keys:
            index = closers[index] + 1 if index in closers else index + 1
        return index

    def seek(self, *keys: str) -> bool:
        """Moves past the next run of `keys` outside brackets; stays put if there is none."""
        start = self.position
        while self.position < self._stop:
            self.position = self._next(keys[:1])
            if self.accept(*keys):
                return True
            self.position += 1
        self.position = start
        return False

    def split(self, separator: str = ",") -> list["Cursor"]:
        """Takes all that is left, cut at each separator outside brackets, without empty parts."""
        parts, stop = [], self._stop
        while self.position < stop:
            end = self._next((separator,))
            if end > self.position:
                parts.append(Cursor(self._all, self.position, end if end < stop else stop))
            self.position = end + (end < stop)
        return parts
