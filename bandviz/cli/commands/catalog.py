"""List how a band, or a peak's location, changes with the assumption."""

import argparse

from bandviz.analysis.catalogs.pairs import PairCatalog
from bandviz.analysis.catalogs.registry import CATALOGS
from bandviz.analysis.catalogs.study import CatalogStudy
from bandviz.analysis.sources import OwnData, Simulation
from bandviz.cli.files import add_file_flags, read_input
from bandviz.cli.flags import add_json_flag, add_scene_flags
from bandviz.cli.jobs import add_jobs_flag, count
from bandviz.cli.output import check_output
from bandviz.cli.studies import add_output_flag, report
from bandviz.library.arguments import warn_of_unused
from bandviz.library.catalog import CatalogResult, PairCatalogResult
from bandviz.library.result import FORMATS
from bandviz.library.studies import rows_csv
from bandviz.saving import save_file
from bandviz.sets.registry import SETS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_file_flags(parser, "your data, in place of a simulation")
    add_json_flag(parser)
    add_jobs_flag(parser)
    add_output_flag(parser)
    keys = [
        key
        for kind in CATALOGS.values()
        for key in (*kind.possible_keys(), *SETS[kind.set_name].possible_keys())
        if key not in (kind.swept, "surface")
    ]
    sources = [*Simulation.possible_keys(), *OwnData.possible_keys()]
    add_scene_flags(parser, ["catalog", *keys, "reps", *sources])


def run(options: argparse.Namespace) -> None:
    path = options.output
    if path:
        check_output(path, FORMATS, options.file)
    scene, data = read_input(options)
    catalog = scene.plan_catalog(data)
    if isinstance(catalog, PairCatalog):
        warn_of_unused(scene, catalog.keys() - {"assume_correlation"} | {"catalog"})
        if path:
            PairCatalogResult(scene, catalog.setup, catalog).save(path)
        report(catalog, options.json)
        return
    # A user's data have no truth to count against.
    study = CatalogStudy(catalog=catalog, reps=0 if data else scene.reps)
    warn_of_unused(scene, catalog.keys() | ({"catalog"} if data else {"catalog", "reps"}))
    count(study, options)
    if path and path.suffix.lower() == ".csv":
        save_file(path, [rows_csv(study.rows()).encode()])
    elif path:
        CatalogResult(scene, catalog.setup, catalog).save(path)
    report(study, options.json)
