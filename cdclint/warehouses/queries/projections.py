"""The outputs of a SELECT list, with each star expanded."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from sqlglot import exp
from sqlglot.errors import ErrorLevel

from cdclint.model.location import Location
from cdclint.model.record import replace
from cdclint.warehouses.queries.expressions import Evaluator
from cdclint.warehouses.queries.relations import Named, Relation, opaque
from cdclint.warehouses.queries.values import NOTHING, Value, member


class Projection:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self._parsed = evaluator.parsed
        self._dotted_names = self._parsed.dialect.dotted_output_names
        self._scope = evaluator.scope
        self._outputs: list[Named] = []
        self._open: list[Relation] = []
        self._hidden: set[str] = set()

    def read(self, select: exp.Select) -> Relation:
        for node in select.expressions:
            if isinstance(node, (exp.Columns, exp.Apply)):
                self._scope.unknowns.reasons.append("it picks its columns with COLUMNS or APPLY")
                self._open.append(opaque(self._scope.key, NOTHING))
            elif (star := _star_of(node)) is not None:
                self._outputs += self._modified(self._expanded(node, star), star)
            else:
                self._outputs.append(self._output(node))
        relation = Relation(self._scope.key, self._outputs)
        if len(self._open) == 1:
            relation.rest = self._open[0].rest
            relation.openings = tuple(
                replace(each, hidden=each.hidden | self._hidden) for each in self._open[0].openings
            )
        elif self._open:
            relation.rest = NOTHING
            if any(each.openings for each in self._open):
                self._scope.unknowns.reasons.append("a * joins tables whose columns are not known")
        return relation

    def _output(self, node: exp.Expr) -> Named:
        inner = node.unnest() if isinstance(node, exp.Paren) else node
        if isinstance(inner, exp.Column) and (inner is node or not inner.is_star):
            return self._column(inner)
        value = self._evaluator.value(node)
        if isinstance(node, exp.Alias):
            alias = node.args["alias"]
            name = self._parsed.name(alias)
            if not self._parsed.dialect.aliases_hide_columns:
                self._scope.aliases.setdefault(self._scope.key(name), value)
            return Named(name, self._parsed.at(alias), value)
        at = self._parsed.at(node)
        if not self._dotted_names and isinstance(inner, exp.Dot | exp.Cast):
            return Named(inner.output_name, at, value, aliased=isinstance(inner, exp.Dot))
        text = node.sql(
            self._parsed.dialect.name,
            comments=False,
            normalize_functions=False,
            unsupported_level=ErrorLevel.IGNORE,
        )
        return Named(text, at, value, aliased=False)

    def _column(self, node: exp.Column) -> Named:
        parts, at = self._evaluator.parts(node), self._parsed.at(node.this)
        value = self._scope.resolve(parts, at)
        if len(parts) == 1 or not self._dotted_names:
            return Named(parts[-1], at, value)
        # ClickHouse drops only a table's name: a tuple's member is still called `after.id`.
        skipped, owner = next(self._scope.qualified(parts), (0, None))
        known = self._scope.known(parts, at)
        is_member = (known[1] if known else skipped + 1) < len(parts)
        name = ".".join(parts[skipped:])
        if owner is not None and self._keeps_qualifier(owner, name, at):
            return Named(".".join(parts), at, value, aliased=False)
        return Named(name, at, value, aliased=not is_member)

    def _keeps_qualifier(self, owner: Relation, name: str, at: Location) -> bool:
        """ClickHouse keeps it where joined tables share the name, except in the first of two."""
        relations = self._scope.relations
        if len(relations) <= 2 and relations[:1] == [owner]:
            return False
        return any(each is not owner and each.get(name, at) is not None for each in relations)

    def _expanded(self, node: exp.Expr, star: exp.Star) -> list[Named]:
        at = self._parsed.at(star)
        if node is star:
            relations = self._scope.relations
        elif isinstance(node, exp.Column):
            parts = self._evaluator.parts(node)[:-1]
            whole = self._scope.named.get(self._scope.key(parts[-1]))
            relations = [whole or self._members(self._scope.resolve(parts, at), parts[-1], at)]
        else:
            relations = [self._members(self._evaluator.value(node.this), "", at)]
        self._open += [relation for relation in relations if relation.open]
        if len(relations) == 1 and len(self._scope.relations) <= 1:
            return relations[0].star(at)
        # The columns of USING come first, and once.
        using = map(self._scope.key, self._scope.using if node is star else ())
        outputs: dict[str, Named | None] = dict.fromkeys(using)
        for relation in relations:
            for each in self._joined_star(relation, star, at):
                key = self._scope.key(each.name)
                outputs[key] = outputs.get(key) or each
        return list(filter(None, outputs.values()))

    def _joined_star(self, relation: Relation, star: exp.Star, at: Location) -> Iterator[Named]:
        owner = next((name for name, each in self._scope.named.items() if each is relation), "")
        spared = {*self._scope.using, *(each.name for each in star.args.get("except_") or ())}
        for each in relation.star(at):
            may_clash = owner and self._dotted_names and each.name not in spared
            if may_clash and self._keeps_qualifier(relation, each.name, at):
                yield Named(f"{owner}.{each.name}", at, each.value, aliased=False)
            else:
                yield each

    def _members(self, value: Value, name: str, at: Location) -> Relation:
        if isinstance(value.row, Relation):
            named = [each for each in value.row.star(at) if not each.name.isdecimal()]
            return value.row.with_outputs(named)
        if value.type is None or not value.type.members:
            self._scope.unknowns.reasons.append("a * expands a struct whose members are not known")
            return opaque(self._scope.key, value)
        prefix = f"{name}." if self._dotted_names and name else ""
        names = (each.name for each in value.type.members)
        members = (Named(prefix + each, at, member(value, each, at), not prefix) for each in names)
        return Relation(self._scope.key, members)

    def _modified(self, outputs: list[Named], star: exp.Star) -> list[Named]:
        """Apply EXCEPT, REPLACE, RENAME and ILIKE."""
        key = self._scope.key
        dropped = {key(each.name) for each in star.args.get("except_") or ()}
        if (pattern := star.args.get("ilike")) is not None:
            glob = pattern.name.lower().replace("%", "*").replace("_", "?")
            outputs = [each for each in outputs if fnmatchcase(each.name.lower(), glob)]
        changed: dict[str, Named] = {}
        for node in star.args.get("replace") or ():
            changed[key(node.alias)] = self._replacement(node)
        for node in star.args.get("rename") or ():
            changed[key(node.this.name)] = self._replacement(node)
        self._hidden |= dropped | changed.keys()
        kept = [changed.pop(key(each.name), each) for each in outputs]
        return [*(each for each in kept if key(each.name) not in dropped), *changed.values()]

    def _replacement(self, node: exp.Expr) -> Named:
        alias = node.args.get("alias") or node
        value = self._evaluator.value(node.unalias())
        return Named(self._parsed.name(alias), self._parsed.at(alias), value)


def _star_of(node: exp.Expr) -> exp.Star | None:
    """The star of `*`, `t.*` or `f(x).*`."""
    if isinstance(node, exp.Column):
        node = node.this
    elif isinstance(node, exp.Dot):
        node = node.expression
    return node if isinstance(node, exp.Star) else None
