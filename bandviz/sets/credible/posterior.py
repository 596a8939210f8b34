"""Bands around a posterior mean, and those that are a multiple of its standard deviation."""

from functools import lru_cache, partial
from typing import Any, ClassVar

import numpy as np
from scipy import special

from bandviz.arrays import Array
from bandviz.model.experiment import Batch, Experiment
from bandviz.model.freedom import studentised
from bandviz.model.parameters import PRIOR_SCALE, Condition
from bandviz.model.sample import Sample
from bandviz.model.truths import PriorTruth
from bandviz.priors.empirical import search_range
from bandviz.priors.prior import Posterior, Prior
from bandviz.priors.registry import PRIOR, Brownian
from bandviz.priors.zero_start import weight_decay
from bandviz.sets.base import (
    Assumptions,
    Claim,
    Guarantee,
    Method,
    MethodAtLevel,
    Outcomes,
    UnderCorrelation,
)
from bandviz.sets.results import Ball, Band
from bandviz.settings.kinds import Number
from bandviz.wording import percent

DRAWS = Number(
    "Curves drawn",
    "How many curves to draw at random from the posterior.",
    0,
    20,
    whole=True,
    display_only=True,
).default(0)


class BayesianBand(Method):
    family = "Credible bands"
    end_gap = 0.5

    c: float | str = PRIOR_SCALE
    draws: int = DRAWS

    def assumed_prior(self) -> Prior:
        return Brownian()

    def in_sniekers_model(self, sample: Sample) -> bool:
        """Whether the prior and the design are those of her theorems."""
        prior = self.assumed_prior()
        return isinstance(prior, Brownian) and prior.has_eigenbasis(sample)

    def obstacles(self, sample: Sample, result: Band | Ball | None = None) -> list[str]:
        if not self.in_sniekers_model(sample):
            return []
        result = result or self.build(sample)
        assert isinstance(result, Band)
        at_an_end = _scale_at_an_end(sample, result) if isinstance(self.c, str) else None
        return list(filter(None, [_pin_at_zero(sample, result), at_an_end]))


def _pin_at_zero(sample: Sample, band: Band) -> str | None:
    """Named where the pin's pull uses up half of the band's room at the first claimed point."""
    assert band.c is not None
    first = band.judged.argmax()
    start, n = float(sample.truth_at(np.zeros(1))[0]), sample.n
    pull = abs(start) * weight_decay(band.c, n) ** (-band.x[first] * (n + 0.5))
    if pull <= (band.upper[first] - band.centre[first]) / 2:
        return None
    return "The prior pins f(0) = 0, which pulls the band off the truth near x = 0."


def _scale_at_an_end(sample: Sample, band: Band) -> str | None:
    assert band.c is not None
    low, high = search_range(sample.n)
    if band.c >= high * (1 - 1e-6):
        return (
            f"ĉ is stuck at the top of its range, n/log n = {high:.3g}: against so little noise "
            "the fit is too stiff to follow the curve."
        )
    if band.c <= low * (1 + 1e-6) and not band.covers(sample):
        return (
            f"ĉ is stuck at the bottom of its range, log n/n = {low:.3g}: the curve was taken for "
            "noise, so the band is too narrow."
        )
    return None


def band_around(posterior: Posterior, grid: Array, width: Array, **more: Any) -> Band:
    """The band of half-width `width` around a single sample's posterior mean."""
    centre = posterior.mean_at(grid)[0]
    draw = partial(posterior.draws_at, grid)
    return Band(
        grid, centre, centre - width, centre + width, c=posterior.c.item(), draw=draw, **more
    )


@lru_cache(maxsize=2)
def fit_sample(sample: Sample, prior: Prior, c: float | str) -> Posterior:
    """The posterior of one sample. It is kept, since the level moves without changing it."""
    return prior.posterior(sample, c)


class CredibleBand(BayesianBand, MethodAtLevel):
    under_correlation = UnderCorrelation.WIDENS
    prior: Prior = PRIOR

    # What follows when the truth is drawn from the prior.
    equality: ClassVar[str]

    def largest_n(self) -> int | None:
        return self.prior.max_n

    def assumed_prior(self) -> Prior:
        return self.prior

    def requires(self) -> frozenset[Condition]:
        return self.conditions | self.prior.requires()

    def critical_value(self, posterior: Posterior) -> Array:
        """The multiple of the standard deviation, (R,)."""
        raise NotImplementedError

    def assumptions(self, experiment: Experiment) -> Assumptions:
        if not isinstance(experiment.truth, PriorTruth):
            return Assumptions(
                False, "This truth is fixed, not drawn from the prior, so no coverage is promised."
            )
        if not isinstance(self.prior, Brownian):
            return Assumptions(False, "This truth is Brownian motion, and the prior is not.")
        if np.ndim(experiment.sigma):
            return Assumptions(None, "The truth is drawn from the prior, but for its exact scale.")
        if not self.prior.zero_start:
            return Assumptions(None, "The truth is drawn from the prior, apart from its start.")
        if isinstance(self.c, str):
            return Assumptions(
                False,
                "The truth is drawn from the prior with c = 1, but the band takes ĉ for the true "
                "c. Where ĉ falls short the band is too narrow, so it covers less often.",
            )
        if experiment.assumed.correlation:
            return Assumptions(None, "The band is widened for correlated noise, which is inexact.")
        if experiment.estimator:
            return Assumptions(
                None,
                f"The truth is drawn from the prior, so {self.equality}, up to the error in σ̂.",
            )
        return Assumptions(True, f"The truth is drawn from the prior, so {self.equality}.")

    def everywhere(self) -> bool:
        """Whether the band's claim extends between the design points."""
        return False

    def build(self, sample: Sample) -> Band:
        posterior, grid = fit_sample(sample, self.prior, self.c), sample.grid
        q = studentised(self.critical_value(posterior), sample.freedom.overall).item()
        claimed = sample.on_design | self.everywhere()
        width = q * posterior.sd_at(grid)[0]
        return band_around(posterior, grid, width, claimed=claimed, critical_value=q)

    def judge(self, batch: Batch) -> Outcomes:
        if not self.prior.batched:
            return super().judge(batch)
        posterior = self.prior.posterior(batch, self.c)
        q = studentised(self.critical_value(posterior), batch.freedom.overall)
        width = q[:, None] * posterior.sd
        hits = (np.abs(posterior.mean - batch.truth) <= width).all(axis=1)
        return Outcomes(np.asarray(hits), width.mean(axis=1))


class Pointwise(CredibleBand):
    name = "pointwise"
    label = "Pointwise intervals"
    equality = "each interval by itself covers at its level; all at once they need not"

    def critical_value(self, posterior: Posterior) -> Array:
        return np.full(np.size(posterior.c), special.ndtri((1 + self.level) / 2))

    def claim(self, sample: Sample) -> Claim:
        text = (
            f"Each interval holds {percent(self.level)} of the posterior at its own x; read as a "
            "band over all design points, as the counter reads them, they promise nothing."
        )
        return Claim(text, Guarantee.POSTERIOR_MASS, None)


class PosteriorBand(CredibleBand):
    name = "posterior"
    label = "Bayesian band (posterior)"
    equality = "posterior mass equals coverage"

    def everywhere(self) -> bool:
        return self.prior.everywhere

    def critical_value(self, posterior: Posterior) -> Array:
        return posterior.simultaneous_quantile(self.level)

    def claim(self, sample: Sample) -> Claim:
        where = "at every x" if self.everywhere() else "at all design points"
        text = (
            f"The band holds {percent(self.level)} of the posterior for the whole curve, "
            f"{where} at once."
        )
        if sample.truth is None:
            text += " A narrow feature can still escape it."
        return Claim(text, Guarantee.POSTERIOR_MASS, self.level)
