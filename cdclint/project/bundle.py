"""The bundle's format: one JSON file with the settings and all that a run reads."""

from pydantic import TypeAdapter, ValidationError

from cdclint.model.files import SourceFile
from cdclint.model.record import record
from cdclint.model.settings import Base, Settings, Workspace
from cdclint.project.generated import GeneratedFormat
from cdclint.project.stored import StoredFiles

BUNDLE = GeneratedFormat("bundle", version=1, command="cdclint bundle")


@record
class Bundle:
    settings: Settings
    files: StoredFiles
    base_commit: str | None
    base_files: StoredFiles

    def workspace(self) -> Workspace:
        if self.base_commit is None:
            return Workspace(self.settings, self.files)
        base = Base(self.base_commit, self.base_files)
        return Workspace(self.settings, self.files, lambda: base)


def render_bundle(bundle: Bundle) -> str:
    content = TypeAdapter(Bundle).dump_python(bundle, mode="json")
    content["settings"]["disabled"].sort()  # So that equal inputs give equal bytes.
    return BUNDLE.render(content)


def read_bundle(file: SourceFile) -> Workspace:
    try:
        return TypeAdapter(Bundle).validate_python(BUNDLE.parse(file)).workspace()
    except ValidationError:
        raise BUNDLE.damaged(file) from None
