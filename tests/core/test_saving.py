import errno
import os
import re
import stat
from contextlib import contextmanager
from unittest import mock

import pytest

import bandviz
from bandviz.saving import save_file
from tests.support.live import ROOT

resource = pytest.importorskip("resource")


@contextmanager
def full_disk():
    """The kernel refuses to make any file longer than 150 bytes."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (150, before[1]))
    try:
        # An import would otherwise leave a cut-off .pyc file behind.
        with mock.patch("sys.dont_write_bytecode", True):
            yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("fit --n 20", "old.csv"),
        ("fit --n 20", "old.html"),
        ("sweep --sweep-values 20,30 --reps 2", "old.csv"),
        ("export deck.yaml", "old.html"),
    ],
)
def test_a_full_disk_leaves_the_old_file(command, name, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "deck.yaml").write_text("format: 1\nscenes:\n- {title: A, settings: {n: 20}}")
    (tmp_path / name).write_text("old")
    with full_disk():
        status, _, err = cli(*command.split(), "-o", name)
    assert (status, err.count("\n")) == (2, 1)
    assert name in err
    assert (tmp_path / name).read_text() == "old"
    assert {path.name for path in tmp_path.iterdir()} == {"deck.yaml", name}


def test_a_failed_save_from_python_leaves_no_file(tmp_path):
    result = bandviz.simulate(n=20)
    with pytest.raises(OSError, match=r"new\.csv") as failure, full_disk():
        result.save(tmp_path / "new.csv")
    assert failure.value.errno == errno.EFBIG
    assert list(tmp_path.iterdir()) == []


def test_an_interruption_leaves_the_old_file(tmp_path):
    def parts():
        yield b"new"
        raise KeyboardInterrupt

    (tmp_path / "a").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        save_file(tmp_path / "a", parts())
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_links_pipes_and_permissions_are_as_after_a_plain_write(tmp_path):
    private, link, pipe, plain, new = (tmp_path / name for name in "abcde")
    private.touch(0o600)
    link.symlink_to(private)
    save_file(link, [b"new"])
    assert link.is_symlink()
    assert (private.read_bytes(), stat.S_IMODE(private.stat().st_mode)) == (b"new", 0o600)

    plain.touch()
    save_file(new, [])
    assert new.stat().st_mode == plain.stat().st_mode

    os.mkfifo(pipe)
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        save_file(pipe, [b"new"])
        assert reader.read() == b"new"


def test_no_other_module_writes_a_file():
    writing = re.compile(r"""\.write_(text|bytes|html|image)\(|open\([^)]*["'][wax]b?["']""")
    sources = (ROOT / "bandviz").rglob("*.py")
    writers = [path.name for path in sources if writing.search(path.read_text(encoding="utf-8"))]
    # A site is written into a new folder, which takes the place of the old one in one step.
    assert sorted(writers) == ["saving.py", "site.py"]
