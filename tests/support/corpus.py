"""Lays out a corpus case as a user's folder."""

import shutil
import subprocess
from pathlib import Path

CORPUS = Path(__file__).parents[2] / "corpus"
CASES = sorted(settings.parent for settings in CORPUS.glob("*/cdclint.toml"))

_NOT_INPUTS = shutil.ignore_patterns("base", "repaired", "expected.txt", "removed.txt")


def lay_out(case, into, repaired=False):
    """Copy the case's inputs to `into`, and return the arguments that lint them there."""
    arguments = []
    if (case / "base").is_dir():
        _commit_base(case / "base", into)
        arguments = ["--base", "HEAD"]
    shutil.copytree(case, into, dirs_exist_ok=True, ignore=_NOT_INPUTS)
    if repaired:
        shutil.copytree(case / "repaired", into, dirs_exist_ok=True, ignore=_NOT_INPUTS)
        for listing in case.glob("repaired/removed.txt"):
            for path in listing.read_text("utf-8").splitlines():
                (into / path).unlink()
    return arguments


def _commit_base(base, into):
    """Commit with a fixed author and date, because findings cite the commit's hash."""
    shutil.copytree(base, into, dirs_exist_ok=True)
    identity = {"NAME": "corpus", "EMAIL": "corpus@example.com", "DATE": "2020-01-01T00:00:00Z"}
    environment = {
        f"GIT_{role}_{part}": value
        for role in ("AUTHOR", "COMMITTER")
        for part, value in identity.items()
    }
    for command in ("init -q", "add -A", "commit -qm base", "rm -rq ."):
        subprocess.run(
            [shutil.which("git"), *command.split()], cwd=into, env=environment, check=True
        )
