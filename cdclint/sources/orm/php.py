"""PHP, as far as migrations use it."""

import ast
from typing import Any

import tree_sitter_php
from tree_sitter import Node

from cdclint.sources.orm.syntax_trees import TreeTranslator, call, children, function, source
from cdclint.sources.state.values import UNKNOWN

_COMPARISONS = {"==": ast.Eq, "===": ast.Eq, "!=": ast.NotEq, "!==": ast.NotEq, "<": ast.Lt}
_COMPARISONS |= {">": ast.Gt, "<>": ast.NotEq}
_JUNCTIONS = {"&&": ast.And, "and": ast.And, "||": ast.Or, "or": ast.Or, "??": ast.Or}


class _PhpTranslator(TreeTranslator):
    _compound_statement = _colon_block = _declaration_list = TreeTranslator.inside
    _else_clause = _finally_clause = _try_statement = _namespace_definition = TreeTranslator.inside
    _const_declaration = _property_declaration = TreeTranslator.inside
    _encapsed_string = TreeTranslator._string

    def _parenthesized_expression(self, node: Node) -> Any:
        return self.translated(children(node)[-1])

    _cast_expression = _error_suppression_expression = _argument = _parenthesized_expression

    def _expression_statement(self, node: Node) -> ast.Expr:
        return ast.Expr(self._parenthesized_expression(node))

    def _name(self, node: Node) -> ast.Name:
        return ast.Name(source(node).rpartition("\\")[2])

    _qualified_name = _variable_name = _name

    def _relative_scope(self, node: Node) -> ast.Name:
        return ast.Name("$this")

    def _heredoc(self, node: Node) -> ast.JoinedStr:
        body, parts, end = node.child_by_field_name("value"), [], None
        for each in children(body):
            gap = each.start_point[0] - end.end_point[0] if end else 0
            parts += [ast.Constant("\n" * gap), self.translated(each)]
            end = each
        return ast.JoinedStr(parts)

    _nowdoc = _heredoc
    _nowdoc_string = TreeTranslator._string_content

    def _array_creation_expression(self, node: Node) -> ast.List | ast.Dict:
        entries = [self.inside(each) for each in children(node)]
        if all(len(each) == 1 for each in entries):
            return ast.List([each[0] for each in entries])
        keys = [each[0] if each[1:] else ast.Constant(index) for index, each in enumerate(entries)]
        return ast.Dict(keys, [each[-1] for each in entries])

    def _variadic_unpacking(self, node: Node) -> ast.Starred:
        return ast.Starred(self._parenthesized_expression(node))

    def _subscript_expression(self, node: Node) -> ast.Subscript:
        container, key, *_ = *self.inside(node), ast.Constant(UNKNOWN)
        return ast.Subscript(container, key)

    def _member_access_expression(self, node: Node) -> ast.expr:
        owner, member = children(node)[:2]
        made: ast.expr = ast.Attribute(self.translated(owner), source(member).lstrip("$"))
        if member.type != "name" and node.type != "scoped_property_access_expression":
            made = call("getattr", self.translated(owner), self.translated(member))
        made.lineno = member.start_point[0] + 1
        return made

    _class_constant_access_expression = _member_access_expression
    _scoped_property_access_expression = _member_access_expression

    def _function_call_expression(self, node: Node) -> ast.Call:
        callee = self.part(node, "function") or self._member_access_expression(node)
        made = ast.Call(callee, [], [], lineno=callee.lineno)
        for argument in children(node.child_by_field_name("arguments")):
            if name := source(argument.child_by_field_name("name")):
                made.keywords.append(ast.keyword(name, self.translated(argument)))
            else:
                made.args.append(self.translated(argument))
        return made

    _member_call_expression = _nullsafe_member_call_expression = _function_call_expression
    _scoped_call_expression = _function_call_expression

    def _object_creation_expression(self, node: Node) -> ast.Call:
        made, *rest = children(node)
        return call(self.translated(made), *self.inside(next(iter(rest), None)))

    def _unary_op_expression(self, node: Node) -> ast.UnaryOp:
        operator = ast.Not() if source(node).startswith("!") else ast.USub()
        return ast.UnaryOp(operator, self._parenthesized_expression(node))

    def _binary_expression(self, node: Node) -> ast.expr:
        left, right = self.part(node, "left"), self.part(node, "right")
        operator = source(node.child_by_field_name("operator")).lower()
        if operator in _COMPARISONS:
            return ast.Compare(left, [_COMPARISONS[operator]()], [right])
        if operator in _JUNCTIONS:
            return ast.BoolOp(_JUNCTIONS[operator](), [left, right])
        return ast.JoinedStr([left, right]) if operator in (".", ".=") else ast.Constant(UNKNOWN)

    def _conditional_expression(self, node: Node) -> ast.IfExp:
        test = self.part(node, "condition")
        return ast.IfExp(test, self.part(node, "body") or test, self.part(node, "alternative"))

    def _assignment_expression(self, node: Node) -> ast.expr | ast.Assign:
        target, value = self.part(node, "left"), self.part(node, "right")
        if source(node.child_by_field_name("left")).endswith("[]"):
            return call(ast.Attribute(target.value, "append"), value)
        return ast.Assign([target], value)

    def _augmented_assignment_expression(self, node: Node) -> ast.Assign:
        return ast.Assign([self.part(node, "left")], self._binary_expression(node))

    def _const_element(self, node: Node) -> ast.Assign:
        name, value, *_ = *children(node), None
        return ast.Assign([ast.Name(source(name).lstrip("$"))], self.translated(value))

    _property_element = _const_element

    def _class_declaration(self, node: Node) -> ast.ClassDef:
        """Whatever its name, a file's class is its migration."""
        return ast.ClassDef("Migration", [], [], self.block(node.child_by_field_name("body")), [])

    _anonymous_class = _class_declaration

    def _anonymous_function(self, node: Node) -> Any:
        parameters = children(node.child_by_field_name("parameters"))
        names = [source(each.child_by_field_name("name")) for each in parameters]
        defaults = [self.part(each, "default_value") for each in parameters]
        body = self.block(node.child_by_field_name("body"))
        if node.type == "arrow_function":
            body = [ast.Return(body[0], lineno=body[0].lineno)]
        receiver = ["$this"] if node.type == "method_declaration" else []
        name = source(node.child_by_field_name("name")).replace("__construct", "__init__")
        return function(name, receiver + names, body, defaults)

    _arrow_function = _method_declaration = _function_definition = _anonymous_function

    def _if_statement(self, node: Node) -> list[Any]:
        otherwise: list[Any] = []
        for each in reversed([node, *node.children_by_field_name("alternative")]):
            body, test = self.block(each.child_by_field_name("body")), self.part(each, "condition")
            otherwise = [ast.If(test, body, otherwise, lineno=test.lineno)] if test else body
        return otherwise

    def _switch_statement(self, node: Node) -> list[Any]:
        """Also `match`. A case that does not end in `break` goes on into the next."""
        subject = self.part(node, "condition")
        chain: list[Any] = []
        following: list[Any] = []
        for case in reversed(children(node.child_by_field_name("body"))):
            parts = children(case)
            label = None if "default" in case.type else parts.pop(0)
            own = self.block(*parts)
            ends = [index for index, each in enumerate(own) if isinstance(each, ast.Break)]
            is_arm = case.type.startswith("match")
            following = own[: ends[0]] if ends else own if is_arm else own + following
            labels = ast.List(self.inside(label) if is_arm else self.block(label))
            test = ast.Compare(subject, [ast.In()], [labels])
            if label is None:
                chain = following
            elif is_arm:
                chain = [ast.IfExp(test, following[0], next(iter(chain), ast.Constant(UNKNOWN)))]
            else:
                chain = [ast.If(test, following, chain, lineno=subject.lineno)]
        return chain

    def _match_expression(self, node: Node) -> Any:
        return next(iter(self._switch_statement(node)), ast.Constant(UNKNOWN))

    def _foreach_statement(self, node: Node) -> ast.For:
        values, target, *body = children(node)
        is_pair = target.type == "pair"
        item = ast.Tuple(self.inside(target)) if is_pair else self.translated(target)
        listed = call("enumerate" if is_pair else "array_values", self.translated(values))
        listed.lineno = node.start_point[0] + 1
        return ast.For(item, listed, self.block(*body), [])

    def _while_statement(self, node: Node) -> ast.While:
        return ast.While(ast.Constant(UNKNOWN), self.block(node.child_by_field_name("body")), [])

    _for_statement = _do_statement = _while_statement

    def _return_statement(self, node: Node) -> ast.Return:
        return ast.Return(next(iter(self.inside(node)), None))

    def _throw_expression(self, node: Node) -> ast.Raise:
        return ast.Raise()

    def _break_statement(self, node: Node) -> ast.stmt:
        return ast.Break() if node.type == "break_statement" else ast.Continue()

    _continue_statement = _break_statement


PHP = _PhpTranslator("PHP", tree_sitter_php.language_php())
