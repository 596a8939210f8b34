"""Play a slider into a GIF, with the count of coverage on each frame."""

import argparse

from bandviz.cli.files import add_file_flags, read_input
from bandviz.cli.flags import add_json_flag, add_scene_flags, experiment_keys
from bandviz.cli.jobs import add_jobs_flag, count
from bandviz.cli.output import add_output_flags, check_outputs, write_outputs
from bandviz.cli.studies import report
from bandviz.studies.animation import Animation


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--over", required=True, metavar="KEY", help="the setting that moves, such as n or alpha"
    )
    parser.add_argument(
        "--values", default="", metavar="LIST", help="its values (default: those of its slider)"
    )
    add_file_flags(parser, "your data, in place of a simulation")
    add_json_flag(parser)
    add_jobs_flag(parser)
    add_output_flags(parser, ("gif", "csv"))
    shown = ["replicate", "pin", "draws", "prior_draws", "less_truth", "show_answers"]
    add_scene_flags(parser, ["reps", "speed", *experiment_keys(), *shown])


def run(options: argparse.Namespace) -> None:
    check_outputs(options)
    scene, data = read_input(options)
    animation = Animation.over(options.over.replace("-", "_"), options.values, scene, data)
    count(animation.warn_of_unused(), options)
    write_outputs(animation, options)
    report(animation.rows(), animation.sentence(), options.json)
