"""Checks on a file to be written, made before the work, which should not end in a refusal."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from bandviz.errors import InputError
from bandviz.library.result import file_format


def check_output(path: Path, endings: Sequence[str], source: str | None = None) -> None:
    """`source` is the command's input: a path, or "-" for standard input."""
    file_format(path, endings)
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent} to write {path.name} in.")
    if path.is_dir():
        raise InputError(f"Cannot write {path}: it is a folder.")
    if source is None:
        return
    # Either file may be absent, as may the home folder of a ~name; then nothing is overwritten.
    with suppress(OSError, RuntimeError):
        read = os.fstat(sys.stdin.fileno()) if source == "-" else Path(source).expanduser().stat()
        if os.path.samestat(read, path.stat()):
            raise InputError(f"Writing {path} would overwrite the data: choose another name.")
