"""Bands of a multiple of the posterior standard deviation: `pointwise` and `posterior`."""

from abc import abstractmethod
from functools import lru_cache, partial
from typing import ClassVar

import numpy as np
from scipy import special

from bandviz.arrays import Array
from bandviz.priors.free_level import FreeLevelPosterior
from bandviz.priors.pinned import BrownianPosterior
from bandviz.priors.simultaneous import simultaneous_quantile
from bandviz.priors.spline import SplinePosterior
from bandviz.model.experiment import Batch, Experiment
from bandviz.model.sample import Sample
from bandviz.model.truths import PriorTruth
from bandviz.scene import Scene
from bandviz.sets.base import Assumptions, Claim, Guarantee, Outcomes
from bandviz.sets.brownian import BrownianSet
from bandviz.model.freedom import studentised
from bandviz.sets.results import Band
from bandviz.wording import percent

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
    # What follows when the truth is drawn from the prior.
    equality: ClassVar[str]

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
        if isinstance(scene.c, str):
            return Assumptions(
                False,
                "The truth is drawn from the prior with c = 1, but the band takes ĉ for the true "
                "c. Where ĉ falls short the band is too narrow, so it covers less often.",
            )
        if experiment.estimate_noise:
            return Assumptions(
                None,
                f"The truth is drawn from the prior, so {self.equality}, up to the error in σ̂.",
            )
        return Assumptions(True, f"The truth is drawn from the prior, so {self.equality}.")

    def everywhere(self, scene: Scene) -> bool:
        """Whether the band's claim extends between the design points."""
        return False

    def build(self, scene: Scene, sample: Sample) -> Band:
        posterior, grid = fit_sample(sample, scene.prior, scene.c), sample.grid
        q = studentised(self.critical_value(posterior, scene.level), sample.noise_freedom).item()
        centre, width = posterior.mean_at(grid).ravel(), q * posterior.sd_at(grid).ravel()
        claimed = np.full(len(grid), self.everywhere(scene))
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
    equality = "each interval by itself covers at its level; all at once they need not"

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
    equality = "posterior mass equals coverage"

    def everywhere(self, scene: Scene) -> bool:
        return scene.prior == "spline"

    def critical_value(self, posterior: MarkovPosterior | SplinePosterior, level: float) -> Array:
        if isinstance(posterior, BrownianPosterior):
            return simultaneous_quantile(posterior.chain.neighbour_correlation, level)
        return np.atleast_1d(posterior.simultaneous_quantile(level))

    def claim(self, scene: Scene, sample: Sample) -> Claim:
        where = "at every x" if self.everywhere(scene) else "at all design points"
        text = (
            f"The band holds {percent(scene.level)} of the posterior for the whole curve, "
            f"{where} at once."
        )
        if not sample.regular:
            text += " A narrow feature can still escape it."
        return Claim(text, Guarantee.POSTERIOR_MASS, scene.level)
