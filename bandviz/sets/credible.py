"""Bands of a multiple of the posterior standard deviation: `pointwise` and `posterior`."""

from abc import abstractmethod
from functools import lru_cache, partial

import numpy as np
from scipy import special

from bandviz.arrays import Array
from bandviz.bayes.free_level import FreeLevelPosterior
from bandviz.bayes.posterior import BrownianPosterior
from bandviz.bayes.simultaneous import simultaneous_quantile
from bandviz.bayes.spline import SplinePosterior
from bandviz.sampling.experiment import Batch, Experiment
from bandviz.sampling.sample import Sample
from bandviz.sampling.truths import PriorTruth
from bandviz.scene import Scene
from bandviz.sets.base import Assumptions, Claim, Guarantee, Outcomes, percent
from bandviz.sets.brownian import BrownianSet
from bandviz.sets.doubt import studentised
from bandviz.sets.results import Band

MarkovPosterior = BrownianPosterior | FreeLevelPosterior


@lru_cache(maxsize=2)
def fit_sample(sample: Sample, prior: str, c: float | str) -> MarkovPosterior | SplinePosterior:
    """The posterior of one sample. It is kept, since the level moves without changing it."""
    if prior == "spline":
        span = sample.grid[0], sample.grid[-1]
        return SplinePosterior.fit(sample.x, sample.y, sample.sigma, c, span)
    return _fit_brownian(sample.x, sample.y, sample.sigma, c, sample.regular)


def _fit_brownian(
    x: Array, y: Array, sigma: float | Array, c: float | str, regular: bool
) -> MarkovPosterior:
    # Sniekers' prior pins f(0) = 0, which is not true of real data.
    return BrownianPosterior.fit(y, sigma, c) if regular else FreeLevelPosterior.fit(x, y, sigma, c)


class CredibleBand(BrownianSet):
    settings = ("c", "level", "prior", "draws")
    needs_regular = None

    @abstractmethod
    def critical_value(self, posterior: MarkovPosterior | SplinePosterior, level: float) -> Array:
        """The multiple of the standard deviation, (R,)."""

    def assumptions(self, scene: Scene, experiment: Experiment) -> Assumptions:
        if not isinstance(experiment.truth, PriorTruth):
            return Assumptions(
                False, "This truth is fixed, not drawn from the prior, so no coverage is promised."
            )
        if scene.prior == "spline":
            return Assumptions(
                False, "This truth is Brownian motion, far rougher than the spline prior expects."
            )
        if isinstance(scene.c, str) or experiment.estimate_noise:
            return Assumptions(
                None,
                "The truth is drawn from the prior, but with an estimate plugged in, "
                "posterior mass and coverage agree only roughly.",
            )
        return Assumptions(
            True, "The truth is drawn from the prior, so posterior mass equals coverage."
        )

    def build(self, scene: Scene, sample: Sample) -> Band:
        posterior, grid = fit_sample(sample, scene.prior, scene.c), sample.grid
        q = studentised(self.critical_value(posterior, scene.level), sample.noise_freedom).item()
        centre, width = posterior.mean_at(grid).ravel(), q * posterior.sd_at(grid).ravel()
        claimed = np.zeros(len(grid), dtype=bool)
        claimed[np.searchsorted(grid, sample.x)] = True
        return Band(
            grid,
            centre,
            centre - width,
            centre + width,
            claimed,
            c=np.asarray(posterior.c).item(),
            critical_value=q,
            draw=partial(posterior.draws_at, grid),
        )

    def judge(self, scene: Scene, batch: Batch) -> Outcomes:
        if scene.prior == "spline":
            return super().judge(scene, batch)
        posterior = _fit_brownian(batch.x, batch.y, batch.sigma, scene.c, batch.experiment.regular)
        q = self.critical_value(posterior, scene.level)
        width = studentised(q, batch.experiment.noise_freedom)[:, None] * posterior.sd
        hits = (np.abs(posterior.mean - batch.truth) <= width).all(axis=1)
        return Outcomes(np.asarray(hits), width.mean(axis=1))


class Pointwise(CredibleBand):
    name = "pointwise"
    label = "Pointwise intervals"

    def critical_value(self, posterior: MarkovPosterior | SplinePosterior, level: float) -> Array:
        return np.full(np.size(posterior.c), special.ndtri((1 + level) / 2))

    def claim(self, scene: Scene, sample: Sample) -> Claim:
        text = (
            f"Each interval holds {percent(scene.level)} of the posterior at its own x; read as a "
            "band over all design points, as the counter reads them, they promise nothing."
        )
        return Claim(text, Guarantee.POSTERIOR_MASS, None)


class Posterior(CredibleBand):
    name = "posterior"
    label = "Posterior band"

    def critical_value(self, posterior: MarkovPosterior | SplinePosterior, level: float) -> Array:
        if isinstance(posterior, BrownianPosterior):
            return simultaneous_quantile(posterior.chain.neighbour_correlation, level)
        return np.atleast_1d(posterior.simultaneous_quantile(level))

    def claim(self, scene: Scene, sample: Sample) -> Claim:
        where = "at every x" if scene.prior == "spline" else "at all design points"
        text = (
            f"The band holds {percent(scene.level)} of the posterior for the whole curve, "
            f"{where} at once."
        )
        if not sample.regular:
            text += " A narrow feature can still escape it."
        return Claim(text, Guarantee.POSTERIOR_MASS, scene.level)
