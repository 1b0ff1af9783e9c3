"""Resolves each read of a sink table to the field that it gets."""

from cdclint.contracts.layout import FieldNode
from cdclint.contracts.shapes import (
    Shape,
    bare_name,
    belongs_to_a_shape,
    is_flattened,
    may_be_a_column,
    names_an_image,
)
from cdclint.model.catalog import Table
from cdclint.model.contract import FormerColumn, Outcome, Path, ResolvedField
from cdclint.model.mapping import NameMatch, Read, SinkMapping, TypeFault
from cdclint.model.message import Availability, ConnectType, Dropped, Field, Image, Origin
from cdclint.model.record import replace

_JSON_TEXT = "io.debezium.data.Json"


def resolve_reads(mapping: SinkMapping, root: FieldNode) -> tuple[ResolvedField, ...]:
    if root.field is None:
        return tuple(ResolvedField(read, Outcome.UNKNOWN) for read in mapping.reads)
    shape = Shape(root)
    if mapping.stream.unmodelled is not None:
        return tuple(_behind_unmodelled(read, shape) for read in mapping.reads)
    resolved_fields = [_in_place(mapping, read, root) for read in mapping.reads]
    if any(resolved.outcome is Outcome.ABSENT for resolved in resolved_fields):
        resolved_fields = list(_reshape(mapping, resolved_fields, shape))
    return _without_spare_attempts(resolved_fields)


def _without_spare_attempts(resolved_fields: list[ResolvedField]) -> tuple[ResolvedField, ...]:
    """A query may try each type in turn, and only one of them has to fit."""
    if not any(resolved.type_fault for resolved in resolved_fields):
        return tuple(resolved_fields)
    sound = {
        (resolved.path, *column)
        for resolved in resolved_fields
        if resolved.field and not resolved.type_fault
        for column in _columns_filled(resolved)
    }

    def is_spare(resolved: ResolvedField) -> bool:
        attempts = {(resolved.path, *column) for column in _columns_filled(resolved)}
        return resolved.read.extracted and bool(attempts) and attempts <= sound

    return tuple(
        replace(resolved, type_fault=None) if is_spare(resolved) else resolved
        for resolved in resolved_fields
    )


def _columns_filled(resolved: ResolvedField) -> set[tuple[str, str]]:
    return {
        (to.table, to.column) for to in resolved.read.destinations if to.column and not to.tested
    }


def _behind_unmodelled(read: Read, shape: Shape) -> ResolvedField:
    """No transform can bring back a column that never entered the message."""
    node = shape.meant_by(read.path)
    if node is not None and node.dropped is not None:
        return ResolvedField(read, Outcome.DROPPED, node.path, node.dropped, node.variants)
    return ResolvedField(read, Outcome.UNKNOWN)


def _in_place(mapping: SinkMapping, read: Read, root: FieldNode) -> ResolvedField:
    node = root
    for depth, name in enumerate(read.path):
        if node.opaque:
            return _inside(mapping, read, node, depth)
        member = node.member(name, _ignores_case(mapping, read, depth))
        if member is None and mapping.wrapper_unknown and _is_wrapper(read.path, depth):
            if name.lower() == "schema":
                return ResolvedField(read, Outcome.UNKNOWN)
            continue
        if member is None:
            return _missing(read, node, name, mapping.stream.table)
        node = member
    return _resolve(mapping, read, node)


def _ignores_case(mapping: SinkMapping, read: Read, depth: int) -> bool:
    if read.extracted and depth > 0:
        return False
    if mapping.behaviour.name_match is NameMatch.TOP_LEVEL_IGNORES_CASE:
        return depth == 0 and not read.extracted
    return mapping.behaviour.name_match is NameMatch.IGNORE_CASE


def _is_wrapper(path: Path, depth: int) -> bool:
    return path[depth].lower() in ("payload", "schema") and not bare_name(path[:depth])


def _resolve(mapping: SinkMapping, read: Read, node: FieldNode) -> ResolvedField:
    if node.field is None:
        return ResolvedField(read, Outcome.DROPPED, node.path, node.dropped, node.variants)
    if not node.variants and (valueless := _valueless(node.field)):
        return ResolvedField(read, Outcome.DROPPED, node.path, valueless)
    fault = _check_type(mapping, read, node.field)
    return ResolvedField(
        read, Outcome.FOUND, node.path, None, node.variants, node.field, type_fault=fault
    )


def _valueless(field: Field) -> Dropped | None:
    """A column that the source connector sends as null in every record is as good as left out."""
    causes = [step for step in field.history if not step.transform]
    is_null = field.origin is not None and field.availability is Availability.NULL
    return Dropped(field.name, field.origin, causes[-1]) if is_null and causes else None


def _check_type(mapping: SinkMapping, read: Read, field: Field) -> TypeFault | None:
    is_known = field.schema.kind is not ConnectType.UNKNOWN
    return mapping.behaviour.check_type(read, field) if is_known else None


def _inside(mapping: SinkMapping, read: Read, node: FieldNode, depth: int) -> ResolvedField:
    """The read goes on into a JSON column or the like, whose keys the data decides."""
    if node.field is None:
        return _in_a_dropped_image(mapping, read, node, depth) or _resolve(mapping, read, node)
    outer = None if read.extracted else _outer_read(mapping, read, depth)
    fault = (
        _check_type(mapping, outer, node.field) if outer else _through_text(read, node.field, depth)
    )
    outcome = Outcome.FOUND if node.path else Outcome.UNKNOWN
    return ResolvedField(
        read, outcome, node.path, None, node.variants, node.field, type_fault=fault
    )


def _in_a_dropped_image(
    mapping: SinkMapping, read: Read, node: FieldNode, depth: int
) -> ResolvedField | None:
    """Removing `after` or `before` removes each column in it. `before` is often only declared."""
    table, name, image = mapping.stream.table, read.path[depth], node.path[-1]
    column = next((each for each in table.columns if each.name == name), None)
    needed = image == Image.AFTER or (image == Image.BEFORE and read.destinations)
    if node.dropped is None or node.origin is not None or column is None or not needed:
        return None
    dropped = Dropped(name, Origin(table.qualified_name, column, Image(image)), node.dropped.cause)
    return ResolvedField(read, Outcome.DROPPED, (*node.path, name), dropped)


def _through_text(read: Read, field: Field, depth: int) -> TypeFault | None:
    """A JSON column is sent as a string, which a path that reaches it cannot go on into."""
    steps = (each for to in read.destinations for each in to.conversions if each.extracts)
    below = len(read.path) - depth
    if field.schema.logical != _JSON_TEXT or all(len(step.arguments) <= below for step in steps):
        return None
    outcome = "a path stops at a string, so the query gets an empty value, with no error"
    outer, inner = ".".join(read.path[:depth]), ".".join(read.path[depth:])
    fix = f"extract {outer} as a string first, and then {inner} from the JSON in that"
    return TypeFault(read.location, "JSON in a string", outcome, fix, loud=False)


def _outer_read(mapping: SinkMapping, read: Read, depth: int) -> Read | None:
    """The struct-typed column that `read` is a member of, as a read of its own."""
    columns, outer = mapping.table.columns, None
    for name in read.path[:depth]:
        outer = next((column for column in columns if column.name.lower() == name.lower()), None)
        if outer is None or outer.type is None:
            return None
        columns = outer.type.members
    if outer is None:
        return None
    return Read(read.path[:depth], read.table, outer.name, outer.location, outer.type)


def _missing(read: Read, parent: FieldNode, name: str, table: Table) -> ResolvedField:
    other_case = parent.member(name, ignore_case=True)
    if other_case is not None and other_case.dropped is not None:
        return ResolvedField(read, Outcome.DROPPED, other_case.path, other_case.dropped)
    if other_case is not None:
        return ResolvedField(read, Outcome.ABSENT, other_case.path, near_match=other_case.path[-1])
    if parent.open and _may_hold(parent, read.path[len(parent.path) :]):
        return ResolvedField(read, Outcome.UNKNOWN, (*parent.path, name))
    if found := parent.renamed.get(name.lower()):
        return ResolvedField(read, Outcome.ABSENT, former=found[0], near_match=found[1])
    for dropped, location in table.dropped_columns.items():
        if any((prefix + dropped).lower() == name.lower() for prefix in parent.prefixes):
            return ResolvedField(read, Outcome.ABSENT, former=FormerColumn(dropped, location))
    return ResolvedField(read, Outcome.ABSENT, near_match=parent.near_match(name))


def _may_hold(row: FieldNode, path: Path) -> bool:
    """Whether a column that no migration names could lie at `path`."""
    return names_an_image(path) if row.is_flattened_envelope else may_be_a_column(path)


def _reshape(
    mapping: SinkMapping, resolved_fields: list[ResolvedField], shape: Shape
) -> tuple[ResolvedField, ...]:
    """Resolve the reads that found nothing as if the message had the shape that they expect."""
    in_place = [
        resolved
        for resolved in resolved_fields
        if resolved.outcome is not Outcome.ABSENT and _reads_row(resolved)
    ]
    filled = {
        (resolved.path, destination.table, destination.column)
        for resolved in resolved_fields
        if resolved.outcome is not Outcome.ABSENT
        for destination in resolved.read.destinations
    }
    relinked = [
        _relink(mapping, resolved, shape, bool(in_place), filled)
        if resolved.outcome is Outcome.ABSENT and not resolved.path
        else resolved
        for resolved in resolved_fields
    ]
    if not any(resolved.misplaced or resolved.flattened for resolved in relinked):
        return tuple(relinked)
    return tuple(
        ResolvedField(resolved.read, Outcome.UNKNOWN)
        if resolved.outcome is Outcome.ABSENT and belongs_to_a_shape(resolved.read.path)
        else resolved
        for resolved in relinked
    )


def _reads_row(resolved: ResolvedField) -> bool:
    """Whether it takes source columns, one at a time or as a whole row."""
    if resolved.origin is not None or names_an_image(resolved.path):
        return True
    return bool(resolved.path) and bare_name(resolved.path) in ("before", "after")


def _relink(
    mapping: SinkMapping,
    resolved: ResolvedField,
    shape: Shape,
    others_in_place: bool,
    filled: set[tuple[Path, str, str | None]],
) -> ResolvedField:
    read = resolved.read
    node = shape.meant_by(read.path)
    if node is None:
        row = shape.open_row
        is_metadata = belongs_to_a_shape(read.path) and not names_an_image(read.path)
        if row is None or others_in_place or read.defaulted or is_metadata:
            return resolved
        name = read.path[-1].rpartition(".")[2]
        return ResolvedField(read, Outcome.UNKNOWN, (*row.path, name), misplaced=True)
    if any((node.path, to.table, to.column) in filled for to in read.destinations):
        # A query that tries each shape in turn.
        return ResolvedField(read, Outcome.UNKNOWN)
    if (
        others_in_place
        and not bare_name(read.path)
        and read.extracted
        and not _columns_filled(resolved)
    ):
        # It only asks whether there is a wrapper.
        return ResolvedField(read, Outcome.UNKNOWN)
    if searches_every_depth(read):
        return _resolve(mapping, read, node)
    incidental = node.origin is None or read.defaulted or not read.destinations
    if others_in_place and incidental:
        return replace(resolved, near_match=".".join(node.path) or resolved.near_match)
    flattened = is_flattened(node) and not names_an_image(read.path)
    misplaced = not flattened or len(node.path) != len(read.path)
    mended = _resolve(mapping, read, node) if node.path else ResolvedField(read, Outcome.UNKNOWN)
    return replace(mended, misplaced=misplaced, flattened=flattened)


def searches_every_depth(read: Read) -> bool:
    """ClickHouse's `simpleJSON` functions take the first key of that name, wherever it lies."""
    functions = (each.function for to in read.destinations for each in to.conversions)
    return any(name.startswith(("simplejson", "visitparam")) for name in functions)
