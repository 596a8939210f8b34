"""Flags and output that the study commands share."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from bandviz.analysis.work import Row, Work
from bandviz.cli.flags import add_json_flag, add_scene_flags, experiment_keys, print_json
from bandviz.cli.output import check_output
from bandviz.library.result import FORMATS
from bandviz.library.studies import StudyResult


def add_study_flags(
    parser: argparse.ArgumentParser, *keys: str, without: Sequence[str] = ()
) -> None:
    add_json_flag(parser)
    add_output_flag(parser)
    add_scene_flags(parser, [*keys, "reps", *experiment_keys([*without, "scatter"])])


def add_output_flag(parser: argparse.ArgumentParser) -> None:
    text = "write the table (.csv) or the figure (.svg, .png, .html)"
    parser.add_argument("-o", "--output", type=Path, metavar="PATH", help=text)


def run_with_bar(work: Work) -> None:
    with tqdm(total=work.total, unit=" replicates", leave=False, disable=None) as bar:
        work.run(bar.update)


def finish(result: StudyResult, path: Path | None) -> None:
    """Run the study, and save it to `path` if there is one."""
    if path:
        check_output(path, FORMATS)
    run_with_bar(result.work)
    if path:
        result.save(path)


def run_study(result: StudyResult, options: argparse.Namespace, table: bool = True) -> None:
    finish(result, options.output)
    report(result.work, options.json, table)


def report(work: Work, as_json: bool, table: bool = True) -> None:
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
