"""List how a band, or a peak's location, changes with the assumption."""

import argparse

from bandviz.analysis.catalogs.registry import CATALOGS, build_catalog, with_catalog_set
from bandviz.analysis.catalogs.study import CatalogStudy
from bandviz.cli.files import add_file_flags, read_file, report_reading
from bandviz.cli.flags import add_json_flag, add_scene_flags, read_scene, read_settings
from bandviz.cli.output import check_output
from bandviz.cli.studies import add_csv_flag, run_study
from bandviz.analysis.setup import scene_experiment

_SAMPLE = ("truth", "alpha", "beta", "n", "sigma", "noise", "scatter", "seed", "replicate")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_file_flags(parser, "your data, in place of a simulation")
    add_json_flag(parser)
    add_csv_flag(parser)
    own = dict.fromkeys(key for kind in CATALOGS.values() for key in kind.settings)
    add_scene_flags(parser, ["catalog", *own, "claim_value", "level", "reps", *_SAMPLE])


def run(options: argparse.Namespace) -> None:
    from bandviz.library.catalog import catalog

    if options.output:
        check_output(options.output, ["csv"], options.file)
    if loaded := read_file(options):
        run_study(CatalogStudy(catalog(loaded, **read_settings(options)).catalog), options)
        report_reading(loaded)
    else:
        scene = with_catalog_set(read_scene(options))
        run_study(CatalogStudy(build_catalog(scene), scene_experiment(scene)), options)
