"""Recompute the simulation tables of Genovese and Wasserman's talk, beside the published ones."""

import argparse
from itertools import groupby

from bandviz.cli.flags import add_json_flag, add_scene_flags, print_json, read_scene
from bandviz.cli.jobs import add_jobs_flag
from bandviz.cli.output import add_output_flags
from bandviz.cli.studies import finish
from bandviz.sets.balls.baraud import chi2_radius
from bandviz.studies.tables import (
    LEVEL,
    PUBLISHED_CHI2_RADIUS,
    PUBLISHED_REPS,
    ROWS,
    VERDICTS,
    N,
    TalkTables,
)

_COLUMNS = "{:<24}{:<7}{:<7}{:<16}{:<7}{:<16}{}"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--reps",
        type=int,
        default=PUBLISHED_REPS,
        help=f"replicates for each row (default: {PUBLISHED_REPS})",
    )
    add_json_flag(parser)
    add_jobs_flag(parser)
    add_output_flags(parser)
    add_scene_flags(parser, ["seed"])


def run(options: argparse.Namespace) -> None:
    tables = TalkTables(read_scene(options).replace(reps=options.reps))
    finish(tables, options)
    reps, baseline = tables.reps, chi2_radius(N, LEVEL)
    if options.json:
        print_json({"n": N, "reps": reps, "rows": tables.rows(), "chi2_radius": baseline})
        return

    results = [result for result in tables.comparisons() if result]
    print(f"Published radius, n = {N}, σ = 1, level {LEVEL}, {reps:,} replicates a row.")
    print("± is one Monte Carlo standard error. Our radius is the root mean square.")
    for table, group in groupby(results, key=lambda result: result.row.table):
        print(f"\n{table:<31}{'coverage':<23}radius")
        print(_COLUMNS.format("method", "truth", "talk", "ours", "talk", "ours", "verdict"))
        for result in group:
            row = result.row
            print(_COLUMNS.format(row.method, row.truth, *row.beside(result)))
    print()
    for verdict, meaning in VERDICTS.items():
        count = sum(result.verdict == verdict for result in results)
        print(f"{verdict} ({count} of {len(results)}): {meaning}.")
    for note in dict.fromkeys(row.note for row in ROWS if row.note):
        print(note)
    print(
        f"The χ² ball has radius {baseline:.3f}, whose square is {baseline**2:.3f}; "
        f"the talk gives {PUBLISHED_CHI2_RADIUS} as its radius."
    )
