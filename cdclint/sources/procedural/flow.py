"""Runs blocks, branches and loops.

A branch whose condition is unknown is run too, and each table that it changes is marked
incomplete.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import repeat

from cdclint.model.location import Location
from cdclint.sources.procedural.blocks import Block, Conditional, Handler, Loop, Node
from cdclint.sources.procedural.expressions import evaluate, is_taken
from cdclint.sources.procedural.scope import ANY_ROWS, ResultRow, Scope, variable_name
from cdclint.sources.state.values import UNKNOWN, Either, Value, as_list, as_text, either, truth
from cdclint.sql.cursor import Cursor
from cdclint.sql.select import is_query
from cdclint.sql.statements import Statement

_NOT_FOUND = ("FOUND", "'02000'", "1329")
# The second iteration sees what the first may have changed.
_UNCERTAIN_ITERATIONS = 2
# A loop that only makes rows is left after this many, and what it has assigned becomes unknown.
_IDLE_ITERATIONS = 200


class Jump(Exception):
    """RETURN, EXIT or CONTINUE, to a label, to the nearest loop, or out of the routine."""

    def __init__(self, kind: str, label: str = "") -> None:
        self.kind = kind
        self.label = label

    def reaches(self, node: Block | Loop) -> bool:
        own = self.label == node.label if self.label else isinstance(node, Loop)
        return own and self.kind != "RETURN"

    def continues(self, loop: Loop) -> bool:
        return self.kind == "CONTINUE" and self.reaches(loop)


class _Caught(Exception):
    def __init__(self, block: Block, handler: Handler) -> None:
        self.block = block
        self.handler = handler


Action = Callable[[], None]


class RoutineCall:
    """One call of a routine, or one DO block."""

    def __init__(self, scope: Scope, language: str = "sql") -> None:
        self.scope = scope
        self.language = language
        self.runtime = scope.runtime
        self.database = scope.runtime.database
        self.cursors: dict[str, Cursor] = {}
        self.fetching: dict[str, list[ResultRow]] = {}
        self.possible_jumps: list[tuple[Jump, Location]] = []
        """Jumps that may have been taken. Until one lands, each statement may not have run."""
        self._blocks: list[Block] = []

    def run(self, nodes: list[Node]) -> None:
        for node in nodes:
            self.runtime.spend()
            since = self.possible_jumps[0][1] if self.possible_jumps else self.runtime.replay.origin
            with self.database.conditionally(bool(self.possible_jumps), since):
                self._run_one(node)

    def _run_one(self, node: Node) -> None:
        if isinstance(node, Block):
            self._block(node)
        elif isinstance(node, Conditional):
            self._choice(node)
        elif isinstance(node, Loop):
            self._loop(node)
        else:
            self.database.refused = False
            self.runtime.execute(node.copy(), self)
            if self.database.refused:
                self.handle(not_found=False)

    def one_of(self, actions: list[Action], location: Location) -> None:
        """Runs each alternative from the same variables, and keeps the values they agree on."""
        if len(actions) == 1:
            return actions[0]()
        scopes = (self.scope.variables, self.runtime.session)
        before, outcomes = [dict(variables) for variables in scopes], []
        for action in actions:
            for variables, saved in zip(scopes, before, strict=True):
                variables.clear()
                variables.update(saved)
            earlier = len(self.possible_jumps)
            with self.database.conditionally(True, location):
                try:
                    action()
                except Jump as jump:
                    self.possible_jumps.insert(earlier, (jump, location))
            outcomes.append([dict(variables) for variables in scopes])
        for outcome in outcomes[:-1]:
            for variables, other in zip(scopes, outcome, strict=True):
                for name in variables | other:
                    variables[name] = either(variables.get(name), other.get(name))
        return None

    def perhaps(self, action: Action, sure: bool | None, location: Location) -> None:
        """Runs the action if `sure`, and as one that may not have run if that is None."""
        if sure is not False:
            self.one_of([action] if sure else [action, lambda: None], location)

    def run_text(self, text: Value, location: Location) -> None:
        """Runs SQL that was put together as a string, or each string that it may be."""
        texts = (*text.options, "") if isinstance(text, Either) else (as_text(text),)
        run, blamed = self.runtime.replay.run_built, self.runtime.blamed(location)
        self.one_of([partial(run, each, blamed) for each in texts], location)

    def handle(self, not_found: bool) -> None:
        """With no handler the migration would have failed, so the refusal is our own mistake."""
        database = self.database
        words: tuple[str, ...] = _NOT_FOUND
        if database.dialect.plsql:
            words = ("NO_DATA_FOUND", "OTHERS") if not_found else ("NO_DATA_FOUND",)
        for block in reversed(self._blocks):
            for handler in block.handlers:
                if any(handler.conditions.has(word) for word in words) == not_found:
                    database.refused = False
                    if handler.continues:
                        return self._run_handler(block, handler)
                    if database.unknown is None:
                        raise _Caught(block, handler)
        return None

    def _run_handler(self, block: Block, handler: Handler) -> None:
        blocks = self._blocks
        self._blocks = blocks[: blocks.index(block)] if block in blocks else blocks
        try:
            self.run(handler.body)
        finally:
            self._blocks = blocks

    def _block(self, block: Block) -> None:
        for declaration in block.declarations:
            self._declare(declaration.copy())
        mark = len(self.database.changed)
        self._blocks.append(block)
        try:
            self.run(block.body)
        except Jump as jump:
            if not jump.reaches(block):
                raise
        except _Caught as caught:
            if caught.block is not block:
                raise
            if caught.handler.undoes:
                self.database.roll_back(mark, caught.handler.conditions.location)
            self._run_handler(block, caught.handler)
        finally:
            self._blocks.pop()
            self._land(block)

    def _land(self, node: Block | Loop) -> None:
        self.possible_jumps = [each for each in self.possible_jumps if not each[0].reaches(node)]

    def _declare(self, cursor: Cursor) -> None:
        leads = cursor.accept("CURSOR")
        names = [variable_name(cursor)]
        while cursor.accept(","):
            names.append(variable_name(cursor))
        if leads or cursor.has("CURSOR"):
            cursor.until(("FOR", "IS"))
            cursor.take()
            self.cursors[names[0]] = cursor
            return
        if not cursor.accept("ALIAS", "FOR"):
            cursor.until((":=", "=", "DEFAULT"))
            cursor.accept_any(":=", "=", "DEFAULT")
        value = None if cursor.done else evaluate(cursor, self.scope)
        self.scope.variables.update(dict.fromkeys(names, value))

    def _choice(self, choice: Conditional) -> None:
        possible: list[Action] = []
        for condition, body in choice.branches:
            holds = is_taken(choice.subject, condition, self.scope)
            if holds is not False:
                possible.append(partial(self.run, body))
            if holds:
                break
        else:
            possible.append(partial(self.run, choice.otherwise))
        self.one_of(possible, choice.branches[0][0].location)

    def _loop(self, loop: Loop) -> None:
        uncertain_iterations, endless = 0, loop.header.peek() not in ("FOR", "FOREACH")
        effects, variables = self.runtime.replay.effects, self.scope.variables
        before = dict(variables)
        try:
            for count, sure in enumerate(_iterations(loop.header.copy(), self.scope, self.cursors)):
                self.runtime.spend()
                if count == _IDLE_ITERATIONS and not effects.might_shape(loop.whole.text):
                    variables |= {n: UNKNOWN for n, v in variables.items() if v != before.get(n)}
                    break
                self.perhaps(partial(self._iteration, loop), sure, loop.header.location)
                uncertain_iterations += sure is None or bool(self.possible_jumps)
                if sure is False or (endless and uncertain_iterations >= _UNCERTAIN_ITERATIONS):
                    break
        except Jump as jump:
            if not jump.reaches(loop):
                raise
        finally:
            self._land(loop)

    def _iteration(self, loop: Loop) -> None:
        try:
            self.run(loop.body)
        except Jump as jump:
            if not jump.continues(loop):
                raise
        self.possible_jumps = [each for each in self.possible_jumps if not each[0].continues(loop)]
        if loop.until is not None:
            self.jump(Jump("EXIT"), truth(evaluate(loop.until, self.scope)), loop.until.location)

    def jump(self, jump: Jump, sure: bool | None, location: Location) -> None:
        if sure:
            raise jump
        if sure is None:
            self.possible_jumps.append((jump, location))


def _iterations(
    header: Cursor, scope: Scope, cursors: Mapping[str, Cursor]
) -> Iterator[bool | None]:
    """Sets the loop's variables for each iteration, and says whether that iteration is taken."""
    if header.done:
        yield from repeat(True)
    if header.take().key == "WHILE":
        while True:
            yield truth(evaluate(header, scope))
    names = [variable_name(part) for part in header.until(("IN", "SLICE")).split()]
    sliced = header.peek() == "SLICE"
    header.seek("IN")
    for row, sure in _range(header, scope, cursors, sliced):
        scope.assign_row(names, row)
        yield sure or None


def built_query(cursor: Cursor, scope: Scope) -> list[ResultRow]:
    """The rows of `EXECUTE text [USING values]`."""
    text = as_text(evaluate(cursor.until(("INTO", "USING")), scope))
    query = Cursor.of(Statement(text, cursor.location, cursor.statement.dialect, built=True))
    using = cursor.copy()
    parts = using.until(("INTO",)).split() if using.seek("USING") else []
    bound = {f"${number}": evaluate(part, scope) for number, part in enumerate(parts, 1)}
    return scope.runtime.query(query.until((";",)), Scope(scope.runtime, bound))


def _range(
    cursor: Cursor, scope: Scope, cursors: Mapping[str, Cursor], sliced: bool
) -> Iterable[ResultRow]:
    if cursor.accept("ARRAY"):
        items = as_list(evaluate(cursor, scope))
        if items is None:
            return ANY_ROWS
        rows = (item if isinstance(item, list) and not sliced else [item] for item in items)
        return (ResultRow({"": value}) for row in rows for value in row)
    if cursor.has(".."):
        return _numbers(cursor, scope)
    if cursor.accept("EXECUTE"):
        return built_query(cursor, scope)
    query = cursor if is_query(cursor) else cursors.get(cursor.token.text.lower())
    return scope.runtime.query(query, scope) if query else ANY_ROWS


def _numbers(cursor: Cursor, scope: Scope) -> Iterable[ResultRow]:
    sign = -1 if cursor.accept("REVERSE") else 1
    first = evaluate(cursor.until(("..",)), scope)
    cursor.take()
    last = evaluate(cursor.until(("BY",)), scope)
    step = evaluate(cursor, scope) if cursor.accept("BY") else 1
    if isinstance(first, int) and isinstance(last, int) and isinstance(step, int) and step > 0:
        return (ResultRow({"": number}) for number in range(first, last + sign, step * sign))
    return ANY_ROWS
