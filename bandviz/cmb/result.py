"""The case study of the cosmic microwave background, as a result."""

import os
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from bandviz.cmb import wording
from bandviz.cmb.download import cached
from bandviz.cmb.figures import cmb_figure
from bandviz.cmb.options import CmbOptions
from bandviz.cmb.spectrum import Spectrum, read_spectrum, simulated_spectrum
from bandviz.cmb.study import CaseStudy, case_study, chosen_peaks
from bandviz.errors import InputError
from bandviz.model.sample import Sample
from bandviz.plotting.look import Figure, Look
from bandviz.probes.tools import Models
from bandviz.results.origin import Origin
from bandviz.results.result import Result
from bandviz.results.tables import Columns, Row, rows_columns
from bandviz.scene import SETTINGS, Scene
from bandviz.scene.setup import Setup
from bandviz.settings.kinds import Choice

# The question that each of these settings belongs to.
QUESTION_OF = {
    "baryon": "baryon",
    "peak_bound": "peaks",
    "peak_terms": "peaks",
    "peak_curvature": "peaks",
    "peak_heights": "peaks",
    "box_width": "boxcar",
}


@dataclass(frozen=True, eq=False, repr=False)
class SpectrumResult(Result):
    """The table answers the setting `question`; the table of `fitted` holds the spectrum."""

    study: CaseStudy
    answering: bool = True

    @classmethod
    def of(cls, scene: Scene, spectrum: Spectrum) -> "SpectrumResult":
        study = case_study(scene.build(CmbOptions), spectrum)
        return cls(scene, Setup(method=study.method), study)

    @cached_property
    def sample(self) -> Sample:
        return self.study.sample

    @cached_property
    def options(self) -> CmbOptions:
        return self.scene.build(CmbOptions)

    @property
    def fitted(self) -> "SpectrumResult":
        return replace(self, answering=False)

    def acting(self) -> set[str]:
        """The settings that decide the answer to any of the questions."""
        simulated = self.study.spectrum.simulated
        return self.options.keys() - (set() if simulated else {"seed", "replicate"})

    def origin(self) -> Origin:
        question, spectrum = self.options.question, self.study.spectrum
        asking = SETTINGS["question"]
        assert isinstance(asking, Choice)
        others = {key for key, owner in QUESTION_OF.items() if owner != question}
        return Origin(
            self.scene,
            self.setup,
            f"{asking.labels()[question]} · CMB spectrum: {spectrum.label}",
            f"cmb {question if self.answering else 'spectrum'} {self.scene.spectrum}",
            self.acting() - others,
            "bandviz.study_spectrum({data}{settings})" + ("" if self.answering else ".fitted"),
            stated={"question"},
            page="cmb",
            remarks=[f"data: {spectrum.credit}"] if spectrum.credit else [],
        )

    def columns(self) -> Columns:
        study, ball = self.study, self.study.ball
        if not self.answering:
            spectrum, radius = study.spectrum, np.full(len(ball.x), ball.radius)
            measured = {"l": spectrum.ell, "D_l": spectrum.power, "error": spectrum.errors}
            return measured | {"centre": ball.centre, "radius": radius}
        match self.options.question:
            case "baryon":
                # The interval's ends and the slider's model get rows of their own.
                chosen = [self.options.baryon, *(study.baryon_interval or ())]
                grid = np.union1d(study.baryon_profile[0], chosen)
                low, high = study.baryon_interval or (np.nan, np.nan)
                return {
                    "baryon": grid,
                    "distance": np.array([study.model_distance(baryon) for baryon in grid]),
                    "radius": np.full(len(grid), ball.radius),
                    "status": np.where((low <= grid) & (grid <= high), "inside", "outside"),
                }
            case "peaks":
                return rows_columns(self._peak_rows())
            case "boxcar":
                boxcar = study.boxcar(self.options.box_width)
                return {"l": boxcar.x, "relative_height": boxcar.height}
        return Models().columns(study.checks)

    def summary(self) -> str:
        return wording.study_text(self.study, self.options)

    def finding(self) -> tuple[str, str]:
        """The answer to its question, and the verdict on the chosen model if there is one."""
        study, options = self.study, self.options
        match options.question:
            case "baryon":
                return wording.baryon_answer(study), wording.baryon_verdict(study, options.baryon)
            case "peaks":
                return wording.peaks_answer(options.peak_bound, chosen_peaks(options, study)), ""
            case "boxcar":
                return wording.boxcar_answer(study.boxcar(options.box_width), options.box_width), ""
        return wording.models_answer(study), ""

    def _draw(self, look: Look) -> Figure:
        return cmb_figure(self.study, self.options, look)

    def _peak_rows(self) -> list[Row]:
        bound, chosen = self.options.peak_bound, chosen_peaks(self.options, self.study)
        if not chosen.peaks:
            raise InputError("This spectrum has too few multipoles around either peak.")
        entries = {entry.value: entry for entry in [*self.study.catalog(bound), chosen]}
        ends, rows = ("l_from", "l_to", "low", "high", "ratio_low", "ratio_high"), []
        for value, entry in sorted(entries.items()):
            for name, peak in entry.peaks.items():
                ratio = entry.ratio if name == "second" else (np.nan, np.nan)
                found = [np.nan] * 6 if peak.refuted else [*peak.location, *peak.height, *ratio]
                row = {bound: value, "peak": name, **dict(zip(ends, found, strict=True))}
                rows.append(row | {"status": peak.status})
        return rows


def find_spectrum(scene: Scene, file: str | os.PathLike[str] | bytes | None) -> Spectrum:
    """The spectrum from a file, a simulation or the cache. Nothing is downloaded."""
    if isinstance(file, bytes):
        return read_spectrum(file, "Your spectrum")
    if file is not None:
        # A file's name need not be valid text, but JSON must be.
        return read_spectrum(Path(file), Path(file).name.encode(errors="replace").decode())
    if scene.spectrum == "simulated":
        return simulated_spectrum(scene.seed, scene.replicate)
    if scene.spectrum == "file":
        raise InputError("--spectrum file needs a FILE.")
    if spectrum := cached(scene.spectrum):
        return spectrum
    raise InputError(
        f"{scene.spectrum} is not downloaded yet: use bandviz cmb --download {scene.spectrum}."
    )
