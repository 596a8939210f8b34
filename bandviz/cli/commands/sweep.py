"""Follow one set's coverage and size as a setting varies."""

import argparse

from bandviz.cli.flags import read_scene
from bandviz.cli.studies import add_study_flags, run_study
from bandviz.library.studies import Sweep


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_study_flags(parser, "sweep", "sweep_values")


def run(options: argparse.Namespace) -> None:
    run_study(Sweep(read_scene(options)), options)
