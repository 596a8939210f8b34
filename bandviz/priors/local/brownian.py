"""The posterior under a free level plus Brownian motion with a scale of its own on each step."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bandviz.arrays import Array, interpolate_rows
from bandviz.priors.free_level import LEAST_SCALE
from bandviz.priors.local.likelihood import Likelihood
from bandviz.priors.markov import MarkovChain
from bandviz.priors.simultaneous import clustered_quantile


@dataclass(frozen=True, eq=False)
class BrownianSteps:
    """Step i of f has prior variance c_i·gap_i in standard units. `c` is (R, n − 1) or (R, 1)."""

    data: Likelihood
    c: Array

    @staticmethod
    def scale_range(data: Likelihood) -> tuple[float, float]:
        """From nearly a constant to a curve through every point."""
        return LEAST_SCALE / len(data.x), 1e6 * len(data.x)

    @property
    def mean(self) -> Array:
        return self.data.level + self.data.unit * (self.data.y - self.residuals)

    @property
    def sd(self) -> Array:
        return self.data.unit * np.sqrt(self._chain.variance)

    def simultaneous_quantile(self, level: float) -> Array:
        """q (R,) such that mean ± q·sd holds `level` of the posterior at all x at once."""
        return clustered_quantile(self._chain.neighbour_correlation, level)

    def mean_at(self, points: Array) -> Array:
        return interpolate_rows(self.data.x, self.mean, points)

    def sd_at(self, points: Array) -> Array:
        """(R, len(points)), from the interpolant's variance plus the bridge's."""
        step, share, beyond = self.data.locate(points)
        variance = self._chain.variance
        between = 2 * self._chain.neighbour_covariance + self.c * self.data.gaps
        total = (1 - share) * ((1 - share) * variance[:, step] + share * between[:, step])
        total += share**2 * variance[:, step + 1] + self._scales[:, step] * np.abs(beyond)
        return np.asarray(self.data.unit * np.sqrt(total))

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
