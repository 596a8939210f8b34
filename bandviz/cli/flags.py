"""Flags and output that commands share."""

import argparse
from collections.abc import Iterable
from typing import Any

import numpy as np
import orjson

from bandviz.scene.model import DEFAULTS, PLUGINS, SETTINGS, Scene
from bandviz.scene.plugins import registered
from bandviz.scene.setup import setup_settings

# These flags take no value.
_BARE = ("log_x", "show_answers", "less_truth")


def experiment_keys(without: Iterable[str] = ()) -> list[str]:
    """The settings that decide a sample or the set built on it."""
    keys = [key for key in setup_settings() if not SETTINGS[key].display_only]
    keys += [key for name in registered() for key in PLUGINS.borrowed(name)]
    return [key for key in keys if key not in without]


def add_scene_flags(parser: argparse.ArgumentParser, keys: Iterable[str]) -> None:
    group = parser.add_argument_group("scene")
    for key in dict.fromkeys(keys):
        setting = SETTINGS[key]
        if key in _BARE:
            flag = f"--{key.replace('_', '-')}"
            group.add_argument(
                flag, dest=f"scene_{key}", action="store_const", const=True, help=setting.help
            )
            continue
        text = f"{setting.help} Must be {setting.allowed()}. Default: {DEFAULTS[key]}."
        group.add_argument(
            f"--{key.replace('_', '-')}",
            dest=f"scene_{key}",
            metavar="VALUE",
            help=text.replace("%", "%%"),
        )


def with_values_attached(arguments: Iterable[str]) -> list[str]:
    """Otherwise argparse takes the values in --formula -x^2 and --a -1e3 for unknown flags."""
    flags = {f"--{key.replace('_', '-')}" for key in SETTINGS}
    attached: list[str] = []
    for word in arguments:
        if attached and attached[-1] in flags and word.startswith("-") and word[:2] != "--":
            attached[-1] += f"={word}"
        else:
            attached.append(word)
    return attached


def read_settings(options: argparse.Namespace) -> dict[str, Any]:
    """The scene's flags that were given, as yet unchecked."""
    given = {key: getattr(options, f"scene_{key}", None) for key in SETTINGS}
    return PLUGINS.named({key: value for key, value in given.items() if value is not None})


def read_scene(options: argparse.Namespace) -> Scene:
    return Scene(**read_settings(options))


def add_json_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def print_json(result: object) -> None:
    """Arrays become lists, and numbers that are not finite become null."""
    text = orjson.dumps(result, default=np.ndarray.tolist, option=orjson.OPT_SERIALIZE_NUMPY)
    print(text.decode())
