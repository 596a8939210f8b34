"""Bands of a multiple of the posterior standard deviation: `pointwise` and `posterior`."""

from abc import abstractmethod

import numpy as np
from scipy import special

from bandviz.arrays import Array
from bandviz.bayes.markov import MarkovChain
from bandviz.bayes.posterior import BrownianPosterior
from bandviz.bayes.simultaneous import simultaneous_quantile
from bandviz.sampling.experiment import Batch, Experiment
from bandviz.sampling.sample import Sample
from bandviz.sampling.truths import PriorTruth
from bandviz.scene import Scene
from bandviz.sets.base import Assumptions, Claim, Guarantee, Outcomes, percent
from bandviz.sets.brownian import BrownianSet, band_around
from bandviz.sets.results import Band


class CredibleBand(BrownianSet):
    settings = ("c", "level", "draws")

    @abstractmethod
    def critical_value(self, chain: MarkovChain, level: float) -> Array:
        """The multiple of the standard deviation, (R,)."""

    def assumptions(self, scene: Scene, experiment: Experiment) -> Assumptions:
        if not isinstance(experiment.truth, PriorTruth):
            return Assumptions(
                False, "This truth is fixed, not drawn from the prior, so no coverage is promised."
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
        posterior = BrownianPosterior.fit(sample.y, sample.sigma, scene.c)
        q = self.critical_value(posterior.chain, scene.level).item()
        return band_around(
            posterior,
            sample.grid,
            q * posterior.sd_at(sample.grid)[0],
            claimed=np.isin(sample.grid, sample.x),
            critical_value=q,
        )

    def judge(self, scene: Scene, batch: Batch) -> Outcomes:
        posterior = BrownianPosterior.fit(batch.y, batch.sigma, scene.c)
        width = self.critical_value(posterior.chain, scene.level)[:, None] * posterior.sd
        hits = (np.abs(posterior.mean - batch.truth) <= width).all(axis=1)
        return Outcomes(np.asarray(hits), width.mean(axis=1))


class Pointwise(CredibleBand):
    name = "pointwise"
    label = "Pointwise intervals"

    def critical_value(self, chain: MarkovChain, level: float) -> Array:
        return np.full(len(chain.diagonal), special.ndtri((1 + level) / 2))

    def claim(self, scene: Scene, sample: Sample) -> Claim:
        text = (
            f"Each interval holds {percent(scene.level)} of the posterior at its own x; read as a "
            "band over all design points, as the counter reads them, they promise nothing."
        )
        return Claim(text, Guarantee.POSTERIOR_MASS, None)


class Posterior(CredibleBand):
    name = "posterior"
    label = "Posterior band"

    def critical_value(self, chain: MarkovChain, level: float) -> Array:
        return simultaneous_quantile(chain.neighbour_correlation, level)

    def claim(self, scene: Scene, sample: Sample) -> Claim:
        text = (
            f"The band holds {percent(scene.level)} of the posterior for the whole curve, "
            "at all design points at once."
        )
        return Claim(text, Guarantee.POSTERIOR_MASS, scene.level)
