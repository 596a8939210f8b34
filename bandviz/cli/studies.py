"""The commands that run a study, and the output that other commands share with them."""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass

from bandviz.api import compare
from bandviz.cli.files import add_file_flags, read_file, report_reading
from bandviz.cli.flags import (
    add_json_flag,
    add_scene_flags,
    experiment_keys,
    print_json,
    read_scene,
    read_settings,
)
from bandviz.cli.jobs import add_jobs_flag, count
from bandviz.cli.output import add_output_flags, check_outputs, write_outputs
from bandviz.coverage.study import Study
from bandviz.diagnostics import DIAGNOSTICS
from bandviz.errors import in_keys
from bandviz.results.tables import Row
from bandviz.studies.map import CoverageMap
from bandviz.studies.sets import SetComparison
from bandviz.studies.sweep import Sweep


@dataclass(frozen=True)
class StudyCommand:
    # The command takes the name of a diagnostic if this is None.
    study: type[Study] | None
    keys: Sequence[str]
    without: Sequence[str] = ()

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        if not self.study:
            parser.add_argument("panel", choices=DIAGNOSTICS, help="the diagnostic")
        add_json_flag(parser)
        add_jobs_flag(parser)
        add_output_flags(parser)
        add_scene_flags(
            parser, [*self.keys, "reps", *experiment_keys([*self.without, "scatter", "errors"])]
        )

    def run(self, options: argparse.Namespace) -> None:
        result = (self.study or DIAGNOSTICS[options.panel])(read_scene(options))
        finish(result, options)
        report(result.rows(), result.sentence(), options.json, table=bool(self.study))


class CompareCommand(StudyCommand):
    """With a file it builds the sets on those data, and simulates nothing."""

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        add_file_flags(parser, "build the sets on these data, in place of a simulation")
        super().add_arguments(parser)

    def run(self, options: argparse.Namespace) -> None:
        check_outputs(options)
        if not (loaded := read_file(options)):
            super().run(options)
            return
        result = compare(loaded, **read_settings(options))
        write_outputs(result, options)
        if options.json:
            report(result.rows(), result.sentence(), as_json=True)
        else:
            print(result.summary())
        report_reading(loaded, options)


COMPARE = CompareCommand(SetComparison, ["sets", "scatter", "errors"], without=["set"])
MAP = StudyCommand(CoverageMap, ["across", "across_range", "up", "up_range", "map_size"])
SWEEP = StudyCommand(Sweep, ["sweep", "sweep_values"])
DIAGNOSE = StudyCommand(None, ["replicate", "at"])


def finish(result: Study, options: argparse.Namespace) -> None:
    """Run the study, and save it if that is asked for."""
    check_outputs(options)
    count(result, options)
    write_outputs(result, options)


def report(rows: list[Row], sentence: str, as_json: bool, table: bool = True) -> None:
    if as_json:
        print_json({"rows": rows, "summary": in_keys(sentence)})
        return
    if table:
        print(_aligned(rows))
    print(in_keys(sentence))


def _aligned(rows: list[Row]) -> str:
    """The columns that hold anything, under their names."""
    names = [name for name in rows[0] if any(row[name] is not None for row in rows)]
    lines = [names, *([_text(row[name]) for name in names] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "-" if value is None else f"{value:.4g}" if isinstance(value, float) else str(value)
