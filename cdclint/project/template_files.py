"""The files from which a Terraform module or a Helm chart takes its values."""

import posixpath
import re

from cdclint.model.files import Files
from cdclint.project.runner_files import find_upwards

HELM_VALUE = re.compile(r"\{\{[^{}]*?\.Values\b")
_MODULE_FILES = (r"[^/.][^/]*\.(tf|tofu)", r"terraform\.tfvars", r"[^/]+\.auto\.tfvars")


def is_terraform(path: str) -> bool:
    return path.lower().endswith((".tf", ".tofu"))


def template_files(files: Files, path: str) -> list[str]:
    """Those that the tool reads unasked for the config at `path`. Of two, the later counts."""
    folder = posixpath.dirname(path) or "."
    if is_terraform(path):
        names = files.walk(folder)
        own = (name for form in _MODULE_FILES for name in names if re.fullmatch(form, name))
        return [posixpath.normpath(posixpath.join(folder, name)) for name in own]
    if HELM_VALUE.search(files.read(path).text):
        return list(find_upwards(files, folder, ("values.yaml",)))[:1]
    return []
