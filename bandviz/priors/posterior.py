"""What a posterior gives, and the mixture of posteriors that hierarchical Bayes leads to.

Under a uniform prior on log c, or on the series prior's order, the posterior of f is a mixture of
Gaussian ones, weighted by the marginal likelihood. A Gauss quadrature rule for those weights needs
only a few components, so any solver will serve.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
import scipy
from numpy.polynomial import chebyshev
from numpy.typing import ArrayLike
from scipy import special

from bandviz.arrays import Array

_COMPONENTS = 7
# Values whose deviance exceeds the least by this much have no weight to speak of.
_NEGLIGIBLE = 25
_MOST_ZOOMS = 8
# The band's exits are averaged over about this many design points.
_WATCHED_POINTS = 256


class Posterior(Protocol):
    """The posteriors of R samples on one design. Every solver meets this contract."""

    @property
    def c(self) -> Array:
        """The prior's scale, (R, 1)."""

    @property
    def mean(self) -> Array:
        """At the design points, (R, n)."""

    @property
    def sd(self) -> Array:
        """At the design points, (R, n)."""

    def mean_at(self, points: Array) -> Array:
        """(R, len(points))."""

    def sd_at(self, points: Array) -> Array:
        """(R, len(points))."""

    def simultaneous_quantile(self, level: float) -> Array:
        """q (R,) such that mean ± q·sd holds `level` of the posterior for the whole curve."""

    def draws_at(self, points: Array, count: int, rng: np.random.Generator) -> Array:
        """`count` curves from a single sample's posterior; `points` ascend and include every x."""


@dataclass(frozen=True, eq=False)
class Hyperparameter:
    """The prior's scale or order, as one sample informs it."""

    key: str
    span: tuple[float, float]
    # Whether its prior is uniform on the logarithm.
    logarithmic: bool
    # −2·log(marginal likelihood), up to a constant, at each of some values.
    deviance: Callable[[Array], Array]
    # The posterior of f at one value.
    solve: Callable[[float], Posterior]
    cells: int = 32

    def position(self, value: ArrayLike) -> Array:
        """The coordinate in which the prior is uniform."""
        return np.log(value) if self.logarithmic else np.asarray(value)

    def value(self, position: Array) -> Array:
        return np.exp(position) if self.logarithmic else position

    def weights(self, edges: Array) -> Array:
        """The posterior mass of each cell between these equally spaced positions."""
        return np.asarray(special.softmax(-self.deviance(self.value(_middles(edges))) / 2))

    @cached_property
    def histogram(self) -> tuple[Array, Array]:
        """The edges, as positions, of cells that hold the whole posterior; and their masses."""
        low, high = self.position(self.span)
        for _ in range(_MOST_ZOOMS):
            edges = np.linspace(low, high, self.cells + 1)
            weights = self.weights(edges)
            held = np.flatnonzero(weights > weights.max() * np.exp(-_NEGLIGIBLE / 2))
            if held[-1] - held[0] >= 16:
                break
            low, high = edges[max(held[0] - 1, 0)], edges[min(held[-1] + 2, self.cells)]
        return edges, weights

    def quantile(self, share: float) -> float:
        edges, weights = self.histogram
        return float(self.value(np.interp([share], np.cumsum([0, *weights]), edges))[0])

    def quadrature(self) -> tuple[Array, Array]:
        """Values and weights of the Gauss rule for the posterior, by Golub and Welsch's method."""
        edges, weights = self.histogram
        polynomials = chebyshev.chebvander(
            _middles(np.linspace(-1, 1, len(edges))), _COMPONENTS - 1
        )
        orthonormal, _ = np.linalg.qr(np.sqrt(weights)[:, None] * polynomials)
        positions, vectors = np.linalg.eigh(orthonormal.T * _middles(edges) @ orthonormal)
        return self.value(positions), vectors[0] ** 2


def _middles(edges: Array) -> Array:
    return (edges[1:] + edges[:-1]) / 2


class Mixture:
    """One sample's hierarchical posterior. It meets `Posterior`, though it is not Gaussian."""

    def __init__(self, hyperparameter: Hyperparameter) -> None:
        self.hyperparameter = hyperparameter
        values, self.weights = hyperparameter.quadrature()
        self.components = [hyperparameter.solve(value) for value in values.tolist()]

    @cached_property
    def at_median(self) -> Posterior:
        return self.hyperparameter.solve(self.hyperparameter.quantile(0.5))

    @property
    def c(self) -> Array:
        return self.at_median.c

    @property
    def mean(self) -> Array:
        return (self.weights @ self.means)[None]

    @property
    def sd(self) -> Array:
        return self._spread(self.means, self._sds)

    @cached_property
    def means(self) -> Array:
        """Each component's, at the design points."""
        return np.vstack([part.mean for part in self.components])

    def mean_at(self, points: Array) -> Array:
        return (self.weights @ np.vstack([part.mean_at(points) for part in self.components]))[None]

    def sd_at(self, points: Array) -> Array:
        return self._spread(*self._moments(points))

    def pointwise_quantile(self, level: float, points: Array | None = None) -> Array:
        """q (1, m) such that mean ± q·sd holds `level` at each of `points`, or of the design."""
        shifts, sds = self._standardised(*self._moments(points))
        q = np.zeros(shifts.shape[1]) + special.ndtri((1 + level) / 2)
        low, high = np.zeros_like(q), np.full_like(q, (1 - level) ** -0.5)
        # Bisection, below Chebyshev's bound.
        for _ in range(16):
            held = special.ndtr((q - shifts) / sds) - special.ndtr((-q - shifts) / sds)
            enough = self.weights @ held >= level
            low, high = np.where(enough, low, q), np.where(enough, q, high)
            q = (low + high) / 2
        return np.asarray(q)[None]

    def simultaneous_quantile(self, level: float) -> Array:
        """Each component stays in the band with probability exp(−its expected exits).

        A component's own quantiles give its exits past a barrier of constant height. The band's
        edges vary in height along x, so the exits are averaged over x and over both edges.
        """
        every = slice(None, None, 1 + self.means.shape[1] // _WATCHED_POINTS)
        shifts, sds = self._standardised(self.means[:, every], self._sds[:, every])
        levels = np.array([0.5, 0.85, max(level, 0.95)])
        heights = np.array(
            [[p.simultaneous_quantile(at) for at in levels] for p in self.components]
        )
        log_exits = np.log(-np.log(levels))
        # The logarithm of the exits is nearly linear in the squared height.
        slopes = np.diff(log_exits)[:, None] / np.diff(heights**2, axis=1)

        def excess(q: float) -> float:
            edges = np.maximum(q + np.stack([shifts, -shifts]), 0) / sds
            beyond = edges**2 - heights[:, 1] ** 2
            exits = np.exp(log_exits[1] + beyond * np.where(beyond < 0, slopes[:, 0], slopes[:, 1]))
            return float(self.weights @ np.exp(-exits.mean(axis=(0, 2))) - level)

        return np.array([scipy.optimize.brentq(excess, 0, 100, xtol=1e-4)])

    def draws_at(self, points: Array, count: int, rng: np.random.Generator) -> Array:
        chosen = rng.choice(len(self.weights), count, p=self.weights)
        draws = np.empty((count, len(points)))
        for index in np.unique(chosen):
            rows = np.flatnonzero(chosen == index)
            draws[rows] = self.components[index].draws_at(points, len(rows), rng)
        return draws

    @cached_property
    def _sds(self) -> Array:
        return np.vstack([part.sd for part in self.components])

    def _moments(self, points: Array | None) -> tuple[Array, Array]:
        if points is None:
            return self.means, self._sds
        means = np.vstack([part.mean_at(points) for part in self.components])
        return means, np.vstack([part.sd_at(points) for part in self.components])

    def _spread(self, means: Array, sds: Array) -> Array:
        return np.asarray(np.sqrt(self.weights @ (sds**2 + (means - self.weights @ means) ** 2)))[
            None
        ]

    def _standardised(self, means: Array, sds: Array) -> tuple[Array, Array]:
        """Each component's mean less the mixture's, and its sd, both over the mixture's sd."""
        spread = self._spread(means, sds)
        # At a pinned start nothing varies.
        unit = np.where(spread > 0, spread, 1)
        return (means - self.weights @ means) / unit, np.where(sds > 0, sds / unit, 1)


def typical(posterior: Posterior) -> Posterior:
    """A Gaussian posterior itself, and for a mixture the one at its hyperparameter's median."""
    return posterior.at_median if isinstance(posterior, Mixture) else posterior
