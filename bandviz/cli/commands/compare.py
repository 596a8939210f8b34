"""Compare sets on the same replicates."""

import argparse

from bandviz.cli.flags import read_scene
from bandviz.cli.studies import add_study_flags, run_study
from bandviz.library.studies import SetComparison


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_study_flags(parser, "sets", without=("set",))


def run(options: argparse.Namespace) -> None:
    run_study(SetComparison(read_scene(options)), options)
