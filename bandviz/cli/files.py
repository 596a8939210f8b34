"""Flags for a user's file, and reading it."""

import argparse
import sys

from bandviz.api import read
from bandviz.cli.flags import read_scene, read_settings
from bandviz.errors import InputError
from bandviz.model.subsets import log_x_advice
from bandviz.reading.loading import Loaded
from bandviz.reading.options import OPTIONS, flag
from bandviz.results.arguments import resolve
from bandviz.scene.model import Data, Scene

_COLUMNS = {
    "x": "the column of x, by name or by number from 1 (default: the first that fits)",
    "y": "the column of y (default: the next of numbers)",
    "error": "the column of y's standard errors (default: they are estimated)",
    "group": "a column of up to eight labels, for one band each",
    "subject": "the column that says whose row it is, or none (default: one that clearly does)",
}


def add_file_flags(parser: argparse.ArgumentParser, purpose: str) -> None:
    formats = "CSV, TSV, a whitespace table, gzip or .xlsx, or - for standard input"
    parser.add_argument("file", nargs="?", metavar="FILE", help=f"{purpose}: {formats}")
    group = parser.add_argument_group("reading FILE")
    for role, text in _COLUMNS.items():
        group.add_argument(flag(role), metavar="COLUMN", help=text)
    for key, option in OPTIONS.items():
        choices = f": {', '.join(option.choices)}" if option.choices else ""
        group.add_argument(flag(key), metavar="VALUE", help=option.help + choices)


def read_file(options: argparse.Namespace) -> Loaded | None:
    """The file, if one was given."""
    values = vars(options)
    given = {key: values[key] for key in (*_COLUMNS, *OPTIONS) if values[key] is not None}
    if options.file is None:
        if given:
            raise InputError(f"{flag(next(iter(given)))} needs a FILE.")
        return None

    return read(sys.stdin.buffer if options.file == "-" else options.file, **given)


def report_reading(loaded: Loaded, options: argparse.Namespace) -> None:
    for sentence in loaded.remarks():
        print(sentence, file=sys.stderr)
    if "log_x" not in read_settings(options) and (advice := log_x_advice(loaded.observations)):
        print(f"{advice}: try --log-x.", file=sys.stderr)


def read_input(options: argparse.Namespace) -> tuple[Scene, Data]:
    """The scene of the flags, with the file's data if one was given."""
    loaded = read_file(options)
    if loaded is None:
        return read_scene(options), None
    report_reading(loaded, options)
    return resolve(loaded, None, None, None, read_settings(options))
