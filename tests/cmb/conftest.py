import pytest

from tests.support.archive import local_archive


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    """An empty cache, with downloads off unless a test asks for `archive`."""
    monkeypatch.setenv("BANDVIZ_WMAP_URL", "off")
    monkeypatch.setenv("BANDVIZ_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def archive(cache, monkeypatch):
    with local_archive() as running:
        monkeypatch.setenv("BANDVIZ_WMAP_URL", running.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield running
