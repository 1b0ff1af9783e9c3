"""Finds a repository's pipelines, and writes their settings."""
