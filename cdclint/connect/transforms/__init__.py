"""Kafka Connect's single message transforms, on source and sink connectors alike."""

from cdclint.connect.transforms.streams import apply_transforms

__all__ = ["apply_transforms"]
