"""The commands that run a study, and the output that other commands share with them."""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass

from bandviz.analysis.catalogs.pairs import PairCatalog
from bandviz.analysis.diagnostics.registry import DIAGNOSTICS
from bandviz.analysis.work import Row, Work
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
from bandviz.library.comparing import compare
from bandviz.library.studies import CoverageMap, SetComparison, StudyResult, Sweep


@dataclass(frozen=True)
class StudyCommand:
    help: str
    # The command takes the name of a diagnostic if this is None.
    study: type[StudyResult] | None
    keys: Sequence[str]
    without: Sequence[str] = ()

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        if not self.study:
            parser.add_argument("panel", choices=DIAGNOSTICS, help="the diagnostic")
        add_json_flag(parser)
        add_jobs_flag(parser)
        add_output_flags(parser)
        add_scene_flags(parser, [*self.keys, "reps", *experiment_keys([*self.without, "scatter"])])

    def run(self, options: argparse.Namespace) -> None:
        result = (self.study or StudyResult.named(options.panel))(read_scene(options))
        finish(result, options)
        report(result.work, options.json, table=bool(self.study))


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
            report(result.work, as_json=True)
        else:
            print(result.summary())
        report_reading(loaded, options)


STUDY_COMMANDS = {
    "compare": CompareCommand(
        "Compare sets on the same replicates, or on your data.",
        SetComparison,
        ["sets", "scatter"],
        without=["set"],
    ),
    "map": StudyCommand(
        "Map one set's coverage over two settings, by default the truth's α and β.",
        CoverageMap,
        ["across", "across_range", "up", "up_range", "map_size"],
    ),
    "sweep": StudyCommand(
        "Follow one set's coverage and size as a setting varies.", Sweep, ["sweep", "sweep_values"]
    ),
    "diagnose": StudyCommand(
        "Show why a set misses; -o and --json give the panel's whole table.",
        None,
        ["replicate", "at"],
    ),
}


def finish(result: StudyResult, options: argparse.Namespace) -> None:
    """Run the study, and save it if that is asked for."""
    check_outputs(options)
    count(result.work, options)
    result.interrupted = options.interrupted
    write_outputs(result, options)


def report(work: Work | PairCatalog, as_json: bool, table: bool = True) -> None:
    if as_json:
        print_json({"rows": work.rows(), "summary": work.summary()})
        return
    if table:
        print(_aligned(work.rows()))
    print(work.summary())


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
