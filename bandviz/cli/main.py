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
from typing import NoReturn

from threadpoolctl import threadpool_limits

from bandviz.cli import commands
from bandviz.errors import InputError, UnusedSettingWarning


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(message)


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv) or ["serve", "--open"]
    try:
        options = _parser().parse_args(arguments)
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


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        print("bandviz", version("bandviz"))
        parser.exit()


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="bandviz",
        description="Credible bands and confidence sets. With no command, open the dashboard.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    subparsers = parser.add_subparsers(metavar="COMMAND", required=True)
    for found in pkgutil.iter_modules(commands.__path__):
        module = importlib.import_module(f"{commands.__name__}.{found.name}")
        command = subparsers.add_parser(
            found.name, help=module.__doc__, description=module.__doc__, allow_abbrev=False
        )
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser
