"""`cdclint bundle`."""

import posixpath
from pathlib import Path

from cdclint.adoption.bundling import pack
from cdclint.cli.arguments import Arguments
from cdclint.cli.console import show_lines
from cdclint.cli.inputs import open_whole_pipelines
from cdclint.model.errors import InputError
from cdclint.project.bundle import render_bundle
from cdclint.project.discovery import BUNDLE_NAME
from cdclint.project.writing import write_atomically


def run(arguments: Arguments) -> int:
    folder = arguments.last("out")
    if not folder:
        raise InputError("--out is missing; name the folder to write the bundle in")
    bundle = pack(open_whole_pipelines(arguments))
    path = posixpath.join(folder, BUNDLE_NAME)
    write_atomically(Path(), path, render_bundle(bundle))
    commit = bundle.base_commit
    base = f"their state at {commit[:12]}" if commit else "no base, so the diff rules are skipped"
    show_lines([f"wrote {path}: {len(bundle.files.texts)} files without secrets, and {base}"])
    return 0
