"""Bands around a posterior mean, and those that are a multiple of its standard deviation."""

import math
from collections.abc import Iterator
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
from bandviz.sets.base import (
    Assumptions,
    Claim,
    Guarantee,
    Method,
    MethodAtLevel,
    Outcomes,
    Suspect,
    UnderCorrelation,
)
from bandviz.sets.results import Band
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

    def suspects(self, experiment: Experiment) -> Iterator[Suspect]:
        sample = experiment.sample()
        if not (isinstance(self.c, str) and self.in_sniekers_model(sample)):
            return
        (low, high), estimate = search_range(sample.n), self.build_band(sample).c
        assert estimate is not None
        for end, place in (
            (high, "top of its range, n/log n"),
            (low, "bottom of its range, log n/n"),
        ):
            if math.isclose(estimate, end, rel_tol=1e-6):
                larger = [float(f"{end * 8**step:.1g}") for step in range(1, 5)]
                yield Suspect(f"ĉ is stuck at the {place} = {end:.3g}", "c", larger, "c = {:,g}")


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
        true_c = _true_c(experiment)
        if isinstance(self.c, str) or not math.isclose(self.c, true_c, rel_tol=1e-5):
            taken = "ĉ" if isinstance(self.c, str) else f"c = {self.c:g}"
            return Assumptions(
                False,
                f"The truth is drawn from the prior with c = {true_c:g}, but the band takes "
                f"{taken}, so no coverage is promised.",
            )
        if experiment.assumed.correlation:
            return Assumptions(None, "The band is widened for correlated noise, which is inexact.")
        if experiment.estimator:
            return Assumptions(
                None,
                f"The truth is drawn from the prior, so {self.equality}, up to the error in σ̂.",
            )
        return Assumptions(True, f"The truth is drawn from the prior, so {self.equality}.")

    def suspects(self, experiment: Experiment) -> Iterator[Suspect]:
        if Condition.ZERO_START in self.requires() & experiment.breaches().keys():
            cause = "The prior pins f(0) = 0, which pulls the band off the truth"
            yield Suspect(cause, "start", ["free"], "a {} start")
        if (true_c := _true_c(experiment)) and self.c != true_c:
            cause = "ĉ falls short too often" if isinstance(self.c, str) else "c is not the truth's"
            yield Suspect(cause, "c", [true_c], "the true c = {:g}")
        yield from super().suspects(experiment)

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


def _true_c(experiment: Experiment) -> float:
    """The c of the prior that the truth is drawn from; 0 for a fixed truth."""
    if not isinstance(experiment.truth, PriorTruth):
        return 0.0
    return float(f"{(experiment.truth.scale / np.mean(experiment.sigma)) ** 2:.6g}")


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
