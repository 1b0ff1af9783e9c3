"""The connector's dotted paths into a record's value."""

from cdclint.model.message import UNKNOWN_TYPE, Availability, ConnectType, Field, Record


def field_at(record: Record | None, path: str) -> Field | None:
    """The field at a dotted path, or None where the connector finds null there."""
    field = record.value if record else None
    for name in path.split("."):
        if field is None:
            return None
        schema = field.schema
        may_have_it = schema.kind is not ConnectType.STRUCT or schema.open is not None
        field = schema.field(name) or (Field(name, UNKNOWN_TYPE) if may_have_it else None)
        if field is not None and field.availability is Availability.NULL:
            return None
    return field
