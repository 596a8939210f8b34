"""Build one set."""

import argparse

from bandviz.cli.flags import (
    add_json_flag,
    add_scene_flags,
    experiment_keys,
    print_json,
    read_scene,
)
from bandviz.sets.registry import SETS
from bandviz.sets.results import Band
from bandviz.sets.simulation import scene_experiment


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_json_flag(parser)
    add_scene_flags(parser, [*experiment_keys(), "replicate"])


def run(options: argparse.Namespace) -> None:
    scene = read_scene(options)
    sample = scene_experiment(scene).sample(scene.replicate)
    result = SETS[scene.set].build(scene, sample)
    if not options.json:
        print(f"{scene.set} on {sample.n:,} points: size {result.size:.4g}")
        print(SETS[scene.set].claim(scene, sample).text)
        return
    record = {"data": {"x": sample.x, "y": sample.y}, "x": result.x, "centre": result.centre}
    if isinstance(result, Band):
        edges = {"lower": result.lower, "upper": result.upper}
        extent = edges if result.c is None else edges | {"c": result.c}
        print_json(record | extent | {"rows_used": sample.n, "rows_dropped": 0})
    else:
        print_json(record | {"radius": result.radius, "rows_used": sample.n, "rows_dropped": 0})
