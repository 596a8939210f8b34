"""The smoothing spline's posterior: a free line plus integrated Brownian motion.

The state is the curve's value and slope at each x. Over a gap h with scale c, two things are new
and independent: the turn of the slope, with variance c·h, and the bulge, by which the rise departs
from h times the mean of the two slopes, with variance c·h³/12.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bandviz.arrays import Array, Index
from bandviz.priors.local.likelihood import Likelihood
from bandviz.priors.markov import PairChain, Weights
from bandviz.priors.simultaneous import clustered_quantile, tube_quantile

# Times n. Below this the fit is a straight line with a line's narrow band.
LEAST_SCALE = 1000


@dataclass(frozen=True, eq=False)
class IntegratedSteps:
    """Step i of f′ has prior variance c_i·gap_i in standard units. `c` is (R, n − 1) or (R, 1)."""

    data: Likelihood
    c: Array

    @staticmethod
    def scale_range(data: Likelihood) -> tuple[float, float]:
        """From nearly a line to a curve through every point."""
        return LEAST_SCALE / len(data.x), 1e6 * len(data.x) ** 3

    @property
    def mean(self) -> Array:
        return self.data.level + self.data.unit * (self.data.y - self.residuals)

    @property
    def sd(self) -> Array:
        return np.asarray(self.data.unit * np.sqrt(self._chain.covariance[0]))

    @property
    def slope(self) -> "Slope":
        return Slope(self)

    def simultaneous_quantile(self, level: float) -> Array:
        """q (R,) such that mean ± q·sd holds at least about `level` of the posterior at all x."""
        angles = np.arccos(np.clip(self._chain.neighbour_correlation(0), -1, 1))
        return tube_quantile(angles.sum(axis=1), level)

    def mean_at(self, points: Array) -> Array:
        return self.data.level + self.data.unit * _combine(self._state, *self._cubic(points))

    def sd_at(self, points: Array) -> Array:
        """(R, len(points)), from the cubic's variance plus the bridge's."""
        step, t, beyond = self.data.locate(points)
        length = self.data.gaps[step] * t * (1 - t) + np.abs(beyond)
        variance = self._chain.variance_of(*self._cubic(points))
        return np.asarray(
            self.data.unit * np.sqrt(variance + self._scales[:, step] * length**3 / 3)
        )

    def draws_at(self, points: Array, count: int, rng: np.random.Generator) -> Array:
        """`count` curves from a single sample's posterior, at any `points`."""
        gaps, step, at_x, at_points = self.data.refine(points)
        # One row of normals for each curve, so that asking for more keeps the earlier ones.
        normals = rng.standard_normal((count, len(at_x) + len(gaps), 2))
        turns, bulges = np.moveaxis(normals[:, len(at_x) :], -1, 0) * np.sqrt(
            self._scales[:, step] * gaps
        )
        slopes = np.cumsum(turns, axis=1)
        values = np.cumsum(gaps * (slopes - turns / 2 + bulges / np.sqrt(12)), axis=1)
        free = np.pad(np.stack([values, slopes], axis=-1), ((0, 0), (1, 0), (0, 0)))
        # A free path, moved to pass through a draw of the states at the design points.
        shift = self._chain.deviations(normals[:, : len(at_x)]) - free[:, at_x]
        deviations = free[:, at_points, 0] + _combine(shift, *self._cubic(points))
        return np.asarray(self.mean_at(points) + self.data.unit * deviations)

    def evidence(self) -> tuple[Array, Array]:
        """The log-determinant and the quadratic form of the restricted likelihood, each (R,)."""
        turning, bulging = self._stiffness
        determinant = self._chain.log_determinant - np.log(turning * bulging).sum(axis=1)
        return determinant, np.vecdot(bulging * self.data.rises, self._bulges)

    def roughness(self) -> tuple[Array, Array]:
        """Each step's squared means over their prior variances, and its degrees of freedom."""
        (turning, bulging), half = self._stiffness, self.data.gaps / 2
        turn = self._chain.variance_of((0.0, -1.0), (0.0, 1.0), slice(None))
        bulge = self._chain.variance_of((-1.0, -half), (1.0, -half), slice(None))
        squares = turning * np.diff(self._slopes) ** 2 + bulging * self._bulges**2
        return squares, 2 - turning * turn - bulging * bulge

    def _cubic(self, points: Array) -> tuple[Weights, Weights, Index]:
        """Hermite's weights on the states at either end of each point's step, and that step."""
        step, t, beyond = self.data.locate(points)
        arch, rise = self.data.gaps[step] * t * (1 - t), t * t * (3 - 2 * t)
        this = 1 - rise, arch * (1 - t) + np.minimum(beyond, 0)
        return this, (rise, np.maximum(beyond, 0) - arch * t), step

    @property
    def _scales(self) -> Array:
        return np.broadcast_to(self.c, self.data.rises.shape)

    @property
    def _state(self) -> Array:
        """The mean value and slope (R, n, 2)."""
        return np.stack([self.data.y - self.residuals, self._slopes], axis=-1)

    @cached_property
    def _stiffness(self) -> tuple[Array, Array]:
        """The prior precisions of the turns and of the bulges."""
        data = self.data
        turns = self.c * np.maximum(data.gaps, data.resolution)
        return 1 / turns, 1 / np.maximum(self.c * (data.gaps**3 / 12), data.least_variance)

    @cached_property
    def _chain(self) -> PairChain:
        (turning, bulging), half = self._stiffness, self.data.gaps / 2
        mixed = bulging * half
        tilting = mixed * half
        precision = np.zeros((*self.data.y.shape, 2, 4))
        value, slope = np.moveaxis(precision, (2, 3), (0, 1))
        value[0] = self.data.diagonal + _to_ends(bulging, 1)
        value[1] = _to_ends(mixed, -1)
        value[2, :, :-1] = -bulging - self.data.coupling
        value[3, :, :-1] = mixed
        slope[0] = _to_ends(tilting + turning, 1)
        slope[1, :, :-1] = -mixed
        slope[2, :, :-1] = tilting - turning
        return PairChain.of(precision)

    @cached_property
    def _shift(self) -> Array:
        """The mean state less (y, 0). Solving for this keeps rounding below the noise's size."""
        tension = self._stiffness[1] * self.data.rises
        pulls = _to_ends(tension, -1), _to_ends(tension * self.data.gaps / 2, 1)
        return self._chain.solve(np.stack(pulls, axis=-1))

    @property
    def residuals(self) -> Array:
        return -self._shift[..., 0]

    @property
    def _slopes(self) -> Array:
        return self._shift[..., 1]

    @property
    def _bulges(self) -> Array:
        trapezia = (self._slopes[:, :-1] + self._slopes[:, 1:]) * (self.data.gaps / 2)
        return self.data.rises - np.diff(self.residuals) - trapezia


@dataclass(frozen=True, eq=False)
class Slope:
    """The posterior of f′, in units of y for each unit of x."""

    curve: IntegratedSteps

    @property
    def mean(self) -> Array:
        return self._unit * self.curve._slopes

    @property
    def sd(self) -> Array:
        return np.asarray(self._unit * np.sqrt(self.curve._chain.covariance[2]))

    def simultaneous_quantile(self, level: float) -> Array:
        """Locally the slope is Brownian, and leaves a band as a Markov chain does."""
        return clustered_quantile(self.curve._chain.neighbour_correlation(1), level)

    def mean_at(self, points: Array) -> Array:
        return self._unit * _combine(self.curve._state, *self._parabola(points))

    def sd_at(self, points: Array) -> Array:
        step, t, beyond = self.curve.data.locate(points)
        arch = t * (1 - t)
        length = self.curve.data.gaps[step] * arch * (1 - 3 * arch) + np.abs(beyond)
        variance = self.curve._chain.variance_of(*self._parabola(points))
        return np.asarray(self._unit * np.sqrt(variance + self.curve._scales[:, step] * length))

    @property
    def _unit(self) -> Array:
        return self.curve.data.unit / self.curve.data.span

    def _parabola(self, points: Array) -> tuple[Weights, Weights, Index]:
        """The derivatives of the cubic's weights."""
        step, t, _ = self.curve.data.locate(points)
        gap = self.curve.data.gaps[step]
        # Where the bulge's variance was raised to its floor, only this share bends the slope.
        share = (self.curve._stiffness[1] * self.curve.c)[:, step] * gap**3 / 12
        arch = 6 * t * (1 - t) * share
        return (-arch / gap, 1 - t - arch / 2), (arch / gap, t - arch / 2), step


def _combine(states: Array, this: Weights, following: Weights, step: Index) -> Array:
    """Weighted sums of the `states` (R, n, 2) at the two ends of each step."""
    ends = (this, states[:, step]), (following, states[:, step + 1])
    return np.asarray(sum(weights[k] * end[..., k] for weights, end in ends for k in (0, 1)))


def _to_ends(values: Array, sign: int) -> Array:
    """(R, n): each step's value added at its start, and `sign` times it at its end."""
    total = np.zeros((len(values), values.shape[1] + 1))
    total[:, :-1] = values
    total[:, 1:] += sign * values
    return total
