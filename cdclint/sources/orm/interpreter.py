"""Follows a migration's syntax tree without running any of it.

Ruby and PHP are first written as Python's nodes. A tool's reader overrides `invoked`, where it is
told of each call of something that the files do not define.
"""

import ast
import warnings
from collections import ChainMap
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from cdclint.model.errors import InputError
from cdclint.model.files import SourceFile
from cdclint.model.location import Location
from cdclint.model.record import replace
from cdclint.sources.layouts.programs import Program, module_path
from cdclint.sources.orm.built_ins import FUNCTIONS, METHODS, OPERATORS, or_unknown
from cdclint.sources.orm.editor import SchemaEditor
from cdclint.sources.orm.values import (
    Symbol,
    Written,
    decided,
    either,
    items,
    joined,
    key_of,
    mapping,
    text,
)
from cdclint.sources.procedural.scope import GiveUp
from cdclint.sources.state.values import UNKNOWN

_SPARE_STEPS = 50_000
"""What a migration may take besides one step for each of its characters."""
_LONGEST_PATH = 16


class _Exit(Exception):
    """A `return`, `raise`, `break` or `continue`."""

    def __init__(self, node: ast.stmt, value: object = None) -> None:
        self.node, self.value = node, value


@dataclass(slots=True)
class _Frame:
    file: str
    names: ChainMap[str, Any]
    exits: list[_Exit] = field(default_factory=list)
    """Those that may have been taken, so that what follows may not run."""


@dataclass(frozen=True, slots=True, eq=False)
class Closure:
    node: ast.FunctionDef | ast.Lambda
    frame: _Frame
    receiver: tuple[Symbol, ...] = ()


class Interpreter:
    def __init__(self, editor: SchemaEditor, program: Program) -> None:
        self.editor = editor
        self.program = program
        self._modules: dict[str, dict[str, Any]] = {}
        self._steps = 0
        self._entered: list[ast.AST] = []

    def invoked(self, call: Symbol) -> object:
        return call

    def named(self, attribute: Symbol) -> object:
        return attribute

    def discarded(self, call: Symbol) -> None:
        """A call that `invoked` passed over was made for its effect alone."""

    def parse(self, file: SourceFile) -> list[Any]:
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(file.text).body
        except (SyntaxError, ValueError, MemoryError) as error:
            at = Location(file.path, getattr(error, "lineno", None))
            raise InputError.at(at, "this is not valid in the Python that runs cdclint") from None

    @contextmanager
    def reading(self, file: SourceFile) -> Iterator[None]:
        """Gives one migration its allowance of steps."""
        self._steps = _SPARE_STEPS + len(file.text)
        self._entered.clear()
        self.editor.start(Location(file.path, 1))
        try:
            yield
        except (GiveUp, RecursionError):
            tables = [place for place in self.editor.database.tables if place[1] in file.text]
            self.editor.lose("This loops or nests more than cdclint follows", tables)

    def read_migrations(self) -> dict[SourceFile, dict[str, Any]]:
        """The top level of each that can be followed to its end."""
        modules = {}
        for file in self.program.migrations:
            with self.reading(file):
                modules[file] = self.module(file)
        return modules

    def module(self, file: SourceFile) -> dict[str, Any]:
        """The names that the file's top level defines."""
        if file.path not in self._modules:
            self._modules[file.path] = {}
            self._body(self.parse(file), _Frame(file.path, ChainMap(self._modules[file.path])))
        return self._modules[file.path]

    def call(self, function: object, /, *arguments: Any, **options: Any) -> Any:
        if isinstance(function, Closure):
            if function.node in self._entered and self.editor.database.unknown:
                return UNKNOWN  # The recursion has no known end.
            self._entered.append(function.node)
            result = self._enter(function, [*function.receiver, *arguments], options)
            self._entered.pop()
            return result
        if isinstance(function, partial):
            return or_unknown(function, *arguments, **options)
        if not isinstance(function, Symbol):
            return UNKNOWN
        if function.path == ("getattr",) and arguments[1:]:
            return self.attribute(arguments[0], text(arguments[1]))
        if function.name in FUNCTIONS and function.path[:-1] in ((), ("textwrap",)):
            return or_unknown(FUNCTIONS[function.name], *arguments, **options)
        at, members = self.editor.location, dict(function.members)
        made = Symbol(function.path, at, function.owner, True, [*arguments], options, members)
        made.base = function.base
        if made.path == ("super", "__init__") and made.owner and made.owner.owner:
            made.owner.owner.arguments, made.owner.owner.options = made.arguments, options
        elif "__init__" in made.members:
            self.call(self.attribute(made, "__init__"), *arguments, **options)
        return made if made.base else self.invoked(made)

    def attribute(self, owner: object, name: str) -> Any:
        if isinstance(owner, list) and name == "each":
            return partial(lambda block: [self.call(block, each) for each in items(owner)])
        if not isinstance(owner, Symbol):
            if name in METHODS and owner != UNKNOWN:
                return partial(self._method, name, owner)
            owner = Symbol((UNKNOWN,), self.editor.location)
        members = owner.members
        if not owner.called and (file := self.program.modules.get(owner.path)):
            with suppress(InputError):
                members = self.module(file)
        if name not in members:
            path = (*owner.path[:_LONGEST_PATH], name)
            return self.named(Symbol(path, self.editor.location, owner))
        found = members[name]
        is_method = owner.called and isinstance(found, Closure) and _takes_receiver(found)
        return replace(found, receiver=(owner,)) if is_method else found

    def _method(self, name: str, owner: Any, /, *arguments: Any, **options: Any) -> Any:
        result = METHODS[name](owner, *arguments, **options)
        if name in ("append", "extend") and self.editor.database.unknown:
            owner.append(UNKNOWN)
        return result

    def _enter(self, function: Closure, arguments: list[Any], options: dict[str, Any]) -> Any:
        signature, body = function.node.args, function.node.body
        ordered = [each.arg for each in (*signature.posonlyargs, *signature.args)]
        named = [each.arg for each in signature.kwonlyargs]
        defaults = (
            *zip(reversed(ordered), reversed(signature.defaults), strict=False),
            *zip(named, signature.kw_defaults, strict=True),
        )
        given: dict[str, Any] = dict.fromkeys(ordered, UNKNOWN)
        given |= {name: self._value(node, function.frame) for name, node in defaults}
        given |= dict(zip(ordered, arguments, strict=False)) | options
        more = {name: value for name, value in options.items() if name not in (*ordered, *named)}
        for rest, value in (signature.vararg, arguments[len(ordered) :]), (signature.kwarg, more):
            given |= {rest.arg: value} if rest else {}
        if function.receiver:
            given["super"] = Symbol(("super",), self.editor.location, function.receiver[0])
        frame = _Frame(function.frame.file, function.frame.names.new_child(given))
        return self._body(body, frame) if isinstance(body, list) else self._value(body, frame)

    def _body(self, statements: Sequence[ast.AST], frame: _Frame) -> Any:
        result = None
        try:
            self._block(statements, frame)
        except _Exit as taken:
            result = taken.value
        return result if all(each.value == result for each in frame.exits) else UNKNOWN

    def _block(self, statements: Sequence[ast.AST], frame: _Frame) -> None:
        for statement in statements:
            if not frame.exits:
                self._value(statement, frame)
                continue
            with self.editor.undecided(at=Location(frame.file, frame.exits[0].node.lineno)):
                self._value(statement, frame)

    def _value(self, node: ast.AST | None, frame: _Frame) -> Any:
        self._steps -= 1
        if self._steps < 0:
            raise GiveUp
        if node is None:
            return None
        read = _READERS.get(type(node))
        value = read(self, node, frame) if read else UNKNOWN
        self._steps -= len(value) // 100 if isinstance(value, str | list | dict) else 0
        return value

    def _values(self, nodes: Sequence[ast.AST], frame: _Frame) -> list[Any]:
        values = []
        for node in nodes:
            if isinstance(node, ast.Starred):
                values += items(self._value(node.value, frame))
            else:
                values.append(self._value(node, frame))
        self._steps -= len(values)
        return values

    def _either(self, node: ast.stmt, frame: _Frame, *branches: Callable[[], object]) -> None:
        """Takes each branch, as one that may not run. A name that they leave unlike is unknown."""
        own, at = frame.names.maps[0], Location(frame.file, node.lineno)
        before, outcomes, exits = dict(own), [], []
        for branch in branches:
            own.update(before)
            try:
                with self.editor.undecided(at=at):
                    branch()
                outcomes.append(dict(own))
            except _Exit as taken:
                exits.append(taken)
        # A migration that raised would not have been applied.
        frame.exits += [each for each in exits if not isinstance(each.node, ast.Raise)]
        if not outcomes:
            raise exits[-1]
        for name, value in outcomes[0].items():
            own[name] = either(value, outcomes[-1].get(name, value))

    def _read_if(self, node: ast.If, frame: _Frame) -> None:
        holds = decided(self._value(node.test, frame))
        then, otherwise = (partial(self._block, each, frame) for each in (node.body, node.orelse))
        if holds is None:
            self._either(node, frame, then, otherwise)
        else:
            (then if holds else otherwise)()

    def _read_for(self, node: ast.For | ast.While, frame: _Frame) -> None:
        def turn(item: object) -> None:
            if isinstance(node, ast.For):
                self._assign(node.target, item, frame)
            self._block(node.body, frame)

        values = items(self._value(node.iter if isinstance(node, ast.For) else node.test, frame))
        known, outer = [each for each in values if each != UNKNOWN], len(frame.exits)
        for value in known or values[:1]:
            try:
                if len(known) < len(values):
                    self._either(node, frame, partial(turn, value), lambda: None)
                else:
                    turn(value)
            except _Exit as taken:
                if isinstance(taken.node, ast.Break):
                    break
                if not isinstance(taken.node, ast.Continue):
                    raise
        frame.exits[outer:] = [e for e in frame.exits[outer:] if isinstance(e.node, ast.Return)]

    _read_while = _read_for

    def _read_try(self, node: ast.Try, frame: _Frame) -> None:
        """The replay passes over what the server would refuse, as a handler does."""
        self._block([*node.body, *node.orelse, *node.finalbody], frame)

    def _read_with(self, node: ast.With, frame: _Frame) -> None:
        for item in node.items:
            self._assign(item.optional_vars, self._value(item.context_expr, frame), frame)
        self._block(node.body, frame)

    def _read_match(self, node: ast.Match, frame: _Frame) -> None:
        cases = (partial(self._block, case.body, frame) for case in node.cases)
        self._either(node, frame, *cases, lambda: None)

    def _read_return(self, node: ast.stmt, frame: _Frame) -> None:
        raise _Exit(node, self._value(getattr(node, "value", None), frame))

    _read_raise = _read_break = _read_continue = _read_return

    def _read_expr(self, node: ast.Expr, frame: _Frame) -> None:
        value = self._value(node.value, frame)
        if isinstance(value, Symbol) and value.called:
            self.discarded(value)

    def _read_import(self, node: ast.Import, frame: _Frame) -> None:
        for alias in node.names:
            path = tuple(alias.name.split("."))[: None if alias.asname else 1]
            frame.names[alias.asname or path[0]] = Symbol(path, self.editor.location)

    def _read_importfrom(self, node: ast.ImportFrom, frame: _Frame) -> None:
        path = module_path(frame.file, "." * node.level + (node.module or ""))
        for alias in node.names:
            module = Symbol(path, self.editor.location)
            frame.names[alias.asname or alias.name] = self.attribute(module, alias.name)

    def _read_functiondef(self, node: ast.FunctionDef, frame: _Frame) -> Closure:
        closure = frame.names[node.name] = Closure(node, frame)
        return closure

    def _read_lambda(self, node: ast.Lambda, frame: _Frame) -> Closure:
        return Closure(node, frame)

    def _read_classdef(self, node: ast.ClassDef, frame: _Frame) -> Symbol:
        made, own = Symbol((node.name,), Location(frame.file, node.lineno)), dict[str, Any]()
        made.base = Symbol(("object",), made.location)
        for base in self._values(node.bases, frame):
            if isinstance(base, Symbol) and not base.name.endswith("Mixin"):
                made.members, made.base = base.members | made.members, base.base or base
        self._body(node.body, _Frame(frame.file, frame.names.new_child(own)))
        made.members |= own
        frame.names[node.name] = made
        return made

    def _read_assign(self, node: ast.Assign | ast.AnnAssign, frame: _Frame) -> Any:
        value = self._value(node.value, frame)
        for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
            self._assign(target, value, frame)
        return value

    _read_annassign = _read_namedexpr = _read_assign

    def _read_augassign(self, node: ast.AugAssign, frame: _Frame) -> None:
        self._assign(node.target, self._operate(node.op, frame, node.target, node.value), frame)

    def _assign(self, target: ast.expr | None, value: object, frame: _Frame) -> None:
        match target:
            case ast.Name(name):
                frame.names[name] = value
            case ast.Tuple(targets) | ast.List(targets):
                values = value if isinstance(value, list) and len(value) == len(targets) else None
                for index, each in enumerate(targets):
                    self._assign(each, values[index] if values else UNKNOWN, frame)
            case ast.Subscript(container, key):
                mapping(self._value(container, frame))[key_of(self._value(key, frame))] = value
            case ast.Attribute(owner, name):
                if isinstance(found := self._value(owner, frame), Symbol):
                    found.members[name] = value

    def _read_constant(self, node: ast.Constant, frame: _Frame) -> object:
        value = node.value.decode("latin-1") if isinstance(node.value, bytes) else node.value
        if isinstance(value, str):
            return _located(value, node, frame)
        return UNKNOWN if isinstance(value, int) and abs(value) > 2**64 else value

    def _read_joinedstr(self, node: ast.JoinedStr, frame: _Frame) -> str:
        parts = (
            each.value if isinstance(each, ast.FormattedValue) else each for each in node.values
        )
        return _located(joined(self._value(part, frame) for part in parts), node, frame)

    def _read_name(self, node: ast.Name, frame: _Frame) -> Any:
        for names in frame.names.maps:
            if node.id in names:
                return names[node.id]
        return Symbol((node.id,), self.editor.location)

    def _read_attribute(self, node: ast.Attribute, frame: _Frame) -> Any:
        return self.attribute(self._value(node.value, frame), node.attr)

    def _read_call(self, node: ast.Call, frame: _Frame) -> Any:
        function, arguments = self._value(node.func, frame), self._values(node.args, frame)
        options = self._entries([(each.arg, each.value) for each in node.keywords], frame)
        self.editor.location = Location(frame.file, node.lineno)
        return self.call(function, *arguments, **{str(key): options[key] for key in options})

    def _read_list(self, node: ast.List, frame: _Frame) -> list[Any]:
        return self._values(node.elts, frame)

    _read_tuple = _read_set = _read_list

    def _read_dict(self, node: ast.Dict, frame: _Frame) -> dict[Any, Any]:
        keys = (key and key_of(self._value(key, frame)) for key in node.keys)
        return self._entries(list(zip(keys, node.values, strict=True)), frame)

    def _entries(self, pairs: list[tuple[Any, ast.expr]], frame: _Frame) -> dict[Any, Any]:
        """A key of None stands for `**`."""
        entries: dict[Any, Any] = {}
        for key, node in pairs:
            value = self._value(node, frame)
            if key is None:
                entries |= value if isinstance(value, dict) else {UNKNOWN: UNKNOWN}
            else:
                entries[key] = value
        return entries

    def _read_listcomp(self, node: ast.ListComp | ast.DictComp, frame: _Frame) -> Any:
        if len(node.generators) > 1:
            return UNKNOWN
        loop, inner = node.generators[0], _Frame(frame.file, frame.names.new_child())
        element = ast.Tuple([node.key, node.value]) if isinstance(node, ast.DictComp) else node.elt
        made = []
        for item in items(self._value(loop.iter, frame)):
            self._assign(loop.target, item, inner)
            truths = {decided(self._value(test, inner)) for test in loop.ifs}
            if False not in truths:
                with self.editor.undecided(unsure := None in truths or item == UNKNOWN):
                    value = self._value(element, inner)
                made.append(UNKNOWN if unsure else value)
        return or_unknown(dict, made) if isinstance(node, ast.DictComp) else made

    _read_setcomp = _read_generatorexp = _read_dictcomp = _read_listcomp

    def _read_ifexp(self, node: ast.IfExp, frame: _Frame) -> Any:
        holds = decided(self._value(node.test, frame))
        if holds is not None:
            return self._value(node.body if holds else node.orelse, frame)
        with self.editor.undecided():
            first, second = self._values([node.body, node.orelse], frame)
        return either(first, second)

    def _read_boolop(self, node: ast.BoolOp, frame: _Frame) -> Any:
        stops_at, unsure, value = isinstance(node.op, ast.Or), False, None
        for operand in node.values:
            with self.editor.undecided(unsure):
                value = self._value(operand, frame)
            if decided(value) is stops_at:
                return stops_at if unsure else value
            unsure |= decided(value) is None
        return UNKNOWN if unsure else value

    def _operate(self, operator: ast.AST, frame: _Frame, *operands: ast.expr) -> Any:
        return or_unknown(OPERATORS.get(type(operator)), *self._values(operands, frame))

    def _read_binop(self, node: ast.BinOp, frame: _Frame) -> Any:
        return self._operate(node.op, frame, node.left, node.right)

    def _read_unaryop(self, node: ast.UnaryOp, frame: _Frame) -> Any:
        return self._operate(node.op, frame, node.operand)

    def _read_compare(self, node: ast.Compare, frame: _Frame) -> Any:
        return self._operate(node.ops[0], frame, node.left, *node.comparators)

    def _read_subscript(self, node: ast.Subscript, frame: _Frame) -> Any:
        return self._operate(node, frame, node.value, node.slice)


_READERS = {
    kind: getattr(Interpreter, f"_read_{kind.__name__.lower()}", None)
    for kind in (*ast.stmt.__subclasses__(), *ast.expr.__subclasses__())
}


def _takes_receiver(function: Closure) -> bool:
    return [each.arg for each in function.node.args.args[:1]] in (["self"], ["cls"], ["$this"])


def _located(value: str, node: ast.expr, frame: _Frame) -> str:
    is_as_written = node.end_lineno and 0 < node.end_lineno - node.lineno == value.count("\n")
    return Written(value).at(Location(frame.file, node.lineno)) if is_as_written else value
