"""Map one set's coverage over the truth's α and β."""

import argparse

from bandviz.cli.flags import read_scene
from bandviz.cli.studies import add_study_flags, run_study
from bandviz.library.studies import CoverageMap


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_study_flags(parser, "map_size", without=("truth", "alpha", "beta"))


def run(options: argparse.Namespace) -> None:
    run_study(CoverageMap(read_scene(options)), options)
