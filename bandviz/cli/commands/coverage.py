"""Count how often a set covers the truth."""

import argparse
from dataclasses import asdict

from tqdm import tqdm

from bandviz.cli.flags import add_json_flag, add_scene_flags, print_json, read_scene
from bandviz.coverage import run_coverage
from bandviz.sets.registry import SETS
from bandviz.sets.simulation import scene_experiment


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--reps", type=int, default=1000, help="replicates (default: 1000)")
    add_json_flag(parser)
    add_scene_flags(parser)


def run(options: argparse.Namespace) -> None:
    scene = read_scene(options)
    set_type, experiment = SETS[scene.set], scene_experiment(scene)
    with tqdm(total=options.reps, unit=" replicates", leave=False, disable=None) as bar:
        result = run_coverage(scene, options.reps, experiment, bar.update)
    claim = set_type.claim(scene, experiment.sample())
    if options.json:
        print_json(
            asdict(result)
            | {"rate": result.rate, "interval": result.interval}
            | {"claim": claim.text, "guarantee": claim.guarantee, "target": claim.target}
        )
        return
    low, high = result.interval
    size = "radius" if set_type.shape == "ball" else "half-width"
    print(f"{scene.set} covered in {result.hits:,} of {result.reps:,} replicates")
    print(f"coverage {result.rate:.1%} (95% Monte Carlo interval {low:.1%} to {high:.1%})")
    print(f"mean {size} {result.mean_size:.4g}; guarantee: {claim.guarantee}")
    print(claim.text)
    print(set_type.assumptions(scene, experiment).text)
