"""Build one set, on a file or on a simulated sample."""

import argparse
from pathlib import Path
from typing import Any

from bandviz.cli.files import add_file_flags, read_file, report_reading
from bandviz.cli.flags import (
    add_json_flag,
    add_scene_flags,
    experiment_keys,
    print_json,
    read_settings,
)
from bandviz.cli.output import check_output
from bandviz.library.calls import fit, simulate
from bandviz.library.fit import Fit
from bandviz.library.result import FORMATS
from bandviz.model.axes import date_texts
from bandviz.reading.loading import Loaded
from bandviz.sets.results import Ball


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_file_flags(parser, "your data, for which the default set is local")
    parser.add_argument(
        "-o",
        "--output",
        action="append",
        default=[],
        metavar="PATH",
        help="write the table (.csv) or the figure (.svg, .png, .html); may be repeated",
    )
    add_json_flag(parser)
    add_scene_flags(parser, [*experiment_keys(), "replicate", "draws"])


def run(options: argparse.Namespace) -> None:
    settings = read_settings(options)
    for path in map(Path, options.output):
        check_output(path, FORMATS, options.file)
    loaded = read_file(options)
    result = fit(loaded, **settings) if loaded else simulate(**settings)
    for path in options.output:
        result.save(path)
    if options.json:
        print_json(_record(result, loaded))
    else:
        print(result.summary())
    if loaded:
        report_reading(loaded)


def _record(result: Fit, loaded: Loaded | None) -> dict[str, Any]:
    data, claim = result.observations or result.sample, result.claim
    record: dict[str, Any] = {"data": {"x": data.x, "y": data.y}, **result.columns()}
    if isinstance(result.region, Ball):
        record["radius"] = result.radius
    optional = {"c": result.c, "refuted": result.refuted}
    record |= {key: value for key, value in optional.items() if value is not None}
    record |= {"claim": claim.text, "guarantee": claim.guarantee, "correlation": result.correlation}
    record |= {"rows_used": result.rows_used, "rows_dropped": result.rows_dropped}
    if loaded:
        record |= {"sigma": result.sample.sigma, "columns": loaded.columns}
        record |= {"dropped": loaded.dropped, "notes": loaded.notes + result.setup.source.remarks()}
    if result.sample.axes.dates:
        record["dates"] = date_texts(result.x).tolist()
    return record
