"""Count how often a set covers the truth."""

import argparse
from dataclasses import asdict

from tqdm import tqdm

from bandviz.cli.files import add_file_flags, read_file, report_reading
from bandviz.cli.flags import (
    add_json_flag,
    add_scene_flags,
    experiment_keys,
    print_json,
    read_scene,
    read_settings,
)
from bandviz.analysis.coverage import run_coverage
from bandviz.sets.explanation import Explanation, explain
from bandviz.sets.registry import SETS
from bandviz.analysis.setup import scene_experiment
from bandviz.wording import rate_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--reps", type=int, default=1000, help="replicates (default: 1000)")
    add_json_flag(parser)
    add_file_flags(parser, "simulate from the curve fitted to these data")
    add_scene_flags(parser, [*experiment_keys(), "scatter"])


def run(options: argparse.Namespace) -> None:
    if loaded := read_file(options):
        from bandviz.analysis.sources import CAVEAT, fitted_experiment
        from bandviz.library.calls import on_data

        scene, observations = on_data(loaded, None, None, read_settings(options))
        experiment, explanation = fitted_experiment(scene, observations), Explanation(CAVEAT)
        report_reading(loaded)
    else:
        scene = read_scene(options)
        experiment = scene_experiment(scene)
        sample = experiment.sample()
        explanation = explain(scene, experiment, sample, SETS[scene.set].build(scene, sample))
    set_type = SETS[scene.set]
    with tqdm(total=options.reps, unit=" replicates", leave=False, disable=None) as bar:
        result = run_coverage(scene, options.reps, experiment, bar.update)
    claim = set_type.claim(scene, experiment.sample())
    remark = explanation.after_count(result.interval)
    if options.json:
        print_json(
            asdict(result)
            | {"rate": result.rate, "interval": result.interval}
            | {"claim": claim.text, "guarantee": claim.guarantee, "target": claim.target}
            | {"assumptions": remark}
        )
        return
    low, high = result.interval
    size = "radius" if set_type.shape == "ball" else "half-width"
    covered = "held the fitted curve" if loaded else "covered"
    print(f"{scene.set} {covered} in {result.hits:,} of {result.reps:,} replicates")
    rate = f"{'rate' if loaded else 'coverage'} {rate_text(result.rate)}"
    print(f"{rate} (95% Monte Carlo interval {rate_text(low)} to {rate_text(high)})")
    if result.refuted:
        print(f"{result.refuted:,} samples refuted its assumption, and count as misses")
    if result.built:
        print(f"mean {size} {result.mean_size:.4g}")
    print(f"guarantee: {claim.guarantee}")
    print(claim.text)
    print(remark)
