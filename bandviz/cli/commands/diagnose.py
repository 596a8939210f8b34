"""Show why a set misses; -o and --json give the panel's whole table."""

import argparse

from bandviz.analysis.diagnostics.registry import DIAGNOSTICS
from bandviz.cli.flags import read_scene
from bandviz.cli.studies import add_study_flags, run_study
from bandviz.library.studies import StudyResult


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("panel", choices=DIAGNOSTICS, help="the diagnostic")
    add_study_flags(parser, "replicate", "at")


def run(options: argparse.Namespace) -> None:
    (panel,) = (kind for kind in StudyResult.__subclasses__() if kind.kind.name == options.panel)
    run_study(panel(read_scene(options)), options, table=False)
