import json
import os
from pathlib import Path

import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

from bandviz.cli.main import main
from bandviz.scene.model import PLUGINS
from bandviz.scene.plugins import registered

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")

# No test may reach the real archive; servers that the tests start inherit this.
os.environ["BANDVIZ_WMAP_URL"] = "off"

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session", autouse=True)
def _one_blas_thread():
    with threadpool_limits(1):
        yield


@pytest.fixture(autouse=True)
def _no_plugin_outlives_its_test():
    yield
    for name in registered():
        PLUGINS.remove(name)


@pytest.fixture(scope="session")
def shared_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real data files are not distributed with the project")
    return folder


@pytest.fixture
def cli(capsys):
    """Run a command; return its exit status, output and error output."""

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def cli_json(cli):
    def run(*arguments):
        status, out, err = cli(*arguments, "--json")
        assert status == 0, err
        return json.loads(out)

    return run
