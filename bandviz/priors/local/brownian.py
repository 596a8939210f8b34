"""The posterior under a free level plus Brownian motion, on any design and with any noise levels.

With P the noise's precision and D the matrix of first differences, f has the tridiagonal precision
P + Dᵀ·diag(1/(c_i·gap_i))·D. The scale c may be one number, or one for each step.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bandviz.arrays import Array, interpolate_rows
from bandviz.priors.empirical import choose_scale
from bandviz.priors.local.likelihood import Likelihood
from bandviz.priors.markov import MarkovChain, bridged_variance
from bandviz.priors.simultaneous import clustered_quantile

# Below c = this/n the fit is a flat line with a constant's narrow band, and a weak signal that the
# likelihood took for noise falls outside it.
LEAST_SCALE = 20


@dataclass(frozen=True, eq=False)
class BrownianSteps:
    """Step i of f has prior variance c_i·gap_i in standard units. `c` is (R, n − 1) or (R, 1)."""

    data: Likelihood
    c: Array

    @staticmethod
    def scale_range(data: Likelihood) -> tuple[float, float]:
        """From nearly a constant to a curve through every point."""
        n = len(data.x) - data.zero_start
        return LEAST_SCALE / n, 1e6 * n

    @property
    def mean(self) -> Array:
        return self._means[:, self.data.zero_start :]

    @property
    def sd(self) -> Array:
        return self.data.unit * np.sqrt(self._moments[0][:, self.data.zero_start :])

    @property
    def neighbour_correlation(self) -> Array:
        variance, covariance = self._moments
        return (covariance / np.sqrt(variance[:, :-1] * variance[:, 1:]))[:, self.data.zero_start :]

    def simultaneous_quantile(self, level: float) -> Array:
        """q (R,) such that mean ± q·sd holds `level` of the posterior at all x at once."""
        return clustered_quantile(self.neighbour_correlation, level)

    def mean_at(self, points: Array) -> Array:
        return interpolate_rows(self.data.x, self._means, points)

    def sd_at(self, points: Array) -> Array:
        variance = bridged_variance(self.data.x, *self._moments, self.c / self.data.span, points)
        return np.asarray(self.data.unit * np.sqrt(variance))

    def draws_at(self, points: Array, count: int, rng: np.random.Generator) -> Array:
        """`count` curves from a single sample's posterior, at any `points`."""
        gaps, step, at_x, at_points = self.data.refine(points)
        # One row of normals for each curve, so that asking for more keeps the earlier ones.
        normals = rng.standard_normal((count, len(at_x) + len(gaps)))
        rises = normals[:, len(at_x) :] * np.sqrt(self._scales[:, step] * gaps)
        free = np.pad(np.cumsum(rises, axis=1), ((0, 0), (1, 0)))
        # A free path, moved to pass through a draw at the design points.
        shift = self._chain.deviations(normals[:, : len(at_x)]) - free[:, at_x]
        deviations = free[:, at_points] + interpolate_rows(self.data.x, shift, points)
        return self.mean_at(points) + self.data.unit * deviations

    def evidence(self) -> tuple[Array, Array]:
        """The log-determinant and the quadratic form of the restricted likelihood, each (R,)."""
        determinant = np.log(self._chain.pivots[:, :-1] / self._stiffness).sum(axis=1)
        determinant += np.log(self._chain.pivots[:, -1])
        return determinant, np.vecdot(self._tension, self._steps)

    def roughness(self) -> tuple[Array, Array]:
        """Each step's squared mean over its prior variance, and its degrees of freedom."""
        pivots = self._chain.pivots[:, :-1]
        # Given the next point, a point keeps 1/pivot of variance and all but this of its value.
        lost = 1 - self._chain.coupling[:, :-1] / pivots
        variance = 1 / pivots + lost**2 * self._chain.variance[:, 1:]
        return self._steps**2 * self._stiffness, 1 - variance * self._stiffness

    @property
    def _means(self) -> Array:
        return self.data.level + self.data.unit * (self.data.y - self.residuals)

    @cached_property
    def _moments(self) -> tuple[Array, Array]:
        """Variances (R, n), and neighbours' covariances (R, n − 1)."""
        return self._chain.variance, self._chain.neighbour_covariance

    @property
    def _scales(self) -> Array:
        return np.broadcast_to(self.c, self.data.rises.shape)

    @cached_property
    def _stiffness(self) -> Array:
        return 1 / np.maximum(self.c * self.data.gaps, self.data.least_variance)

    @cached_property
    def _chain(self) -> MarkovChain:
        diagonal, coupling = self.data.diagonal.copy(), np.zeros_like(self.data.y)
        diagonal[:, :-1] += self._stiffness
        diagonal[:, 1:] += self._stiffness
        np.add(self.data.coupling, self._stiffness, out=coupling[:, :-1])
        return MarkovChain(diagonal, coupling)

    @cached_property
    def _tension(self) -> Array:
        return self._stiffness * self.data.rises

    @cached_property
    def residuals(self) -> Array:
        """y less the mean. Solving for this keeps the rounding error below the noise's size."""
        pull = np.zeros_like(self.data.y)
        pull[:, 1:] = self._tension
        pull[:, :-1] -= self._tension
        return self._chain.solve(pull)

    @property
    def _steps(self) -> Array:
        return self.data.rises - np.diff(self.residuals)


class GlobalBrownian(BrownianSteps):
    """One scale and independent noise, under which the differences of y are a Markov chain too.

    Working on those needs no floor under a step's variance, so near ties stay exact.
    """

    @classmethod
    def fit(cls, data: Likelihood, c: float | str) -> "GlobalBrownian":
        """`c` is a number, "likelihood" or "risk"."""
        span = cls.scale_range(data)
        return cls(data, choose_scale(lambda at: cls(data, at).evidence(), c, len(data.y), span))

    def evidence(self) -> tuple[Array, Array]:
        chain, rises = self._differences(), self.data.rises
        return np.log(chain.pivots).sum(axis=1), np.vecdot(rises, chain.solve(rises))

    @cached_property
    def residuals(self) -> Array:
        pull = self._differences().solve(self.data.rises)
        return np.asarray(-self.data.variance * np.diff(pull, prepend=0.0, append=0.0))

    @cached_property
    def _moments(self) -> tuple[Array, Array]:
        """From the variance of f given the data before each point, and given those after it."""
        noise = self.data.variance
        forward = self._differences().pivots - noise[:, 1:]
        backward = self._differences(direction=-1).pivots[:, ::-1] - noise[:, :-1]
        precision = 1 / noise
        precision[:, 1:] += 1 / forward
        precision[:, :-1] += 1 / backward
        return 1 / precision, (1 - self.c * self.data.gaps / forward) / precision[:, 1:]

    def _differences(self, direction: int = 1) -> MarkovChain:
        """The covariance of y's differences, in the role of a precision."""
        noise, steps = self.data.variance[:, ::direction], self.c * self.data.gaps[::direction]
        shared = np.pad(noise[:, 1:-1], ((0, 0), (0, 1)))
        return MarkovChain(steps + (noise[:, :-1] + noise[:, 1:]), shared)
