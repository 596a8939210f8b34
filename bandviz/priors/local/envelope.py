"""What the two locally adaptive bands share, and the one under the Brownian prior."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np
from scipy.linalg import lapack

from bandviz.arrays import Array
from bandviz.priors.local.brownian import BrownianSteps
from bandviz.priors.local.integrated import IntegratedSteps
from bandviz.priors.local.likelihood import Likelihood

# Takes normal quantiles (R,) to those that allow for an estimated noise level.
Allowance = Callable[[Array], Array]

# Rounding can leave a step with no degrees of freedom, or with fewer.
LEAST_FREEDOM = 1e-14


class Limits(NamedTuple):
    """A band at m points: three arrays (R, m)."""

    centre: Array
    lower: Array
    upper: Array


class LocalFit(Protocol):
    """The fitted scales of R samples, from which a band at any level follows."""

    @property
    def posterior(self) -> BrownianSteps | IntegratedSteps:
        """Its mean is the band's centre."""

    @property
    def scales(self) -> Array:
        """The scale c of each step of the posterior's design, (R, steps)."""

    @property
    def typical(self) -> Array:
        """A typical one of those, (R, 1)."""

    def band(
        self, level: float, points: Array | None = None, allowance: Allowance = np.asarray
    ) -> Limits:
        """The band for f at `points`, or else at the design points."""


# In degrees of freedom: the distance over which a step's weight falls by e, and the weight that
# the typical scale has in each local one.
_WINDOW, _PULL = 0.7, 0.5
_ROUNDS = 8
# The fitted scales are multiplied by this, to pay for having fitted them.
_INFLATION = 1.5
# Noise alone makes the smoothed residuals about this share of the posterior's deviation.
_CHANCE = 0.25
# The band reaches out by this many times their excess, up to so many deviations.
_REACH, _FARTHEST_REACH = 7, 2.0


@dataclass(frozen=True, eq=False)
class RoughFit:
    """The band under Brownian motion with a scale c_i for each step. Build it with `of`.

    With r_i a step's squared mean over its prior variance, e_i its degrees of freedom and S
    `window_sums`, each round sets c_i ← (S[r·c]_i + pull·typical) / (S[e]_i + pull). This is the
    Fellner–Schall update, made local; `typical` is the harmonic mean of c under the weights e.

    References
    ----------
    Wood and Fasiolo (2017), A generalized Fellner–Schall method for smoothing parameter
    optimization, Biometrics 73, 1071–1081.
    """

    data: Likelihood
    scales: Array
    typical: Array

    @classmethod
    def of(cls, data: Likelihood, outliers: bool = False) -> "RoughFit":
        """With `outliers`, lone points count for less in choosing the scales, and only there."""
        seen = data.discounting_outliers() if outliers else data
        least = BrownianSteps.scale_range(data)[0] * data.inflation
        c = typical = global_scale(BrownianSteps, seen, least, step=2.0)
        for _ in range(_ROUNDS):
            squares, freedom = BrownianSteps(seen, c).roughness()
            freedom = np.maximum(freedom, LEAST_FREEDOM)
            typical = freedom.sum(axis=1, keepdims=True) / (freedom / c).sum(axis=1, keepdims=True)
            found, expected = window_sums(np.stack([squares * c, freedom]), freedom / _WINDOW)
            c = np.maximum((found + _PULL * typical) / (expected + _PULL), least)
        return cls(data, c, typical)

    @cached_property
    def posterior(self) -> BrownianSteps:
        return self._inflated(self.scales)

    def band(
        self, level: float, points: Array | None = None, allowance: Allowance = np.asarray
    ) -> Limits:
        """The posterior band, extended where the residuals lean, and holding a cautious one."""
        q = allowance(self.posterior.simultaneous_quantile(level))[:, None]
        centre, sd = _moments(self.posterior, points)
        residuals = self._smoothed_residuals
        missed = residuals.mean if points is None else residuals.mean_at(points)
        reach = np.clip(_REACH * (np.abs(missed) - _CHANCE * sd), 0, _FARTHEST_REACH * sd)
        plain, plain_sd = _moments(self._cautious, points)
        lower = np.minimum(centre - q * sd - reach * (missed < 0), plain - q * plain_sd)
        upper = np.maximum(centre + q * sd + reach * (missed > 0), plain + q * plain_sd)
        return Limits(centre, lower, upper)

    def _inflated(self, scales: Array) -> BrownianSteps:
        """The inflation falls towards 1 as the noise's correlation grows."""
        inflation = _INFLATION ** (1 / self.data.inflation)
        return BrownianSteps(self.data, inflation * scales)

    @cached_property
    def _cautious(self) -> BrownianSteps:
        """The posterior if every local feature was only noise."""
        return self._inflated(np.minimum(self.scales, self.typical))

    @cached_property
    def _smoothed_residuals(self) -> BrownianSteps:
        """Its mean estimates what smoothing took away, as at the tip of a cusp."""
        return replace(self.posterior, data=self.data.with_values(self.posterior.residuals))


def _moments(posterior: BrownianSteps, points: Array | None) -> tuple[Array, Array]:
    if points is None:
        return posterior.mean, posterior.sd
    return posterior.mean_at(points), posterior.sd_at(points)


def global_scale(
    prior: type[BrownianSteps | IntegratedSteps], data: Likelihood, least: Array, step: float
) -> Array:
    """Roughly the likelihood's one scale (R, 1), from a scan of log c upwards of `least`."""
    low, high = prior.scale_range(data)
    scan: list[Array] = []
    for rise in np.arange(0, np.log(high / low), step):
        determinant, form = prior(data, least * np.exp(rise)).evidence()
        scan.append(determinant + form)
        # The determinant only grows and the form is positive, so no later scale can be best.
        if len(scan) > 2 and (determinant > np.min(scan, axis=0)).all():
            break
    best = np.argmin(scan, axis=0)
    middle = np.clip(best, 1, len(scan) - 2)
    before, at, after = (np.array(scan)[middle + k, np.arange(len(best))] for k in (-1, 0, 1))
    vertex = middle + (before - after) / (2 * np.maximum(before - 2 * at + after, 1e-9))
    position = np.clip(vertex, np.maximum(best - 0.5, 0), best + 0.5)
    return np.asarray(least * np.exp(step * position)[:, None])


def window_sums(values: Array, lengths: Array) -> Array:
    """Σ_j values_j·exp(−d_ij) for (k, R, m) values, on cells of these `lengths` (R, m).

    d_ij runs from the middle of cell i to that of cell j. The kernel is the covariance of a Markov
    chain, so applying it is one solve with factors that are known.
    """
    distance = np.full(lengths.shape, np.inf)
    distance[:, :-1] = (lengths[:, :-1] + lengths[:, 1:]) / 2
    lost = -np.expm1(-distance.ravel())
    columns = values.reshape(len(values), -1).T
    sums, _ = lapack.dpttrs(1 / (lost * (2 - lost)), lost[:-1] - 1, columns)
    return np.asarray(sums).T.reshape(values.shape)
