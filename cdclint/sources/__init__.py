"""Replays a source database's migrations into its catalog."""
