"""Kafka's `Flatten`, which joins the names of nested fields."""

from cdclint.connect.transforms.message import Message, Transform
from cdclint.connect.transforms.settings import TransformOptions
from cdclint.connect.transforms.structs import distinct, member, require_struct, traced
from cdclint.model.message import UNKNOWN_TYPE, Availability, ConnectType, Dropped, Field
from cdclint.model.record import replace


def flatten(settings: TransformOptions) -> Transform:
    side, delimiter = settings.side, settings.text("delimiter", ".")

    def apply(message: Message) -> None:
        root, has_schema = message.side(side), message.has_schema(side)
        if root is not None and root.schema.kind is not ConnectType.UNKNOWN:
            flat = _Flat(settings, delimiter, has_schema, require_struct(settings, root, side))
            fields, dropped = distinct(settings, flat.fields, has_schema), tuple(flat.dropped)
            schema = replace(root.schema, fields=fields, dropped=dropped, open=flat.open)
            message.put(side, replace(root, schema=schema))

    return apply


class _Flat:
    def __init__(
        self, settings: TransformOptions, delimiter: str, has_schema: bool, root: Field
    ) -> None:
        self._settings = settings
        self._delimiter = delimiter
        self._has_schema = has_schema
        self._joined = settings.step("joins its name to that of the struct around it")
        self.fields: list[Field] = []
        self.dropped: list[Dropped] = list(root.schema.dropped)
        self.open = root.schema.open
        for field in root.schema.fields:
            self._add(field)

    def _add(self, field: Field) -> None:
        if field.schema.kind is ConnectType.STRUCT:
            self._add_struct(field)
        elif field.schema.kind is not ConnectType.MAP:
            self.fields.append(field)
        elif self._has_schema:
            problem = f"cannot flatten {field.name}, which is a map"
            raise self._settings.rejected("type", problem, "set hstore.handling.mode to json")
        else:  # The data names its keys.
            self._split(field, "its keys")

    def _add_struct(self, struct: Field) -> None:
        schema, prefix = struct.schema, struct.name + self._delimiter
        if struct.availability is Availability.NULL and not self._has_schema:
            self.fields.append(replace(struct, schema=UNKNOWN_TYPE))
            return
        self.open = self.open or schema.open
        self.dropped += (replace(each, name=prefix + each.name) for each in schema.dropped)
        if struct.origin is not None:
            self._split(struct, " and ".join(prefix + each.name for each in schema.fields))
        for each in schema.fields:
            self._add(self._lifted(struct, each, prefix))

    def _lifted(self, struct: Field, field: Field, prefix: str) -> Field:
        if struct.availability is not Availability.REAL:
            field = member(struct, field.name) or field
        return Field(
            prefix + field.name,
            field.schema,
            field.origin or struct.origin,
            field.optional or struct.optional,
            field.availability,
            field.constant,
            field.has_default,
            traced(field, self._joined),
        )

    def _split(self, column: Field, parts: str) -> None:
        fix = f"read {parts} instead"
        if (column.schema.logical or "").endswith("VariableScaleDecimal"):
            fix = "set decimal.handling.mode=string, or give the column a scale"
        step = self._settings.step(f"splits it into {parts}", fix)
        self.dropped.append(Dropped(column.name, column.origin, step))
