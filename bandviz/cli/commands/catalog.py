"""List how a band, or a peak's location, changes with the assumption."""

import argparse

from bandviz.catalogs import CATALOGS
from bandviz.catalogs.count import CatalogCount
from bandviz.catalogs.result import CatalogResult, PairCatalogResult
from bandviz.cli.files import add_file_flags, read_input
from bandviz.cli.flags import add_json_flag, add_scene_flags
from bandviz.cli.jobs import add_jobs_flag, count
from bandviz.cli.output import add_output_flags, check_outputs, write_outputs
from bandviz.cli.studies import report
from bandviz.scene.sources import OwnData, Simulation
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
    result = CatalogResult.of(scene, data)
    drawn = ["frame", "speed"] if options.output else []
    if isinstance(result, PairCatalogResult):
        write_outputs(result.warn_of_unused(*drawn), options)
        report(result.catalog.rows(), result.summary(), options.json)
        return
    # A user's data have no truth to count against.
    counted = CatalogCount(result, 0 if data else scene.reps).warn_of_unused(*drawn)
    count(counted, options)
    write_outputs(result, options, table=counted)
    report(counted.rows(), counted.sentence(), options.json)
