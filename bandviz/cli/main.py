"""Parse the command line and report bad input in one line."""

import argparse
import gc
import importlib
import os
import pkgutil
import re
import sys
import warnings
from collections.abc import Iterable, Sequence
from contextlib import redirect_stdout
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

import cloudpickle
from threadpoolctl import threadpool_limits

from bandviz.cli import commands
from bandviz.cli.flags import with_values_attached
from bandviz.cli.studies import STUDY_COMMANDS
from bandviz.errors import InputError, UnusedSettingWarning
from bandviz.scene.model import PLUGINS, SETTINGS
from bandviz.scene.plugins import registered
from bandviz.sets.plugin import failure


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
    """Plug-ins are loaded first, since they add flags."""
    early = _Parser(add_help=False, allow_abbrev=False)
    _add_plugin_flag(early)
    if files := early.parse_known_args(arguments)[0].plugin:
        usage = " ".join(command.format_usage() for command in _parsers()[1:])
        flags = {flag.replace("-", "_") for flag in re.findall(r"--([\w-]+)", usage)}
        PLUGINS.reserved |= flags - SETTINGS.keys() | {"help", "output"}
        with warnings.catch_warnings():
            warnings.showwarning = _show_warning
            load_plugins(files)
    return _parsers()[0].parse_args(with_values_attached(arguments))


def _add_plugin_flag(parser: argparse.ArgumentParser) -> None:
    text = "run this file, which adds sets with @bandviz.register; may be repeated"
    parser.add_argument("--plugin", action="append", metavar="FILE.py", help=text)


def _parsers() -> list[argparse.ArgumentParser]:
    """The program's, and then each command's."""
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
        subparser.set_defaults(run=command.run, interrupted=False)
        if name in ("serve", "export") or "--set" in subparser.format_usage():
            _add_plugin_flag(subparser)
    return [parser, *subparsers.choices.values()]


def load_plugins(files: Iterable[str]) -> None:
    """Run each file, which must register a set."""
    owners: dict[str, Path] = {}
    for path in dict.fromkeys(Path(file).resolve() for file in files):
        before = registered()
        with redirect_stdout(sys.stderr):
            _run(path)
        added = [name for name, kind in registered().items() if kind is not before.get(name)]
        if not added:
            raise InputError(f"{path.name} adds no set: put @bandviz.register above a function.")
        for name in added:
            registered()[name].prints_to_stderr = True
            if owners.setdefault(name, path) != path:
                raise InputError(f"{owners[name]} and {path} both register {name}; rename one.")


def _run(path: Path) -> None:
    try:
        source = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read the plug-in {path}: {error.strerror}.") from None
    # Under its own name, a file such as random.py would take the place of another module.
    module = ModuleType(f"bandviz_plugin_{sha256(bytes(path)).hexdigest()[:12]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    cloudpickle.register_pickle_by_value(module)
    # As a script can, it may import the files beside it.
    sys.path.append(str(path.parent))
    try:
        exec(compile(source, path, "exec"), vars(module))
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from error
    except (Exception, SystemExit) as error:
        raise InputError(f"The plug-in {path.name} raised {failure(error, str(path))}") from error
