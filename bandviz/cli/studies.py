"""Flags and output that the study commands share."""

import argparse
from pathlib import Path

from tqdm import tqdm

from bandviz.cli.flags import add_json_flag, add_scene_flags, experiment_keys, print_json
from bandviz.cli.output import check_output
from bandviz.saving import save_file
from bandviz.analysis.runner import Resumable, Row


def add_study_flags(
    parser: argparse.ArgumentParser, *keys: str, without: tuple[str, ...] = ()
) -> None:
    add_json_flag(parser)
    add_csv_flag(parser)
    scene_keys = [key for key in experiment_keys() if key not in without]
    add_scene_flags(parser, [*keys, "reps", *scene_keys])


def add_csv_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", type=Path, metavar="FILE.csv", help="write the table")


def finish(work: Resumable, path: Path | None) -> None:
    """Finish `work` under a progress bar, and write its table to `path` if there is one."""
    if path:
        check_output(path, ["csv"])
    with tqdm(total=work.total, unit=" replicates", leave=False, disable=None) as bar:
        work.run(bar.update)
    if path:
        save_file(path, [work.csv().encode()])


def run_study(work: Resumable, options: argparse.Namespace, table: bool = True) -> None:
    finish(work, options.output)
    if options.json:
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
