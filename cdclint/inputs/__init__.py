"""Readers, which make a `PipelineState` of what the settings name."""
