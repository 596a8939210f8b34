"""Parse the command line and report bad input in one line."""

import argparse
import gc
import importlib
import os
import pkgutil
import sys
import warnings
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any, NoReturn

from threadpoolctl import threadpool_limits

from bandviz.cli import commands
from bandviz.cli.flags import with_values_attached
from bandviz.cli.studies import STUDY_COMMANDS
from bandviz.errors import InputError, UnusedSettingWarning


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(message)


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv) or ["serve", "--open"]
    try:
        options = _parser().parse_args(with_values_attached(arguments))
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
    return 0


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    print("bandviz: warning:", message, file=sys.stderr)


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="bandviz",
        description="Credible bands and confidence sets. With no command, open the dashboard.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"bandviz {version('bandviz')}")
    subparsers = parser.add_subparsers(metavar="COMMAND", required=True)
    known: dict[str, Any] = dict(STUDY_COMMANDS)
    for found in pkgutil.iter_modules(commands.__path__):
        known[found.name] = importlib.import_module(f"{commands.__name__}.{found.name}")
    for name, command in sorted(known.items()):
        text = getattr(command, "help", command.__doc__)
        subparser = subparsers.add_parser(name, help=text, description=text, allow_abbrev=False)
        command.add_arguments(subparser)
        subparser.set_defaults(run=command.run)
    return parser
