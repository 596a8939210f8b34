"""Parse the command line and report bad input in one line."""

import argparse
import gc
import os
import pkgutil
import re
import sys
import warnings
from collections.abc import Container, Sequence
from typing import NoReturn

from threadpoolctl import threadpool_limits

import bandviz
from bandviz.errors import InputError, UnusedSettingWarning

# For each command: what has its `add_arguments` and `run`, and its help.
COMMANDS = {
    "serve": ("commands.serve", "Serve the dashboard."),
    "fit": ("commands.fit", "Build one set, on a file or on a simulated sample."),
    "coverage": ("commands.coverage", "Count how often a set covers the truth."),
    "catalog": ("commands.catalog", "Show how a band, or a peak, changes with the assumption."),
    "compare": ("studies:COMPARE", "Compare sets on the same replicates, or on your data."),
    "map": ("studies:MAP", "Map one set's coverage over two settings, by default α and β."),
    "sweep": ("studies:SWEEP", "Follow one set's coverage and size as a setting varies."),
    "animate": ("commands.animate", "Play a slider into a GIF, with each frame's coverage."),
    "diagnose": ("studies:DIAGNOSE", "Show why a set misses; -o and --json give the whole table."),
    "reproduce": ("commands.reproduce", "Recompute the tables of Genovese and Wasserman's talk."),
    "cmb": ("commands.cmb", "Study a CMB power spectrum with no cosmological model assumed."),
    "export": ("commands.export", "Write a deck or a lesson as one HTML file that works offline."),
    "site": (
        "commands.site",
        "Write the course, and any decks, as a website that needs no server.",
    ),
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(message)


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv) or ["serve", "--open"]
    try:
        options = _parse(arguments)
        # Otherwise a large file's cells are walked again and again, in search of no garbage.
        gc.set_threshold(50_000)
        # The matrices here are small: a second BLAS thread only gets in the way.
        with threadpool_limits(1), warnings.catch_warnings():
            warnings.simplefilter("always", UnusedSettingWarning)
            warnings.showwarning = _show_warning
            options.run(options)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has left; Python would complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (InputError, OSError) as error:
        print("bandviz:", " ".join(str(error).splitlines()), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 130 if options.interrupted else 0


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    print("bandviz: warning:", message, file=sys.stderr)


def _parse(arguments: list[str]) -> argparse.Namespace:
    if arguments[0] not in COMMANDS:
        # Help, the version or a slip: none needs the numerical libraries.
        return _parser([]).parse_args(arguments[:1])
    from bandviz.cli import flags, plugins

    # Plug-ins are loaded first, since they add flags.
    early = _Parser(add_help=False, allow_abbrev=False)
    _add_plugin_flag(early)
    if files := early.parse_known_args(arguments)[0].plugin:
        usage = " ".join(_command_parser(name, _Parser()).format_usage() for name in COMMANDS)
        with warnings.catch_warnings():
            warnings.showwarning = _show_warning
            plugins.load_plugins(files, taken=re.findall(r"--([\w-]+)", usage))
    return _parser(arguments[:1]).parse_args(flags.with_values_attached(arguments))


def _add_plugin_flag(parser: argparse.ArgumentParser) -> None:
    text = "run this file, which adds sets with @bandviz.register; may be repeated"
    parser.add_argument("--plugin", action="append", metavar="FILE.py", help=text)


def _parser(with_flags: Container[str]) -> argparse.ArgumentParser:
    """It lists every command, and imports only those `with_flags`."""
    parser = _Parser(
        prog="bandviz",
        description="Credible bands and confidence sets. With no command, open the dashboard.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"bandviz {bandviz.__version__}")
    subparsers = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, (_, text) in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=text, description=text, allow_abbrev=False)
        if name in with_flags:
            _command_parser(name, subparser)
    return parser


def _command_parser(name: str, parser: argparse.ArgumentParser) -> argparse.ArgumentParser:
    command = pkgutil.resolve_name(f"bandviz.cli.{COMMANDS[name][0]}")
    command.add_arguments(parser)
    parser.set_defaults(run=command.run, interrupted=False)
    if name in ("serve", "export", "site") or "--set" in parser.format_usage():
        _add_plugin_flag(parser)
    return parser
