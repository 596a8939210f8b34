"""The command as a process, in surroundings less kind than a terminal."""

import os
import subprocess
import sys

import pytest

from tests.support.archive import spectrum_file
from tests.support.live import ROOT

# Ctrl-C comes as the named module is looked for. Like many an extension, the import disguises it.
INTERRUPTED_IMPORT = """
import runpy, signal, sys

class Finder:
    def find_spec(self, name, *_):
        if name == {module!r}:
            try:
                signal.raise_signal(signal.SIGINT)
            except KeyboardInterrupt:
                raise ImportError("initialization failed") from None

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.meta_path.insert(0, Finder())
runpy.run_module("bandviz", run_name="__main__")
"""


def python(*arguments, **environment):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, env=os.environ | environment, capture_output=True)


@pytest.mark.parametrize("arguments", ["fit --help", "fit --n σ"])
def test_output_is_utf8_whatever_the_code_page(arguments):
    done = python("-m", "bandviz", *arguments.split(), PYTHONIOENCODING="cp1252")
    assert done.returncode in (0, 2)
    assert "σ" in (done.stdout + done.stderr).decode()


@pytest.mark.parametrize("module", ["threadpoolctl", "numpy", "bandviz.results.result"])
def test_ctrl_c_during_start_up_is_silent(module):
    done = python("-c", INTERRUPTED_IMPORT.format(module=module), "fit")
    assert (done.returncode, done.stdout, done.stderr) == (130, b"", b"")


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a file's name is always text")
def test_a_file_name_in_a_legacy_encoding_goes_into_json(cli_json, tmp_path):
    path = tmp_path / os.fsdecode("spectre mesuré.txt".encode("cp1252"))
    path.write_bytes(spectrum_file())
    assert cli_json("cmb", path)["rows_used"] == 899


def test_an_image_without_chrome_is_one_line(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("BROWSER_PATH", str(tmp_path / "no-chrome"))
    status, _, err = cli("fit", "--n", 20, "-o", tmp_path / "band.png")
    assert (status, err.count("\n")) == (2, 1)
    assert "needs Chrome or Chromium" in err
    assert list(tmp_path.iterdir()) == []


def test_decks_work_where_pyyaml_has_no_c_classes():
    program = """
import sys
sys.modules["yaml._yaml"] = None
import yaml
from bandviz.decks.files import lessons, read_deck, write_deck
deck = lessons()["credible"]
print(yaml.__with_libyaml__, read_deck(write_deck(deck).encode()) == deck)
"""
    assert python("-c", program).stdout.split() == [b"False", b"True"]


def test_help_imports_no_numerical_library():
    command = [sys.executable, "-X", "importtime", "-m", "bandviz", "--help"]
    ran = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    assert "coverage" in ran.stdout
    assert "numpy" not in ran.stderr
