"""The posterior under a local linear trend: a free line, integrated Brownian motion, and jumps.

The state is the curve's value and slope at each x. Over a gap h, two things are new and
independent: the turn of the slope, with variance c·h, and the bulge, by which the rise departs from
h times the mean of the two slopes, with variance c·h³/12 + a·h. With one c and a = 0, the mean is
the cubic smoothing spline.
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
    """Over gap i, the slope steps with variance c_i·gap_i and the level with jumps_i·gap_i.

    Both are in standard units, and (R, n − 1) or (R, 1).
    """

    data: Likelihood
    c: Array
    jumps: Array | float = 0.0

    @staticmethod
    def scale_range(data: Likelihood) -> tuple[float, float]:
        """From nearly a line to a curve through every point."""
        return LEAST_SCALE / len(data.x), 1e6 * len(data.x) ** 3

    @cached_property
    def mean(self) -> Array:
        return self.data.level + self.data.unit * (self.data.y - self.residuals)

    @cached_property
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
        gap, outside = self.data.gaps[step], np.abs(beyond)
        length, jumps = gap * t * (1 - t) + outside, self._jumps[:, step]
        variance = self._chain.variance_of(*self._cubic(points))
        variance += self._scales[:, step] * length**3 / 3 + jumps * length
        # It is not known how much of the bulge was a jump, and how much a bend.
        variance += jumps * gap * self._bending[:, step] * (t * (1 - t) * (1 - 2 * t)) ** 2
        return np.asarray(self.data.unit * np.sqrt(variance))

    def draws_at(self, points: Array, count: int, rng: np.random.Generator) -> Array:
        """`count` curves from a single sample's posterior, at any `points`."""
        gaps, step, at_x, at_points = self.data.refine(points)
        # One row of normals for each curve, so that asking for more keeps the earlier ones.
        normals = rng.standard_normal((count, len(at_x) + len(gaps), 3))
        turns, bulges, jumps = np.moveaxis(normals[:, len(at_x) :], -1, 0) * np.sqrt(gaps)
        scale = np.sqrt(self._scales[:, step])
        slopes = np.cumsum(scale * turns, axis=1)
        rises = gaps * (slopes + scale * (bulges / np.sqrt(12) - turns / 2))
        values = np.cumsum(rises + np.sqrt(self._jumps[:, step]) * jumps, axis=1)
        free = np.pad(np.stack([values, slopes], axis=-1), ((0, 0), (1, 0), (0, 0)))
        # A free path, moved to pass through a draw of the states at the design points.
        shift = self._chain.deviations(normals[:, : len(at_x), :2]) - free[:, at_x]
        deviations = free[:, at_points, 0] + _combine(shift, *self._cubic(points))
        return np.asarray(self.mean_at(points) + self.data.unit * deviations)

    def evidence(self) -> tuple[Array, Array]:
        """The log-determinant and the quadratic form of the restricted likelihood, each (R,)."""
        turning, bulging = self._stiffness
        determinant = self._chain.log_determinant - np.log(turning * bulging).sum(axis=1)
        return determinant, np.vecdot(bulging * self.data.rises, self._bulges)

    @cached_property
    def level_scores(self) -> Array:
        """(2, R, n − 1): the squared score of each step of the level, and the score's variance.

        Times that step's `jumps`, they are its squared mean over its prior variance, and its
        degrees of freedom.
        """
        half = self.data.gaps / 2
        variance = self._chain.variance_of((-1.0, -half), (1.0, -half), slice(None))
        return self.data.gaps * _scores(self._bulges, variance, self._stiffness[1])

    @cached_property
    def slope_scores(self) -> Array:
        """The same for each step of the slope, and its `c`."""
        variance = self._chain.variance_of((0.0, -1.0), (0.0, 1.0), slice(None))
        turns = _scores(np.diff(self._slopes), variance, self._stiffness[0])
        return self.data.gaps * turns + self.data.gaps**2 / 12 * self.level_scores

    def _cubic(self, points: Array) -> tuple[Weights, Weights, Index]:
        """The weights on the states at either end of each point's step, and that step.

        They are Hermite's, but for the share of the bulge that is a jump: that rises evenly.
        """
        step, t, beyond = self.data.locate(points)
        rise = t + self._bending[:, step] * (t * (1 - t) * (2 * t - 1))
        half = self.data.gaps[step] / 2
        this = 1 - rise, half * (t * (2 - t) - rise) + np.minimum(beyond, 0)
        return this, (rise, half * (t * t - rise) + np.maximum(beyond, 0)), step

    @property
    def _scales(self) -> Array:
        return np.broadcast_to(self.c, self.data.rises.shape)

    @property
    def _jumps(self) -> Array:
        return np.broadcast_to(self.jumps, self.data.rises.shape)

    @cached_property
    def _bending(self) -> Array:
        """The share of each bulge's prior variance that is no jump."""
        bend = self._scales * self.data.gaps**2 / 12 + 1e-300
        return bend / (bend + self.jumps)

    @property
    def _state(self) -> Array:
        """The mean value and slope (R, n, 2)."""
        return np.stack([self.data.y - self.residuals, self._slopes], axis=-1)

    @cached_property
    def _stiffness(self) -> tuple[Array, Array]:
        """The prior precisions of the turns and of the bulges."""
        data = self.data
        turns = self.c * np.maximum(data.gaps, data.resolution)
        bulges = (self.c * (data.gaps**2 / 12) + self.jumps) * data.gaps
        return 1 / turns, 1 / np.maximum(bulges, data.least_variance)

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

    @cached_property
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


def _scores(mean: Array, variance: Array, precision: Array) -> Array:
    """A step's squared score and its variance, from its posterior moments and prior precision."""
    freedom = np.maximum(1 - variance * precision, 1e-15)
    return np.stack([(mean * precision) ** 2, freedom * precision])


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
