"""How records become bytes on a topic, and what a reader gets back."""

from cdclint.connect.converters.decoding import as_bytes, decode
from cdclint.connect.converters.encodings import converter_class, encoding
from cdclint.connect.converters.faults import converter_faults

__all__ = ["as_bytes", "converter_class", "converter_faults", "decode", "encoding"]
