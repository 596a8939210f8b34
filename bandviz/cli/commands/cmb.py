"""Study a CMB power spectrum with no cosmological model assumed."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from bandviz.cli.flags import add_json_flag, add_scene_flags, print_json, read_scene
from bandviz.cmb.options import CmbOptions
from bandviz.errors import InputError
from bandviz.library.arguments import warn_of_unused
from bandviz.scene import Scene

if TYPE_CHECKING:
    from bandviz.cmb.spectrum import Spectrum

_KEYS = ("spectrum", "level", "radius", "seed", "replicate", "baryon", "box_width")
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
    add_scene_flags(parser, _KEYS + _PEAK_KEYS)


def run(options: argparse.Namespace) -> None:
    from bandviz.cmb.report import study_record, study_text
    from bandviz.cmb.study import case_study

    scene = read_scene(options)
    chosen, spectrum = scene.build(CmbOptions), _spectrum(options, scene)
    warn_of_unused(scene, chosen.keys() - (set() if spectrum.simulated else {"seed", "replicate"}))
    study = case_study(chosen, spectrum)
    if options.json:
        print_json(study_record(study, chosen))
    else:
        print(study_text(study, chosen))


def _spectrum(options: argparse.Namespace, scene: Scene) -> "Spectrum":
    from bandviz.cmb.download import cached, download
    from bandviz.cmb.simulation import simulated_spectrum
    from bandviz.cmb.spectrum import read_spectrum

    asked = {options.file and "file", options.download, scene.given().get("spectrum")} - {None}
    if len(asked) > 1:
        raise InputError("FILE, --download and --spectrum name different spectra: give one.")
    if options.file:
        # A file's name need not be valid text, but JSON must be.
        return read_spectrum(options.file, options.file.name.encode(errors="replace").decode())
    if options.download:
        return download(options.download)
    if scene.spectrum == "simulated":
        return simulated_spectrum(scene.seed, scene.replicate)
    if scene.spectrum == "file":
        raise InputError("--spectrum file needs a FILE.")
    if spectrum := cached(scene.spectrum):
        return spectrum
    raise InputError(f"{scene.spectrum} is not downloaded yet: use --download {scene.spectrum}.")
