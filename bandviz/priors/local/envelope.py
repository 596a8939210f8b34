"""The locally adaptive band: an envelope of posterior bands under fitted local scales."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bandviz.arrays import Array
from bandviz.errors import InputError
from bandviz.model.correlation import variance_inflation
from bandviz.priors.local.brownian import BrownianSteps
from bandviz.priors.local.integrated import IntegratedSteps, Slope
from bandviz.priors.local.likelihood import Likelihood
from bandviz.priors.local.scales import LocalScales, StepPosterior, outlier_variance

# Takes normal quantiles (R,) to those that allow for an estimated noise level.
Allowance = Callable[[Array], Array]


class Limits(NamedTuple):
    """A band at m points: three arrays (R, m)."""

    centre: Array
    lower: Array
    upper: Array


@dataclass(frozen=True)
class Recipe:
    """The constants of the band under one prior. They were chosen by simulation."""

    scales: LocalScales
    # The fitted scales are multiplied by this, to pay for having fitted them.
    inflation: float
    # The inflation moves towards this as the noise's correlation grows.
    correlated_inflation: float
    # Noise alone makes the smoothed residuals about this share of the posterior's deviation.
    chance: float
    # The band reaches out by this many times their excess over that, on their side alone.
    reach: float


# In posterior deviations. Any further, and the band grows horns at every sharp turn of the data.
_FARTHEST_REACH = 2.0

RECIPES = {
    "brownian": Recipe(
        LocalScales(BrownianSteps, window=0.7, pull=0.5, rounds=8),
        inflation=1.5,
        correlated_inflation=1,
        chance=0.25,
        reach=7,
    ),
    "spline": Recipe(
        LocalScales(IntegratedSteps, window=0.5, pull=0.1, rounds=15),
        inflation=4,
        correlated_inflation=4,
        chance=0.15,
        reach=12,
    ),
}


@dataclass(frozen=True, eq=False)
class LocalFit:
    """The fitted scales of R samples, from which a band at any level follows. Use `of`."""

    data: Likelihood
    recipe: Recipe
    # c_i (R, n − 1) as fitted, and their harmonic mean (R, 1).
    scales: Array
    typical: Array

    @classmethod
    def of(cls, data: Likelihood, prior: str = "brownian", outliers: bool = False) -> "LocalFit":
        """With `outliers`, lone points count for less in choosing the scales, and only there."""
        recipe = RECIPES[prior]
        variance = outlier_variance(data.y, data.variance) if outliers else data.variance
        return cls(data, recipe, *recipe.scales.fit(replace(data, variance=variance)))

    @cached_property
    def posterior(self) -> StepPosterior:
        """Under the inflated scales. Its mean is the band's centre."""
        return self.recipe.scales.prior(self.data, self._inflation * self.scales)

    def band(
        self, level: float, points: Array | None = None, allowance: Allowance = np.asarray
    ) -> Limits:
        """The band for f at `points`, or else at the design points."""
        q = allowance(self.posterior.simultaneous_quantile(level))[:, None]
        centre, sd = _moments(self.posterior, points)
        residuals = self._smoothed_residuals
        missed = residuals.mean if points is None else residuals.mean_at(points)
        excess = np.abs(missed) - self.recipe.chance * sd
        reach = np.clip(self.recipe.reach * excess, 0, _FARTHEST_REACH * sd)
        lower, upper = (
            centre - q * sd - reach * (missed < 0),
            centre + q * sd + reach * (missed > 0),
        )
        return _enclosing(Limits(centre, lower, upper), q, *_moments(self._cautious, points))

    def slope_band(
        self, level: float, points: Array | None = None, allowance: Allowance = np.asarray
    ) -> Limits:
        """The same for f′, which only the spline prior has.

        That prior takes the slope to be far rougher than most are, so no inflation is needed.
        """
        if self.recipe.scales.prior is not IntegratedSteps:
            raise InputError("A Brownian curve has no slope; use the spline prior.")
        slope, cautious = (
            IntegratedSteps(self.data, c).slope for c in (self.scales, self._capped_scales)
        )
        q = allowance(slope.simultaneous_quantile(level))[:, None]
        centre, sd = _moments(slope, points)
        limits = Limits(centre, centre - q * sd, centre + q * sd)
        return _enclosing(limits, q, *_moments(cautious, points))

    @property
    def _inflation(self) -> Array:
        plain, correlated = self.recipe.inflation, self.recipe.correlated_inflation
        return correlated * (plain / correlated) ** (1 / variance_inflation(self.data.rho))

    @property
    def _capped_scales(self) -> Array:
        """The scales if every local feature was only noise."""
        return np.minimum(self.scales, self.typical)

    @cached_property
    def _cautious(self) -> StepPosterior:
        return replace(self.posterior, c=self._inflation * self._capped_scales)

    @cached_property
    def _smoothed_residuals(self) -> StepPosterior:
        """Its mean estimates what smoothing took away, as at the tip of a cusp."""
        rest = replace(self.data, y=self.posterior.residuals, level=np.zeros_like(self.data.level))
        return replace(self.posterior, data=rest)


def _moments(posterior: StepPosterior | Slope, points: Array | None) -> tuple[Array, Array]:
    if points is None:
        return posterior.mean, posterior.sd
    return posterior.mean_at(points), posterior.sd_at(points)


def _enclosing(limits: Limits, q: Array, mean: Array, sd: Array) -> Limits:
    """`limits`, widened to hold mean ± q·sd."""
    lower, upper = np.minimum(limits.lower, mean - q * sd), np.maximum(limits.upper, mean + q * sd)
    return Limits(limits.centre, lower, upper)
