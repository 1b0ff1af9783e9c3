"""Ruby, as far as a schema file uses it."""

import ast
from typing import Any

import tree_sitter_ruby
from tree_sitter import Node

from cdclint.sources.orm.syntax_trees import TreeTranslator, call, children, function, source
from cdclint.sources.state.values import UNKNOWN


class _RubyTranslator(TreeTranslator):
    def _identifier(self, node: Node) -> ast.Name:
        return ast.Name(source(node))

    _constant = _scope_resolution = _identifier

    def _simple_symbol(self, node: Node) -> ast.Constant:
        return ast.Constant(source(node).lstrip(":"))

    _hash_key_symbol = _heredoc_content = TreeTranslator._string_content
    _bare_string = _bare_symbol = _delimited_symbol = _interpolation = TreeTranslator._string

    def _heredoc_beginning(self, node: Node) -> ast.JoinedStr:
        """Its text is the next heredoc body in the file."""
        at: Node | None = node
        while at and at.type != "heredoc_body":
            at = at.next_named_sibling or at.parent
        return ast.JoinedStr(self.block(*children(at)[:-1]))

    def _heredoc_body(self, node: Node) -> list[Any]:
        return []

    def _array(self, node: Node) -> ast.List:
        return ast.List(self.inside(node))

    _string_array = _symbol_array = _array

    def _hash(self, node: Node) -> ast.Dict:
        pairs = [each for each in children(node) if each.type == "pair"]
        keys, values = ([self.part(each, side) for each in pairs] for side in ("key", "value"))
        return ast.Dict(keys, values)

    def _unary(self, node: Node) -> ast.UnaryOp:
        operator = ast.USub() if source(node).startswith("-") else ast.Not()
        return ast.UnaryOp(operator, self.part(node, "operand"))

    def _element_reference(self, node: Node) -> ast.Call:
        """`Schema[7.1]` is told as a call."""
        return call(*self.inside(node))

    def _assignment(self, node: Node) -> ast.Assign:
        return ast.Assign([self.part(node, "left")], self.part(node, "right"))

    def _call(self, node: Node) -> ast.Call:
        """A block is the last argument."""
        name, receiver = source(node.child_by_field_name("method")), self.part(node, "receiver")
        listed = node.child_by_field_name("arguments")
        plain = [each for each in children(listed) if each.type != "pair"]
        callee = ast.Attribute(receiver, name) if receiver else name
        made = call(callee, *self.block(*plain, node.child_by_field_name("block")))
        made.keywords = [ast.keyword(None, self._hash(listed))] if listed else []
        return made

    def _block(self, node: Node) -> Any:
        parameters = map(source, children(node.child_by_field_name("parameters")))
        return function("", parameters, self.inside(node.child_by_field_name("body")), [])

    _do_block = _block

    def _lambda(self, node: Node) -> ast.Call:
        """A default that is SQL."""
        body = node.child_by_field_name("body")
        return call("lambda", *self.inside(body and body.child_by_field_name("body")))

    def _if(self, node: Node) -> ast.If:
        """A dump has no conditions, so one that was added is left undecided."""
        return ast.If(ast.Constant(UNKNOWN), self.inside(node), [])

    _unless = _if_modifier = _unless_modifier = _elsif = _else = _then = _case = _when = _if
    _begin = TreeTranslator.inside


RUBY = _RubyTranslator("Ruby", tree_sitter_ruby.language())
