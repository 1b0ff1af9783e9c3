import pytest

from tests.command_line.shop import Shop


@pytest.fixture
def empty(tmp_path, monkeypatch, capsys):
    """A folder with nothing in it, as the current one."""
    root = tmp_path / "shop"
    root.mkdir()
    monkeypatch.chdir(root)
    for name in ("GITHUB_WORKSPACE", "CDCLINT_TRACEBACK", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)
    return Shop(root, capsys)


@pytest.fixture
def shop(empty):
    """A healthy pipeline with its settings."""
    empty.lay_out()
    return empty


@pytest.fixture
def broken(shop):
    """The sink reads `quantity`, which the include list lacks."""
    shop.connector({"column.include.list": r"public\.orders\.(id|note)"})
    return shop
