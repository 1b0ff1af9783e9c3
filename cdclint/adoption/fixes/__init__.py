"""The safe edits to connector lists, worked out in memory before any file is written."""

from cdclint.adoption.fixes.plan import plan_fixes

__all__ = ["plan_fixes"]
