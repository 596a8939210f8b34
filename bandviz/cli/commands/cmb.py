"""Study a CMB power spectrum with no cosmological model assumed."""

import argparse
from pathlib import Path

from bandviz.cli.flags import add_json_flag, add_scene_flags, print_json, read_scene
from bandviz.cli.output import add_output_flags, check_outputs, write_outputs
from bandviz.cmb.download import download
from bandviz.cmb.result import SpectrumResult, find_spectrum
from bandviz.cmb.wording import study_record
from bandviz.errors import InputError

_KEYS = ("spectrum", "question", "level", "radius", "seed", "replicate", "baryon", "box_width")
_PEAK_KEYS = ("peak_bound", "peak_terms", "peak_curvature")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        nargs="?",
        type=Path,
        metavar="FILE",
        help="columns l, D_l and its error, in µK² (default: a simulated spectrum)",
    )
    parser.add_argument(
        "--download",
        choices=("wmap1", "wmap9"),
        help="fetch WMAP's first-year or nine-year spectrum from NASA, once, and study it",
    )
    add_json_flag(parser)
    add_output_flags(parser)
    add_scene_flags(parser, _KEYS + _PEAK_KEYS)


def run(options: argparse.Namespace) -> None:
    check_outputs(options)
    scene = read_scene(options)
    asked = {options.file and "file", options.download, scene.given().get("spectrum")} - {None}
    if len(asked) > 1:
        raise InputError("FILE, --download and --spectrum name different spectra: give one.")
    scene = scene.replace(spectrum=next(iter(asked), scene.spectrum))
    spectrum = (
        download(options.download) if options.download else find_spectrum(scene, options.file)
    )
    result = SpectrumResult.of(scene, spectrum).warn_of_unused()
    write_outputs(result, options)
    if options.json:
        print_json(study_record(result.study, result.options))
    else:
        print(result.summary())
