"""`local`: a band whose prior scale follows the curve along x. Simulations are its only support."""

from functools import lru_cache, partial

import numpy as np

from bandviz.arrays import Array
from bandviz.errors import InputError
from bandviz.model.experiment import Batch, Experiment
from bandviz.model.freedom import studentised
from bandviz.model.sample import Sample
from bandviz.priors.local.envelope import RECIPES, Limits, LocalFit
from bandviz.priors.local.likelihood import Likelihood
from bandviz.priors.prior import Prior
from bandviz.priors.registry import PRIOR
from bandviz.sets.base import (
    Assumptions,
    Claim,
    Guarantee,
    MethodAtLevel,
    Outcomes,
    UnderCorrelation,
)
from bandviz.sets.credible.posterior import DRAWS
from bandviz.sets.results import Band
from bandviz.wording import percent


def local_fit(data: Sample | Batch, prior: str) -> LocalFit:
    if prior not in RECIPES:
        raise InputError(f"local takes the prior {' or '.join(RECIPES)}; got {prior}.")
    likelihood = Likelihood.of(data.x, data.y, data.sigma, data.correlation)
    return LocalFit.of(likelihood, prior, outliers=not data.freedom.known)


# The level moves without changing the fit, and the panels and the residuals ask for it again.
_kept_fit = lru_cache(maxsize=2)(local_fit)


class Local(MethodAtLevel):
    name = "local"
    label = "Locally adaptive band"
    family = "Credible bands"
    end_gap = 0.5
    under_correlation = UnderCorrelation.MODELS
    # The band follows the noise wherever σ came out too small, and misses there.
    shrunk_noise = True
    may_refuse = True
    # Its start is always free.
    overridden = frozenset({"start"})

    prior: Prior = PRIOR
    draws: int = DRAWS

    def claim(self, sample: Sample) -> Claim:
        text = (
            f"The band aims to hold the whole curve, at all design points, {percent(self.level)} "
            "of the time. That rests on simulations, not a theorem: a feature only a few points "
            "wide can escape it."
        )
        return Claim(text, Guarantee.SIMULATED, self.level)

    def assumptions(self, experiment: Experiment) -> Assumptions:
        return Assumptions(None, "No theorem says which curves it covers; only the count can tell.")

    def fit(self, sample: Sample) -> LocalFit:
        return _kept_fit(sample, self.prior.name)

    def build(self, sample: Sample) -> Band:
        fit, grid = self.fit(sample), sample.grid
        (centre,), (lower,), (upper,) = self._limits(fit, sample, grid)
        draw = partial(fit.posterior.draws_at, grid)
        return Band(grid, centre, lower, upper, sample.on_design, c=fit.typical.item(), draw=draw)

    def judge(self, batch: Batch) -> Outcomes:
        _, lower, upper = self._limits(local_fit(batch, self.prior.name), batch)
        hits = ((lower <= batch.truth) & (batch.truth <= upper)).all(axis=1)
        return Outcomes(np.asarray(hits), (upper - lower).mean(axis=1) / 2)

    def _limits(self, fit: LocalFit, data: Sample | Batch, points: Array | None = None) -> Limits:
        return fit.band(self.level, points, partial(studentised, freedom=data.freedom.overall))
