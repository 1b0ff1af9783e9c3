"""The type system of every sink.

`wire.wire_value` says what a field's value means, and `families.family_of` what kind of column
takes it. Each sink's own `types` module says what becomes of the one in the other.
"""
