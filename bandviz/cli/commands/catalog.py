"""List how a band, or a peak's location, changes with the assumption."""

import argparse

from bandviz.catalogs.registry import CATALOGS, build_catalog, with_catalog_set
from bandviz.catalogs.study import CatalogStudy
from bandviz.cli.files import add_file_flags, read_file, report_reading, spare_the_data
from bandviz.cli.flags import add_json_flag, add_scene_flags, read_scene
from bandviz.cli.studies import add_csv_flag, run_study
from bandviz.sets.simulation import scene_experiment

_SAMPLE = ("truth", "alpha", "beta", "n", "sigma", "noise", "scatter", "seed", "replicate")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_file_flags(parser, "your data, in place of a simulation")
    add_json_flag(parser)
    add_csv_flag(parser)
    own = dict.fromkeys(key for kind in CATALOGS.values() for key in kind.settings)
    add_scene_flags(parser, ["catalog", *own, "claim_value", "level", "reps", *_SAMPLE])


def run(options: argparse.Namespace) -> None:
    from bandviz.library.calls import on_data

    scene, loaded = with_catalog_set(read_scene(options)), read_file(options)
    if loaded is None:
        run_study(CatalogStudy(build_catalog(scene), scene_experiment(scene)), options)
        return
    if options.output:
        spare_the_data(options, options.output)
    scene, observations = on_data(loaded, None, None, scene.given())
    run_study(CatalogStudy(build_catalog(scene, observations.sample(scene))), options)
    report_reading(loaded)
