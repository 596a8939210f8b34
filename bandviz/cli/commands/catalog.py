"""List how a band, or a peak's location, changes with the assumption."""

import argparse

from bandviz.analysis.catalogs.pairs import PairCatalog
from bandviz.analysis.catalogs.registry import CATALOGS
from bandviz.analysis.catalogs.study import CatalogStudy
from bandviz.analysis.sources import OwnData, Simulation
from bandviz.cli.files import add_file_flags, read_input
from bandviz.cli.flags import add_json_flag, add_scene_flags
from bandviz.cli.jobs import add_jobs_flag, count
from bandviz.cli.output import add_output_flags, check_outputs, write_outputs
from bandviz.cli.studies import report
from bandviz.library.arguments import warn_of_unused
from bandviz.library.catalog import CatalogResult, PairCatalogResult
from bandviz.library.catalog_views import CatalogCount
from bandviz.sets.registry import SETS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_file_flags(parser, "your data, in place of a simulation")
    add_json_flag(parser)
    add_jobs_flag(parser)
    add_output_flags(parser, CatalogResult.formats)
    keys = [
        key
        for kind in CATALOGS.values()
        for key in (*kind.possible_keys(), *SETS[kind.set_name].possible_keys())
        if key not in (kind.swept, "surface")
    ]
    sources = [*Simulation.possible_keys(), *OwnData.possible_keys()]
    add_scene_flags(parser, ["catalog", *keys, "reps", "frame", "speed", *sources])


def run(options: argparse.Namespace) -> None:
    check_outputs(options)
    scene, data = read_input(options)
    catalog = scene.plan_catalog(data)
    drawn = {"frame", "speed"} if options.output else set()
    if isinstance(catalog, PairCatalog):
        warn_of_unused(scene, catalog.keys() - {"assume_correlation"} | {"catalog"})
        write_outputs(PairCatalogResult(scene, catalog.setup, catalog), options)
        report(catalog, options.json)
        return
    # A user's data have no truth to count against.
    study = CatalogStudy(catalog=catalog, reps=0 if data else scene.reps)
    warn_of_unused(scene, catalog.keys() | drawn | ({"catalog"} if data else {"catalog", "reps"}))
    count(study, options)
    result = CatalogResult(scene, catalog.setup, catalog)
    write_outputs(result, options, table=CatalogCount(scene, catalog.setup, result, study))
    report(study, options.json)
