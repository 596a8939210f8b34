"""The posterior under the prior σ√c·W on the design x_i = i/(n + ½).

In units of σ², f has the tridiagonal precision I + (n + ½)/c·DᵀD, where D takes first differences
from f(0) = 0. The mean is the covariance times y.

References
----------
Sniekers (2015), Credible sets in nonparametric regression, chapter 3.
"""

from dataclasses import dataclass

import numpy as np

from bandviz.arrays import Array, interpolate_rows
from bandviz.priors.eigenbasis import design
from bandviz.priors.empirical import estimate_scale
from bandviz.priors.markov import MarkovChain, bridged_variance
from bandviz.priors.simultaneous import simultaneous_quantile


@dataclass(frozen=True)
class ZeroStartPosterior:
    """Posteriors of R samples: `mean` is (R, n), `c` and `sigma` are (R, 1)."""

    mean: Array
    c: Array
    sigma: Array
    # The deviations from the mean, in units of σ.
    chain: MarkovChain

    @classmethod
    def fit(cls, y: Array, sigma: float | Array, c: float | str | Array) -> "ZeroStartPosterior":
        """`y` is (R, n) or (n,). `c` is a number, one per row, "likelihood" or "risk"."""
        y = np.atleast_2d(y)
        rows, n = y.shape
        noise = np.broadcast_to(np.reshape(sigma, (-1, 1)), (rows, 1))
        chosen = estimate_scale(y / noise, c) if isinstance(c, str) else c
        scale = np.broadcast_to(np.reshape(chosen, (-1, 1)), (rows, 1)).astype(float)
        stiffness = (n + 0.5) / scale
        coupling = np.repeat(stiffness, n, axis=1)
        coupling[:, -1] = 0
        chain = MarkovChain(coupling + (1 + stiffness), coupling)
        return cls(chain.solve(y), scale, noise, chain)

    @property
    def sd(self) -> Array:
        return self.sigma * np.sqrt(self.chain.variance)

    def simultaneous_quantile(self, level: float) -> Array:
        return simultaneous_quantile(self.chain.neighbour_correlation, level)

    def mean_at(self, points: Array) -> Array:
        """(R, len(points)): 0 at x = 0, linear between design points, constant past the last."""
        return interpolate_rows(self._knots, _from_zero(self.mean), points)

    def sd_at(self, points: Array) -> Array:
        moments = _from_zero(self.chain.variance), _from_zero(self.chain.neighbour_covariance)
        variance = bridged_variance(self._knots, moments[0], moments[1], self.c, points)
        return np.asarray(self.sigma * np.sqrt(variance))

    def draws_at(self, points: Array, count: int, rng: np.random.Generator) -> Array:
        knots = self._knots
        every = np.union1d(knots, points)
        n = len(knots) - 1
        # Each curve takes one row of normals, so that asking for more keeps the earlier ones.
        normals = rng.standard_normal((count, n + len(every) - 1))
        at_knots = _from_zero(self.mean + self.sigma * self.chain.deviations(normals[:, :n]))
        free = _from_zero(np.cumsum(normals[:, n:] * np.sqrt(np.diff(every)), axis=1))
        free *= self.sigma * np.sqrt(self.c)
        shift = interpolate_rows(knots, at_knots - free[:, np.searchsorted(every, knots)], points)
        return free[:, np.searchsorted(every, points)] + shift

    @property
    def _knots(self) -> Array:
        return _from_zero(design(self.mean.shape[1]))


def weight_decay(c: float, n: int) -> float:
    """λ₊ of Proposition 3.1: the mean's weights fall by this factor from one point to the next."""
    ratio = c / (n + 0.5)
    return float(1 + ratio / 2 + np.sqrt(ratio * (4 + ratio)) / 2)


def _from_zero(values: Array) -> Array:
    """Prepend the value at x = 0, where Brownian motion is 0."""
    return np.concatenate([np.zeros((*values.shape[:-1], 1)), values], axis=-1)
