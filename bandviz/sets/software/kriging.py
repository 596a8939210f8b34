"""Gaussian process regression with a free level and a stationary kernel, for many samples."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import linalg

from bandviz.arrays import Array, Index
from bandviz.sets.software.base import shared_by_design

# Eigenvalues below this share of the largest are rounding error.
_NEGLIGIBLE = 1e-14
# Bumps this many length scales apart, and reaching this far past the ends, sum to the RBF
# kernel to within 1e-13.
_BUMP_SPACING, _BUMP_MARGIN = 0.4, 4.0

# Each takes a distance in length scales.
CORRELATIONS: dict[str, Callable[[Array], Array]] = {
    "rbf": lambda d: _decay(d**2 / 2),
    "matern12": lambda d: _decay(d),
    "matern32": lambda d: (1 + 3**0.5 * d) * _decay(3**0.5 * d),
    "matern52": lambda d: (1 + 5**0.5 * d + 5 / 3 * d**2) * _decay(5**0.5 * d),
}

# Length scales, as shares of the domain, are powers of two between these.
SHORTEST_POWER, LONGEST_POWER = -8, 2
# Logs of kernel variance over noise variance. Past the last, the noise is lost in rounding.
LOG_RATIOS = np.linspace(np.log(1e-6), np.log(1e10), 149)


@dataclass(frozen=True, eq=False)
class Expansion:
    """The process as Σ ξ_j φ_j, with independent standard normal ξ_j.

    The φ_j are orthogonal under the design's weights, so the data inform each ξ_j by itself.
    """

    # φ_j at the design points, (n, r).
    functions: Array
    # Their weighted sums of squares, (r,).
    eigenvalues: Array
    # Evaluates every φ_j at other points.
    at: Callable[[Array], Array]
    nbytes: int


@shared_by_design
def expansion(kernel: str, length: float, t: Array, weights: Array) -> Expansion:
    """On the points `t` in [0, 1]."""
    margin = _BUMP_MARGIN * length
    centres = np.arange(-margin, 1 + margin, _BUMP_SPACING * length)
    if kernel == "rbf" and len(centres) < len(t):
        return _from_bumps(centres, length, t, weights)
    root = np.sqrt(weights)

    def weighted_kernel(points: Array) -> Array:
        return CORRELATIONS[kernel](np.abs(points[:, None] - t) / length) * root

    values, vectors = _spectrum(root[:, None] * weighted_kernel(t))
    functions = vectors * np.sqrt(values) / root[:, None]

    def at(points: Array) -> Array:
        return np.asarray(weighted_kernel(points) * root @ functions / values)

    return Expansion(functions, values, at, functions.nbytes)


def _from_bumps(centres: Array, length: float, t: Array, weights: Array) -> Expansion:
    """The RBF process is white noise blurred by a Gaussian, so few terms do at any n."""
    height = (_BUMP_SPACING * (2 / np.pi) ** 0.5) ** 0.5

    def bumps(points: Array) -> Array:
        return np.asarray(height * _decay(((points[:, None] - centres) / length) ** 2))

    on_design = bumps(t)
    weighted = on_design * np.sqrt(weights)[:, None]
    values, vectors = _spectrum(weighted.T @ weighted)
    functions = on_design @ vectors
    size = functions.nbytes + vectors.nbytes
    return Expansion(functions, values, lambda points: bumps(points) @ vectors, size)


def _spectrum(matrix: Array) -> tuple[Array, Array]:
    values, vectors = linalg.eigh(matrix, driver="evd", overwrite_a=True, check_finite=False)
    real = values > _NEGLIGIBLE * values[-1]
    return values[real], vectors[:, real]


def _decay(exponent: Array) -> Array:
    # Products of still smaller numbers are subnormal, and many times slower.
    return np.exp(-np.minimum(exponent, 60))


@dataclass(frozen=True, eq=False)
class Kriging:
    prior: Expansion
    weights: Array
    # (R, n), each row with a weighted mean of 0.
    y: Array

    def deviance(self, ratios: Array) -> Array:
        """−2 log marginal likelihood, less a constant: (R, K) for `ratios` (R, K) or (1, K)."""
        scores, level_scores = self._scores, self._level_scores
        signal = ratios[..., None] * self.prior.eigenvalues
        variances = ratios[..., None] / (1 + signal)
        precision = self._level_precision(variances)
        explained = _row_products(variances, scores**2)
        explained += _row_products(variances, scores * level_scores) ** 2 / precision
        return np.asarray(np.log1p(signal).sum(axis=-1) + np.log(precision) - explained)

    def best_ratio(self) -> tuple[Array, Array]:
        """The likeliest ratio and its deviance, (R,), from a parabola through a grid's best."""
        deviance, rows = self.deviance(np.exp(LOG_RATIOS)[None]), np.arange(len(self.y))
        best = deviance.argmin(axis=1)
        middle = np.clip(best, 1, len(LOG_RATIOS) - 2)
        left, centre, right = (deviance[rows, middle + step] for step in (-1, 0, 1))
        bend = np.maximum(left - 2 * centre + right, 1e-12)
        shift = np.where(best == middle, (left - right) / (2 * bend), 0)
        ratio = np.exp(LOG_RATIOS[best] + shift * (LOG_RATIOS[1] - LOG_RATIOS[0]))
        return ratio, deviance[rows, best] - bend * shift**2 / 2

    def posterior(self, ratio: Array, fill: Array) -> tuple[Array, Array, Array]:
        """The mean and variance at the design and then at `fill`; neighbours' covariance."""
        n, design = len(self.weights), self.prior.functions
        functions = np.vstack([design, self.prior.at(fill)]) if fill.size else design
        variances = ratio[:, None] / (1 + ratio[:, None] * self.prior.eigenvalues)
        precision = self._level_precision(variances)[:, None]
        coefficients = variances * self._scores
        level = -(coefficients @ self._level_scores)[:, None] / precision
        # The share of the level that the kernel's own fit leaves to the free term.
        left = 1 - (variances * self._level_scores) @ functions.T
        mean = coefficients @ functions.T + level * left
        variance = variances @ (functions**2).T + left**2 / precision
        # In a gap, part of the process is independent of its values at the design.
        unseen = np.maximum(1 - (functions[n:] ** 2).sum(axis=1), 0)
        variance[:, n:] += ratio[:, None] * unseen
        covariance = variances @ (design[1:] * design[:-1]).T
        return mean, variance, covariance + left[:, 1:n] * left[:, : n - 1] / precision

    @cached_property
    def _scores(self) -> Array:
        return np.asarray(self.y * self.weights @ self.prior.functions)

    @cached_property
    def _level_scores(self) -> Array:
        return self.weights @ self.prior.functions

    def _level_precision(self, variances: Array) -> Array:
        total = self.weights.sum()
        return np.asarray(np.maximum(total - variances @ self._level_scores**2, 1e-15 * total))


def _row_products(matrices: Array, rows: Array) -> Array:
    """(R, K) from `rows` (R, r) and one matrix (K, r) for each, or one for all."""
    if len(matrices) == 1:
        return np.asarray(rows @ matrices[0].T)
    return np.asarray(np.einsum("ikj,ij->ik", matrices, rows))


def likeliest_length(
    deviance: Callable[[float, Index], Array], count: int, coarse: int, halvings: int
) -> Array:
    """For each of `count` samples; `deviance` takes a length and the numbers of some samples.

    The search tries every `coarse` power of two, then halves the step about the best. All samples
    thus take their lengths from one short grid, and share the expansion at each length.
    """
    everyone = np.arange(count)
    powers = np.arange(SHORTEST_POWER, LONGEST_POWER + 1, coarse, dtype=float)
    table = np.array([deviance(2.0**power, everyone) for power in powers])
    best, least = powers[table.argmin(axis=0)], table.min(axis=0)
    for step in coarse / 2 ** np.arange(1, halvings + 1):
        for tried in (best - step, best + step):
            for power in np.unique(tried[(tried > SHORTEST_POWER) & (tried < LONGEST_POWER)]):
                rows = np.flatnonzero(tried == power)
                found = deviance(2.0**power, rows)
                better = found < least[rows]
                best[rows[better]], least[rows[better]] = power, found[better]
    return np.asarray(2.0**best)
