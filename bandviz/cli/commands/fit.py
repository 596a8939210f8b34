"""Build one set, on a file or on a simulated sample."""

import argparse
from pathlib import Path
from typing import Any

import numpy as np

from bandviz.api import fit, simulate
from bandviz.cli.files import add_file_flags, read_file, report_reading
from bandviz.cli.flags import (
    add_json_flag,
    add_scene_flags,
    experiment_keys,
    print_json,
    read_settings,
)
from bandviz.cli.output import add_output_flags, check_output, write_outputs
from bandviz.errors import InputError
from bandviz.fitting.fit import Fit
from bandviz.fitting.groups import GroupFits
from bandviz.model.axes import date_texts
from bandviz.reading.loading import Loaded
from bandviz.results.result import FORMATS
from bandviz.sets.results import Ball


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_file_flags(parser, "your data, for which the default set is local")
    add_output_flags(parser)
    parser.add_argument(
        "--save-answers", metavar="FILE.csv", help="write the rises, falls, peak and trough"
    )
    parser.add_argument(
        "--save-slope", metavar="PATH", help="write the band for the slope, as a table or a figure"
    )
    add_json_flag(parser)
    shown = ["pin", "replicate", "draws", "prior_draws", "show_answers", "less_truth"]
    add_scene_flags(parser, [*experiment_keys(), *shown])


def run(options: argparse.Namespace) -> None:
    settings = read_settings(options)
    paths = list(map(Path, filter(None, [*options.output, options.save_slope])))
    for path in paths:
        check_output(path, FORMATS, options.file)
    if options.save_answers:
        paths.append(Path(options.save_answers))
        check_output(paths[-1], ["csv"], options.file)
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError("Two of -o, --save-answers and --save-slope name the same file.")
    loaded = read_file(options)
    result = fit(loaded, **settings) if loaded else simulate(**settings)
    if options.save_slope:
        if not isinstance(result, Fit):
            raise InputError("A slope is of one curve: choose a group with --group-shown.")
        result.slope.save(options.save_slope, options.figure_size)
    if options.save_answers:
        result.answers.save(options.save_answers)
    # Programs read a fit's columns by their places, so none is added for the scene.
    write_outputs(result, options, scene=False)
    if options.json:
        record = _record(result) if isinstance(result, Fit) else _groups_record(result)
        print_json(_with_reading(record, loaded) if loaded else record)
    else:
        print(result.summary())
    if loaded:
        report_reading(loaded, options)


def _with_reading(record: dict[str, Any], loaded: Loaded) -> dict[str, Any]:
    record |= {"rows_dropped": loaded.observations.rows_dropped, "columns": loaded.columns}
    return record | {"dropped": loaded.dropped, "notes": loaded.notes + record["notes"]}


def _groups_record(result: GroupFits) -> dict[str, Any]:
    record: dict[str, Any] = {
        "groups": {name: _record(fit) for name, fit in result.groups.items()},
        "notes": result.comparison.remarks(),
        "left_out": result.left_out,
        "answer": result.comparison.sentence(),
        "claim": result.comparison.claim(),
        "guarantee": result.claim.guarantee,
        "method_text": result.method_text,
        "rows_used": sum(fit.rows_used for fit in result.groups.values()),
    }
    if found := result.difference:
        dates = {"dates": date_texts(found.x).tolist()} if result.sample.axes.dates else {}
        record["difference"] = vars(found) | dates
    return record


def _record(result: Fit) -> dict[str, Any]:
    data, claim = result.observations or result.sample, result.claim
    record: dict[str, Any] = {"data": {"x": data.axes.own(data.x), "y": data.y}}
    record |= result.columns()
    if isinstance(result.region, Ball):
        record["radius"] = result.radius
    else:
        record |= {kind: getattr(result, kind) for kind in ("rises", "falls", "peak", "trough")}
        record["lead"] = result.lead and vars(result.lead)
        record["answer"] = result.answers.sentence
    optional = {"c": result.c, "refuted": result.refuted}
    record |= {key: value for key, value in optional.items() if value is not None}
    record |= {"claim": claim.text, "guarantee": claim.guarantee, "correlation": result.correlation}
    record |= {"rows_used": result.rows_used, "rows_dropped": result.rows_dropped}
    if result.pinned:
        record["pinned"] = {"set": result.pinned.setup.method.name} | _record(result.pinned)
    if result.observations:
        sample = result.sample
        record["sigma"] = np.interp(result.x, sample.axes.own(sample.x), sample.sigma)
        record["method_text"] = result.method_text
        record["notes"] = result.setup.source.remarks()
    if result.sample.axes.dates:
        record["dates"] = date_texts(result.x).tolist()
    return record
