"""The posterior under a flat level plus σ√c·W, on any design and with any noise levels.

The domain is scaled to [0, 1], and σ is the median noise level. The work is done on the differences
of y, whose covariance is tridiagonal. The precision of f is tridiagonal too, but holds 1/(c·gap),
which swamps the data's weights where two x nearly tie.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bandviz.arrays import Array, interpolate_rows
from bandviz.priors.empirical import choose_scale, standardise
from bandviz.priors.markov import MarkovChain, bridged_variance
from bandviz.priors.simultaneous import clustered_quantile

# Below c = this/n the fit is a flat line with a constant's narrow band, and a weak signal that the
# likelihood took for noise falls outside it.
LEAST_SCALE = 20


@dataclass(frozen=True)
class FreeLevelPosterior:
    """Posteriors of R samples. `c` and `unit` are (R, 1), and `means` and `noise` (R, knots)."""

    # The design points, after the domain's start if the curve is 0 there.
    knots: Array
    zero_start: bool
    length: float
    means: Array
    c: Array
    unit: Array
    # Noise variances, in units of `unit`².
    noise: Array

    @classmethod
    def fit(
        cls,
        x: Array,
        y: Array,
        sigma: float | Array,
        c: float | str,
        domain: tuple[float, float] | None = None,
        zero_start: bool = False,
    ) -> "FreeLevelPosterior":
        """`y` is (R, n) or (n,). `c` is a number, "likelihood" or "risk"."""
        n, (start, end) = len(x), domain or (x[0], x[-1])
        scaled, noise, level, unit = standardise(np.atleast_2d(y), sigma)
        if zero_start:
            # A pin is an observation of 0 that has next to no noise.
            x, scaled = np.append(start, x), np.hstack([-level / unit, scaled])
            noise = np.pad(noise, ((0, 0), (1, 0)), constant_values=1e-14)
        gaps, steps = np.diff(x) / (end - start), np.diff(scaled)
        pair_noise, shared = _difference_noise(noise)

        def evidence(scale: Array) -> tuple[Array, Array]:
            differences = MarkovChain(scale * gaps + pair_noise, shared)
            return np.log(differences.pivots).sum(axis=1), np.vecdot(
                steps, differences.solve(steps)
            )

        # The range runs up to a curve through every point.
        scale = choose_scale(evidence, c, len(scaled), (LEAST_SCALE / n, 1e6 * n))
        means = level + unit * _smooth(scaled, noise, scale * gaps)
        return cls(x, zero_start, end - start, means, scale, unit, noise)

    @property
    def mean(self) -> Array:
        return self.means[:, self.zero_start :]

    @property
    def sd(self) -> Array:
        return self.unit * np.sqrt(self._moments[0][:, self.zero_start :])

    @property
    def neighbour_correlation(self) -> Array:
        variance, covariance = self._moments
        return (covariance / np.sqrt(variance[:, :-1] * variance[:, 1:]))[:, self.zero_start :]

    def simultaneous_quantile(self, level: float) -> Array:
        return clustered_quantile(self.neighbour_correlation, level)

    def mean_at(self, points: Array) -> Array:
        return interpolate_rows(self.knots, self.means, points)

    def sd_at(self, points: Array) -> Array:
        variance = bridged_variance(self.knots, *self._moments, self.c / self.length, points)
        return np.asarray(self.unit * np.sqrt(variance))

    def draws_at(self, points: Array, count: int, rng: np.random.Generator) -> Array:
        """The error of smoothing a draw from the prior is a draw of the posterior's deviation."""
        knots, n = self.knots, len(self.knots)
        normals = rng.standard_normal((count, n + len(points)))
        steps = np.pad(self._increments(points), ((0, 0), (1, 0)))
        path = np.cumsum(normals[:, n:] * np.sqrt(steps), axis=1)
        noise = np.broadcast_to(self.noise, (count, n))
        seen = path[:, np.searchsorted(points, knots)] + normals[:, :n] * np.sqrt(noise)
        smoothed = interpolate_rows(knots, _smooth(seen, noise, self._increments(knots)), points)
        return self.mean_at(points) + self.unit * (path - smoothed)

    def _increments(self, points: Array) -> Array:
        """The prior variance of the steps between `points`."""
        return self.c * (np.diff(points) / self.length)

    @cached_property
    def _moments(self) -> tuple[Array, Array]:
        """Variances (R, n) and neighbour covariances (R, n − 1), by filtering from both ends."""
        increments = self._increments(self.knots)
        forward = _predicted_variance(self.noise, increments)
        backward = _predicted_variance(self.noise[:, ::-1], increments[:, ::-1])[:, ::-1]
        precision = 1 / self.noise
        precision[:, 1:] += 1 / forward
        precision[:, :-1] += 1 / backward
        return 1 / precision, (1 - increments / forward) / precision[:, 1:]


def _difference_noise(noise: Array) -> tuple[Array, Array]:
    """The noise in each difference of y, and the part that it shares with the next."""
    return noise[:, :-1] + noise[:, 1:], np.pad(noise[:, 1:-1], ((0, 0), (0, 1)))


def _differences(noise: Array, increments: Array) -> MarkovChain:
    """The covariance of y's differences, in the role of a precision."""
    pair_noise, shared = _difference_noise(noise)
    return MarkovChain(increments + pair_noise, shared)


def _smooth(y: Array, noise: Array, increments: Array) -> Array:
    pull = _differences(noise, increments).solve(np.diff(y))
    return np.asarray(y + noise * np.diff(pull, prepend=0.0, append=0.0))


def _predicted_variance(noise: Array, increments: Array) -> Array:
    """The variance of f at each point but the first, given the data before it."""
    return _differences(noise, increments).pivots - noise[:, 1:]
