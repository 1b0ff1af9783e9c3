import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

from tests.support.corpus import CORPUS

ROOT = Path(__file__).parents[1]
WITHOUT_DAGSTER = """
import sys
sys.modules["dagster"] = None
sys.path.insert(0, sys.argv[1])
import cdclint.cli.main
assert cdclint.__file__.startswith(sys.argv[1])
sys.exit(cdclint.cli.main.main([]))
"""


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site")
    return folder / "site"


def test_the_wheel_holds_both_packages_with_their_types(unpacked):
    packages = {path.name for path in unpacked.iterdir() if path.suffix != ".dist-info"}
    assert packages == {"cdclint", "cdclint_dagster"}
    assert all((unpacked / package / "py.typed").is_file() for package in packages)


def test_the_wheel_lints_without_dagster(unpacked):
    case = CORPUS / "include-list-typo"
    command = [sys.executable, "-c", WITHOUT_DAGSTER, str(unpacked)]
    run = subprocess.run(command, cwd=case, capture_output=True, text=True)
    output = f"{run.stdout}{run.stderr}exit {run.returncode}\n"
    assert output == (case / "expected.txt").read_text("utf-8")
