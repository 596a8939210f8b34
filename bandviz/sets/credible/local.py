"""`local`: a band whose prior scale follows the curve along x. Simulations are its only support.

Under the spline prior it is `SmoothFit`, and under the Brownian prior `RoughFit`. Each gives its
formula and its source.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, ClassVar

import numpy as np

from bandviz.arrays import Array, interpolate_rows, on_unit_interval
from bandviz.errors import InputError
from bandviz.model.experiment import Batch, Experiment
from bandviz.model.freedom import studentised
from bandviz.model.outliers import wild_excess
from bandviz.model.sample import Sample
from bandviz.priors.local.envelope import Limits, LocalFit, RoughFit
from bandviz.priors.local.integrated import IntegratedSteps
from bandviz.priors.local.likelihood import MOST_UNPOOLED, Likelihood
from bandviz.priors.local.smooth import SmoothFit
from bandviz.priors.prior import Prior, anchored
from bandviz.priors.registry import PRIOR
from bandviz.sets.base import (
    Assumptions,
    Claim,
    Guarantee,
    MethodAtLevel,
    Outcomes,
    UnderCorrelation,
)
from bandviz.sets.credible.posterior import DRAWS, PRIOR_DRAWS
from bandviz.sets.results import Band
from bandviz.wording import percent

_FITS: dict[str, type[RoughFit | SmoothFit]] = {"spline": SmoothFit, "brownian": RoughFit}
# The band reaches this many of the noise's standard deviations past a wild value.
_PAST_WILD = 3


def local_fit(data: Sample | Batch, prior: str) -> LocalFit:
    if prior not in _FITS:
        raise InputError(f"{Local.named()} takes the ⟨prior⟩ ⟨prior=spline⟩ or ⟨prior=brownian⟩.")
    likelihood = Likelihood.of(data.x, data.y - _wild(data), data.sigma, data.correlation)
    return _FITS[prior].of(likelihood, outliers=not data.freedom.known)


def _wild(data: Sample | Batch) -> Array:
    """How far wild values lie beyond their neighbours, (R, n). Given errors vouch for every row."""
    y = np.atleast_2d(data.y)
    if data.freedom.known:
        return np.zeros_like(y)
    return wild_excess(y, np.atleast_2d(data.sigma).min(axis=1, keepdims=True) ** 2)


# The level moves without changing the fit, and the panels and the residuals ask for it again.
_kept_fit: Callable[[Sample, str], LocalFit] = lru_cache(maxsize=2)(local_fit)


def _prior_draws(fit: LocalFit, grid: Array, count: int, rng: np.random.Generator) -> Array:
    """Curves from the prior with the fitted scales, in steps along the fine `grid`."""
    posterior, data = fit.posterior, fit.posterior.data
    gaps, step = np.diff(grid) / data.span, data.locate(grid[:-1])[0]

    def walk(scales: Array | float) -> Array:
        variances = np.broadcast_to(scales, data.rises.shape)[:, step] * gaps
        return np.cumsum(np.sqrt(variances) * rng.standard_normal((count, len(gaps))), axis=1)

    paths, free_terms = walk(posterior.c), 1
    if isinstance(posterior, IntegratedSteps):
        paths, free_terms = np.cumsum(paths * gaps, axis=1) + walk(posterior.jumps), 2
    lines = np.vander(on_unit_interval(grid, grid), free_terms)
    return anchored(data.unit * np.pad(paths, ((0, 0), (1, 0))), lines, posterior.mean_at(grid))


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
    defaults_on_data: ClassVar[Mapping[str, Any]] = {"prior": "spline"}
    own_words: ClassVar[Mapping[str, Mapping[str, str]]] = {
        "prior": {
            "spline": "Cubic spline (smooth, except where the data show otherwise)",
            "brownian": "Brownian motion (rough everywhere)",
        }
    }

    prior: Prior = PRIOR
    draws: int = DRAWS
    prior_draws: int = PRIOR_DRAWS

    def claim(self, sample: Sample) -> Claim:
        hidden = "a feature only a few points wide"
        if self.prior.name == "spline":
            hidden = "a small jump, or a spike or ripple no taller than the scatter,"
        text = (
            f"The band aims to hold the whole curve, at all design points, {percent(self.level)} "
            f"of the time. That rests on simulations, not a theorem: {hidden} can escape it."
        )
        return Claim(text, Guarantee.SIMULATED, self.level)

    def assumptions(self, experiment: Experiment) -> Assumptions:
        return Assumptions(None, "No theorem says which curves it covers; only the count can tell.")

    def fit(self, sample: Sample) -> LocalFit:
        return _kept_fit(sample, self.prior.name)

    def build(self, sample: Sample) -> Band:
        fit, grid = self.fit(sample), sample.grid
        (centre,), (lower,), (upper,) = self._limits(fit, sample, grid)
        band = Band(grid, centre, lower, upper, sample.on_design, c=fit.typical.item())
        draw = partial(fit.posterior.draws_at, grid)
        return replace(band, draw=draw, draw_prior=partial(_prior_draws, fit, grid))

    def judge(self, batch: Batch) -> Outcomes:
        if self.prior.name == "spline" and len(batch.x) > MOST_UNPOOLED:
            # Each sample pools its rows in its own way.
            return super().judge(batch)
        _, lower, upper = self._limits(local_fit(batch, self.prior.name), batch)
        hits = ((lower <= batch.truth) & (batch.truth <= upper)).all(axis=1)
        return Outcomes(np.asarray(hits), (upper - lower).mean(axis=1) / 2)

    def _limits(self, fit: LocalFit, data: Sample | Batch, points: Array | None = None) -> Limits:
        limits = fit.band(self.level, points, partial(studentised, freedom=data.freedom.overall))
        if (wild := _wild(data)).any():
            # A wild value may be a slip or a true spike, so the band holds both readings.
            reach = wild + np.sign(wild) * _PAST_WILD * data.sigma
            reach = reach if points is None else interpolate_rows(data.x, reach, points)
            lower, upper = limits.lower + np.minimum(reach, 0), limits.upper + np.maximum(reach, 0)
            limits = Limits(limits.centre, lower, upper)
        if self.prior.name == "spline":
            bounds = _natural_range(np.atleast_2d(data.y))
            # A centre that is moved into the range takes its band along.
            shift = np.clip(limits.centre, *bounds) - limits.centre
            limits = Limits(*(np.clip(edge + shift, *bounds) for edge in limits))
        return limits


def _natural_range(y: Array) -> tuple[Array, Array]:
    """Bounds (R, 1) on the mean: 0 for amounts that often are 0, and 1 too for such shares."""
    amounts, shares = (
        (end == bound) & ((y == bound).sum(axis=1, keepdims=True) > 1)
        for end, bound in ((y.min(axis=1, keepdims=True), 0), (y.max(axis=1, keepdims=True), 1))
    )
    return np.where(amounts, 0.0, -np.inf), np.where(amounts & shares, 1.0, np.inf)
