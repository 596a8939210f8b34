"""The posterior under a flat level plus σ√c·W, on any design and with any noise levels.

x is scaled to [0, 1] and σ is the median noise level. The work is done on the differences of y,
whose covariance is tridiagonal. The precision of f is tridiagonal too, but holds 1/(c·gap), which
swamps the data's weights where two x nearly tie.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bandviz.arrays import Array, interpolate_rows
from bandviz.priors.clusters import clustered_quantile
from bandviz.priors.markov import MarkovChain
from bandviz.priors.restricted import choose_scale, standardise

# Times n. Below this the fit is a flat line with a constant's narrow band, and a weak signal that
# the likelihood took for noise falls outside it.
_LEAST_SCALE = 20


@dataclass(frozen=True)
class FreeLevelPosterior:
    """Posteriors of R samples at `x` (n,): `mean` is (R, n), `c` and `unit` are (R, 1)."""

    x: Array
    mean: Array
    c: Array
    unit: Array
    # Noise variances (R, n), in units of `unit`².
    noise: Array

    @classmethod
    def fit(cls, x: Array, y: Array, sigma: float | Array, c: float | str) -> "FreeLevelPosterior":
        """`y` is (R, n) or (n,). `c` is a number, "likelihood" or "risk"."""
        scaled, noise, level, unit = standardise(np.atleast_2d(y), sigma)
        gaps, steps = _gaps(x), np.diff(scaled)
        pair_noise, shared = _difference_noise(noise)

        def evidence(scale: Array) -> tuple[Array, Array]:
            differences = MarkovChain(scale * gaps + pair_noise, shared)
            return np.log(differences.pivots).sum(axis=1), np.vecdot(
                steps, differences.solve(steps)
            )

        n = len(x)
        # Up to a curve through every point.
        scale = choose_scale(evidence, c, len(scaled), (_LEAST_SCALE / n, 1e6 * n))
        return cls(x, level + unit * _smooth(scaled, noise, scale * gaps), scale, unit, noise)

    @property
    def sd(self) -> Array:
        return self.unit * np.sqrt(self._moments[0])

    @property
    def neighbour_correlation(self) -> Array:
        variance, covariance = self._moments
        return covariance / np.sqrt(variance[:, :-1] * variance[:, 1:])

    def simultaneous_quantile(self, level: float) -> Array:
        """q (R,) such that mean ± q·sd holds `level` of the posterior at all x at once."""
        return clustered_quantile(self.neighbour_correlation, level)

    def mean_at(self, points: Array) -> Array:
        return interpolate_rows(self.x, self.mean, points)

    def sd_at(self, points: Array) -> Array:
        """(R, len(points)), within the design: the interpolant's variance plus the bridge's."""
        variance, covariance = self._moments
        left = np.clip(np.searchsorted(self.x, points, side="right") - 1, 0, len(self.x) - 2)
        share = (points - self.x[left]) / np.diff(self.x)[left]
        between = 2 * covariance + self.c * _gaps(self.x)
        total = (
            (1 - share) ** 2 * variance[:, left]
            + share * (1 - share) * between[:, left]
            + share**2 * variance[:, left + 1]
        )
        return np.asarray(self.unit * np.sqrt(total))

    def draws_at(self, points: Array, count: int, rng: np.random.Generator) -> Array:
        """`count` curves from a single sample's posterior; `points` ascend and include every x.

        The error of smoothing a draw from the prior is a draw of the posterior's deviation.
        """
        n = len(self.x)
        normals = rng.standard_normal((count, n + len(points)))
        path = np.cumsum(normals[:, n:] * np.sqrt(self.c * np.pad(_gaps(points), (1, 0))), axis=1)
        noise = np.broadcast_to(self.noise, (count, n))
        seen = path[:, np.searchsorted(points, self.x)] + normals[:, :n] * np.sqrt(noise)
        smoothed = interpolate_rows(self.x, _smooth(seen, noise, self.c * _gaps(self.x)), points)
        return self.mean_at(points) + self.unit * (path - smoothed)

    @cached_property
    def _moments(self) -> tuple[Array, Array]:
        """Variances (R, n) and neighbour covariances (R, n − 1), by filtering from both ends."""
        increments = self.c * _gaps(self.x)
        forward = _predicted_variance(self.noise, increments)
        backward = _predicted_variance(self.noise[:, ::-1], increments[:, ::-1])[:, ::-1]
        precision = 1 / self.noise
        precision[:, 1:] += 1 / forward
        precision[:, :-1] += 1 / backward
        return 1 / precision, (1 - increments / forward) / precision[:, 1:]


def _gaps(x: Array) -> Array:
    return np.asarray(np.diff(x) / (x[-1] - x[0]))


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
