"""Checks a `PipelineState` and reports on it. Nothing here reads a file or a system."""
