"""The band that is honest over all curves with |f(x) − f(y)| ≤ L|x − y|."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from bandviz.arrays import Array
from bandviz.model.experiment import Batch, Experiment
from bandviz.model.sample import Sample
from bandviz.scene import Scene
from bandviz.sets.bands.lipschitz.envelope import Envelope
from bandviz.sets.bands.precision import least_sigma, relative_precision
from bandviz.sets.bands.lipschitz.slopes import lipschitz_lower_bound, true_lipschitz
from bandviz.sets.bands.lipschitz.kernel import Cells, Smoother, optimal_smoother
from bandviz.sets.bands.wording import honest_claim, verdict
from bandviz.sets.base import Assumptions, Claim, Outcomes, SetType
from bandviz.model.freedom import Doubt
from bandviz.sets.results import Band


@dataclass(frozen=True, eq=False)
class KnotFit:
    """The estimate ± `width` at the knots, and the envelope that those intervals leave."""

    q: float
    centre: Array
    width: Array
    envelope: Envelope

    @classmethod
    def of(
        cls, smoother: Smoother, lipschitz: float, y: Array, sigma: float | Array, doubt: Doubt
    ) -> "KnotFit":
        offset = y[..., :1]
        centre = smoother.estimate(y - offset) + offset
        q = float(doubt.critical_value(smoother.q))
        width = smoother.width(lipschitz, sigma * (q / smoother.q))
        envelope = Envelope.through(smoother.cells.knots, lipschitz, centre - width, centre + width)
        return cls(q, centre, width, envelope)

    @property
    def typical_width(self) -> float:
        """The catalog's w: the median over the knots, the interior's on a regular design."""
        return float(np.median(self.width))


class LipschitzBands:
    """One sample's bands for any L. What does not depend on L is worked out once."""

    def __init__(self, sample: Sample, level: float) -> None:
        self.sample, self.level = sample, level
        self.sigma = least_sigma(sample)
        if sample.regular:
            self.cells = _regular_cells(sample.n)
        else:
            domain = sample.grid[0], sample.grid[-1]
            self.cells = Cells(sample.x, relative_precision(sample), domain)

    @property
    def faintest_slope(self) -> float:
        """The slope that adds up, over the whole span, to one standard error of the mean."""
        return float(self.sigma / np.sqrt(self.cells.precision.sum()) / self.cells.span)

    def smoother(self, lipschitz: float) -> Smoother:
        slope = lipschitz / self.sigma
        if not self.sample.regular:
            return optimal_smoother(self.cells, slope, self.level)
        if slope > 0 and not self.sample.sigma_known:
            # Replicates then share a few sets of weights; the width grows by under 0.1%.
            slope = 2 ** (round(4 * np.log2(slope)) / 4)
        return _regular_smoother(self.sample.n, slope, self.level)

    def fit(self, lipschitz: float) -> KnotFit:
        smoother, doubt = self.smoother(lipschitz), Doubt.of(self.sample)
        return KnotFit.of(smoother, lipschitz, self.sample.y, self.sigma, doubt)

    def band(self, fit: KnotFit, lower_bound: float) -> Band:
        grid, envelope = self.sample.grid, fit.envelope
        centre = np.interp(grid, envelope.knots, fit.centre)
        refuted = None
        if envelope.empty:
            width = np.interp(grid, envelope.knots, fit.width)
            lower, upper = centre - width, centre + width
            refuted = f"No curve with slope at most {envelope.lipschitz:.3g} fits these data."
        else:
            lower, upper = envelope.at(grid)
            centre = np.clip(centre, lower, upper)
        rejects = ", which rejects this L" if envelope.lipschitz < lower_bound else ""
        facts = {
            "Half-width w": f"{fit.typical_width:.3g}",
            "Lower confidence bound on L": f"{lower_bound:.3g}{rejects}",
        }
        return Band(grid, centre, lower, upper, refuted=refuted, critical_value=fit.q, facts=facts)


@lru_cache(maxsize=4)
def _regular_cells(n: int) -> Cells:
    return Cells(Lipschitz().design(n), np.ones(n), (0.0, 1.0))


@lru_cache(maxsize=32)
def _regular_smoother(n: int, slope: float, level: float) -> Smoother:
    return optimal_smoother(_regular_cells(n), slope, level)


class Lipschitz(SetType):
    name = "lipschitz"
    label = "Lipschitz band"
    family = "Bands under an assumption"
    settings = ("lipschitz", "level")
    needs_regular = None

    def claim(self, scene: Scene, sample: Sample) -> Claim:
        condition = f"If f is nowhere steeper than L = {scene.lipschitz:.3g}"
        return honest_claim(scene, sample, condition, "the whole curve, between the data too,")

    def assumptions(self, scene: Scene, experiment: Experiment) -> Assumptions:
        own = true_lipschitz(experiment)
        if np.isinf(own):
            return verdict(False, "is not Lipschitz")
        return verdict(own <= scene.lipschitz * (1 + 1e-6), f"has L = {own:.3g}")

    def build(self, scene: Scene, sample: Sample) -> Band:
        bands = LipschitzBands(sample, scene.level)
        return bands.band(bands.fit(scene.lipschitz), lipschitz_lower_bound(sample, scene.level))

    def judge(self, scene: Scene, batch: Batch) -> Outcomes:
        hits, sizes = np.empty(len(batch), dtype=bool), np.empty(len(batch))
        sigma, doubt = batch.sigma.min(axis=1, keepdims=True), Doubt.of(batch.experiment)
        for smoother, rows in _rows_by_smoother(scene, batch).items():
            fit = KnotFit.of(smoother, scene.lipschitz, batch.y[rows], sigma[rows], doubt)
            lower, upper = fit.envelope.at(batch.experiment.grid)
            truth, refuted = batch.truth_on_grid[rows], fit.envelope.empty
            hits[rows] = ((lower <= truth) & (truth <= upper)).all(axis=1) & ~refuted
            sizes[rows] = np.where(refuted, 0, (upper - lower).mean(axis=1) / 2)
        return Outcomes(hits, sizes)


def _rows_by_smoother(scene: Scene, batch: Batch) -> dict[Smoother, list[int]]:
    """The replicates that share their weights: all of them, unless the noise is estimated."""

    def smoother(row: int) -> Smoother:
        return LipschitzBands(batch.sample(row), scene.level).smoother(scene.lipschitz)

    if batch.sigma_known:
        return {smoother(0): list(range(len(batch)))}
    groups: dict[Smoother, list[int]] = {}
    for row in range(len(batch)):
        groups.setdefault(smoother(row), []).append(row)
    return groups
