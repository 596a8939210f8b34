"""A spectrum's confidence ball, and the questions that the case study asks of it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache

import numpy as np
import scipy

from bandviz.arrays import Array
from bandviz.cmb.options import BARYON_SPAN, CONCORDANCE_BARYON, CmbOptions
from bandviz.cmb.spectrum import LAST_MULTIPOLE, Spectrum, model_family
from bandviz.model.designs import Observed
from bandviz.model.sample import Sample
from bandviz.probes.linear import Boxcar, Span, boxcar_sweep
from bandviz.probes.models import ModelCheck
from bandviz.probes.peaks import Peak, height_ratio, most_terms, probe_peaks
from bandviz.probes.peaks_count import check_peak_count
from bandviz.sets.balls.cosine_ball import PivotBall
from bandviz.sets.results import Ball

WINDOWS = {"first": (100.0, 350.0), "second": (400.0, 650.0)}
CATALOG_VALUES: dict[str, tuple[float, ...]] = {
    "terms": (4, 6, 8, 12, 20, 30, 45, 64),
    "curvature": (0.2, 0.4, 0.8, 2, 6, 20),
}


@dataclass(frozen=True)
class PeakEntry:
    """One entry of a catalog: the peaks, by name, under one value of the assumption."""

    value: float
    peaks: dict[str, Peak]

    @property
    def ratio(self) -> Span:
        """The second peak's height over the first's; NaN unless both are known."""
        if len(self.peaks) < 2:
            return np.nan, np.nan
        return height_ratio(self.peaks["second"], self.peaks["first"])


@dataclass(frozen=True, eq=False)
class CaseStudy:
    spectrum: Spectrum
    level: float = 0.95
    radius: str = "corrected"

    @property
    def method(self) -> PivotBall:
        """The published radius suffices with every multipole; a binned spectrum needs the guard."""
        binned = bool(np.median(np.diff(self.spectrum.ell)) > 1)
        return PivotBall(level=self.level, radius=self.radius, guarded=binned)

    @cached_property
    def sample(self) -> Sample:
        spectrum = self.spectrum
        return Sample(spectrum.ell, spectrum.power, spectrum.errors, spectrum.ell, Observed())

    @cached_property
    def ball(self) -> Ball:
        return self.method.build(self.sample)

    @cached_property
    def overlap(self) -> Array:
        """The leading multipoles that the table of models covers."""
        return self.spectrum.ell[self.spectrum.ell <= LAST_MULTIPOLE]

    @cached_property
    def _family(self) -> "scipy.interpolate.CubicSpline":
        return model_family(self.overlap)

    def model(self, baryon: float = CONCORDANCE_BARYON) -> Array:
        """The model spectrum on `overlap`."""
        return np.asarray(self._family(baryon))

    def model_distance(self, baryon: float = CONCORDANCE_BARYON) -> float:
        """From the centre to the nearest curve that equals the model on `overlap`."""
        rest = self.ball.centre[len(self.overlap) :]
        return self.ball.distance(np.concatenate([self.model(baryon), rest]))

    @cached_property
    def baryon_profile(self) -> tuple[Array, Array]:
        """Values of Ω_b h², the nearest model's among them, and each model's distance."""
        grid = np.linspace(*BARYON_SPAN, 73)
        nearest = int(np.argmin([self.model_distance(baryon) for baryon in grid]))
        around = grid[max(nearest - 1, 0)], grid[min(nearest + 1, len(grid) - 1)]
        best = scipy.optimize.minimize_scalar(
            self.model_distance, bounds=around, options={"xatol": 1e-8}
        )
        grid = np.union1d(grid, [best.x])
        return grid, np.array([self.model_distance(baryon) for baryon in grid])

    @cached_property
    def baryon_interval(self) -> Span | None:
        """The least and greatest Ω_b h² in the table whose model lies in the ball, if any does."""
        grid, distances = self.baryon_profile
        inside = np.flatnonzero(distances <= self.ball.radius)
        if not len(inside):
            return None

        def crossing(last_inside: int, outside: int) -> float:
            if not 0 <= outside < len(grid):
                return float(grid[last_inside])
            ends = grid[last_inside], grid[outside]
            return float(
                scipy.optimize.brentq(lambda b: self.model_distance(b) - self.ball.radius, *ends)
            )

        return crossing(inside[0], inside[0] - 1), crossing(inside[-1], inside[-1] + 1)

    @cached_property
    def windows(self) -> dict[str, Span]:
        """The peaks' windows in which the spectrum has enough multipoles to probe."""
        ell = self.spectrum.ell
        return {n: (a, b) for n, (a, b) in WINDOWS.items() if np.sum((ell >= a) & (ell <= b)) >= 3}

    @cached_property
    def peaks(self) -> Callable[[str, float], PeakEntry]:
        """The peaks when a bound, "terms" or "curvature", has a value; each is found once."""
        return lru_cache(maxsize=64)(self._probe_peaks)

    def _probe_peaks(self, bound: str, value: float) -> PeakEntry:
        windows = list(self.windows.values())
        if bound == "terms":
            found = probe_peaks(self.ball, windows, terms=int(value))
        else:
            found = probe_peaks(self.ball, windows, curvature=value)
        # The curves are not shown, and would be most of the cache.
        slim = [replace(peak, curves={}) for peak in found]
        return PeakEntry(value, dict(zip(self.windows, slim, strict=True)))

    def catalog(self, bound: str) -> list[PeakEntry]:
        values = CATALOG_VALUES[bound]
        if bound == "terms":
            values = tuple(sorted({min(j, most_terms(len(self.ball.x))) for j in values}))
        return [self.peaks(bound, value) for value in values]

    def boxcar(self, width: float) -> Boxcar:
        """The tallest box that fits on the centre, as a share of the concordance model.

        It has no positions if the box is wider than the spectrum.
        """
        span = float(np.ptp(self.ball.x))
        sweep = boxcar_sweep(self.ball, min(width, span))
        kept = (sweep.x <= self.overlap[-1]) & np.isfinite(sweep.height) & (width <= span)
        ell = sweep.x[kept]
        share = sweep.height[kept] / np.interp(ell, self.overlap, self.model())
        return Boxcar(ell, share, sweep.first[kept], sweep.stop[kept])

    @cached_property
    def checks(self) -> dict[str, ModelCheck]:
        """The concordance model's `nearest` is on `overlap`, and the others' on every multipole."""
        model = ModelCheck(
            "concordance spectrum", self.model(), self.model_distance(), self.ball.radius
        )
        return {
            "concordance": model,
            "one peak only": check_peak_count(self.ball, 1),
            "no peaks": check_peak_count(self.ball, 0),
        }


@cache
def model_curvatures() -> Span:
    """The range, over the table's models, of the greatest curvature within the peaks' windows."""
    baryons = np.linspace(*BARYON_SPAN, 19)
    spectra = [model_family(np.arange(low, high + 1))(baryons) for low, high in WINDOWS.values()]
    sharpest = np.abs(np.hstack([np.diff(power, 2) for power in spectra])).max(axis=1)
    return float(sharpest.min()), float(sharpest.max())


def case_study(options: CmbOptions, spectrum: Spectrum) -> CaseStudy:
    """The study at the chosen level, shared between requests so that a slider repeats no work."""
    return _study(spectrum, options.level, options.radius)


def chosen_peaks(options: CmbOptions, study: CaseStudy) -> PeakEntry:
    """The peaks under the chosen assumption. With J = n nothing is assumed, so J stops there."""
    if options.peak_bound == "curvature":
        return study.peaks("curvature", options.peak_curvature)
    return study.peaks("terms", min(options.peak_terms, len(study.ball.x)))


_study = lru_cache(maxsize=8)(CaseStudy)
