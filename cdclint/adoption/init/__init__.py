"""Finds a repository's pipelines, and writes their settings."""

from cdclint.adoption.init.choice import choose
from cdclint.adoption.init.settings_text import settings_text

__all__ = ["choose", "settings_text"]
