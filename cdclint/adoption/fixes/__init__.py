"""The safe edits to connector lists, worked out in memory before any file is written."""
