"""How records become bytes on a topic, and what a reader gets back."""

from cdclint.connect.converters.decoding import as_bytes, decode
from cdclint.connect.converters.encodings import Converter
from cdclint.connect.converters.faults import converter_faults

__all__ = ["Converter", "as_bytes", "converter_faults", "decode"]
