"""The files that a command writes. They are checked before the work, which may be long."""

import argparse
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from bandviz.errors import InputError
from bandviz.plotting.sheet import SIZES
from bandviz.results.result import FORMATS, Result, file_format

_CAPTIONS = {"title": "title", "xlabel": "name for x", "ylabel": "name for y"}


def add_output_flags(parser: argparse.ArgumentParser, formats: Sequence[str] = FORMATS) -> None:
    figures = ", ".join(f".{ending}" for ending in formats if ending != "csv")
    text = f"write the table (.csv) or the figure ({figures}); may be repeated"
    parser.add_argument(
        "-o", "--output", type=Path, action="append", default=[], metavar="PATH", help=text
    )
    # A plug-in's own parameter may well be called size.
    parser.add_argument(
        "--figure-size",
        choices=SIZES,
        default="slide",
        help="what an image is for (default: slide)",
    )
    for name, part in _CAPTIONS.items():
        parser.add_argument(f"--{name}", metavar="TEXT", help=f"a figure's {part}; '' for none")
    parser.set_defaults(formats=formats)


def check_outputs(options: argparse.Namespace) -> None:
    source = getattr(options, "file", None)
    for path in options.output:
        check_output(path, options.formats, source and os.fspath(source))


def write_outputs(
    result: Result, options: argparse.Namespace, table: Result | None = None, scene: bool = True
) -> None:
    """`table` gives the CSV, if `result` does not."""
    captions = {name: text for name in _CAPTIONS if (text := getattr(options, name)) is not None}
    for path in options.output:
        chosen = table if table and file_format(path, options.formats) == "csv" else result
        chosen.save(path, options.figure_size, scene, **captions)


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
