"""Gauss–Markov chains of values, or of pairs such as value and slope, in stacked LAPACK calls."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import linalg
from scipy.linalg import lapack

from bandviz.arrays import Array, Index

# The two coefficients of a linear function of a pair.
Weights = tuple[Array | float, Array | float]


@dataclass(frozen=True)
class MarkovChain:
    """R Gaussian vectors of length n.

    `diagonal` (R, n) is the precision's diagonal. `coupling` (R, n) is minus its off-diagonal:
    entry i ties point i to point i + 1, and the last is 0, which keeps the rows apart.
    """

    diagonal: Array
    coupling: Array

    def solve(self, values: Array) -> Array:
        """Covariance times each row of `values` (R, n)."""
        solution, _ = lapack.dpttrs(*self._factors, values.reshape(-1, 1))
        return np.asarray(solution).reshape(values.shape)

    @cached_property
    def variance(self) -> Array:
        """Marginal variances (R, n), from the pivots of elimination in both directions."""
        backward, _ = _factor(self.diagonal.ravel()[::-1], self.coupling.ravel()[-2::-1])
        return 1 / (self.pivots + backward[::-1].reshape(self.diagonal.shape) - self.diagonal)

    @property
    def pivots(self) -> Array:
        """D of the precision's LDLᵀ (R, n); their product is its determinant."""
        return self._factors[0].reshape(self.diagonal.shape)

    @property
    def neighbour_covariance(self) -> Array:
        """Covariance of each point with the next (R, n − 1)."""
        return (self.coupling / self.pivots)[:, :-1] * self.variance[:, 1:]

    @property
    def neighbour_correlation(self) -> Array:
        return self.neighbour_covariance / np.sqrt(self.variance[:, :-1] * self.variance[:, 1:])

    def deviations(self, normals: Array) -> Array:
        """Centred draws (k, n) of a single vector (R = 1), from standard `normals` (k, n)."""
        pivots, multipliers = self._factors
        # L√D·ε has the precision as its covariance, so solving with it gives a draw.
        scaled = normals * np.sqrt(pivots)
        scaled[:, 1:] += multipliers * scaled[:, :-1]
        return np.asarray(lapack.dpttrs(pivots, multipliers, scaled.T)[0].T)

    @cached_property
    def _factors(self) -> tuple[Array, Array]:
        return _factor(self.diagonal.ravel(), self.coupling.ravel()[:-1])


def _factor(diagonal: Array, coupling: Array) -> tuple[Array, Array]:
    pivots, multipliers, failed_at = lapack.dpttrf(diagonal, -coupling, overwrite_e=True)
    if failed_at:
        raise np.linalg.LinAlgError("The precision matrix is not positive definite.")
    return pivots, multipliers


def bridged_variance(
    knots: Array, variance: Array, covariance: Array, rate: Array, points: Array
) -> Array:
    """The interpolant's variance plus the Brownian bridge's; past the ends, that of free motion.

    `covariance` is each knot's with the next, and `rate` the prior's variance per unit of x:
    (R, 1), or one for each gap.
    """
    inside, gaps = np.clip(points, knots[0], knots[-1]), np.diff(knots)
    left = np.minimum(np.searchsorted(knots, inside, side="right") - 1, len(gaps) - 1)
    share = (inside - knots[left]) / gaps[left]
    return np.asarray(
        (1 - share) ** 2 * variance[:, left]
        + share * (1 - share) * (2 * covariance + rate * gaps)[:, left]
        + share**2 * variance[:, left + 1]
        + np.broadcast_to(rate, covariance.shape)[:, left] * abs(points - inside)
    )


@dataclass(frozen=True, eq=False)
class PairChain:
    """R chains of n pairs. Build it with `of`.

    `factor` (R, n, 2, 4) is the precision's lower Cholesky factor: for each member of each pair,
    its column from the diagonal down.
    """

    factor: Array

    @classmethod
    def of(cls, precision: Array) -> "PairChain":
        """`precision` is laid out like `factor`, and is overwritten."""
        factor = linalg.cholesky_banded(
            precision.reshape(-1, 4).T, lower=True, overwrite_ab=True, check_finite=False
        )
        return cls(factor.T.reshape(precision.shape))

    @property
    def log_determinant(self) -> Array:
        """Of each precision (R,)."""
        return np.asarray(2 * np.log(self.factor[..., 0]).sum(axis=(1, 2)))

    def solve(self, values: Array) -> Array:
        """Covariance times each chain's `values` (R, n, 2)."""
        solution, _ = linalg.lapack.dpbtrs(self._bands, values.reshape(-1, 1), lower=True)
        return np.asarray(solution).reshape(values.shape)

    def deviations(self, normals: Array) -> Array:
        """Centred draws (k, n, 2) of a single chain (R = 1), from standard `normals` (k, n, 2)."""
        columns = normals.reshape(len(normals), -1).T
        draws, _ = linalg.lapack.dtbtrs(self._bands, columns, uplo="L", trans="T")
        return np.asarray(draws).T.reshape(normals.shape)

    @cached_property
    def covariance(self) -> Array:
        """(3, R, n): the first member's variance, the pair's covariance, the second's variance.

        Each pair's covariance is linear in the next one's, so all solve one triangular system.
        """
        a, b, c, d, p, q, r = self._regression
        system = np.zeros((*a.shape, 3, 6))
        for row, terms in enumerate(
            [(a * a, 2 * a * b, b * b), (a * c, a * d + b * c, b * d), (c * c, 2 * c * d, d * d)]
        ):
            for column, term in enumerate(terms):
                np.negative(term, out=system[..., row, 3 + column - row])
        fresh = np.stack([p * p + q * q, q * r, r * r], axis=-1).reshape(-1, 1)
        solution, _ = linalg.lapack.dtbtrs(
            system.reshape(-1, 6).T, fresh, uplo="L", trans="T", diag="U", overwrite_b=True
        )
        return np.ascontiguousarray(np.moveaxis(solution.reshape(*a.shape, 3), -1, 0))

    def variance_of(self, this: Weights, following: Weights, at: slice | Index) -> Array:
        """The variance of `this`·(pair i) + `following`·(pair i + 1), for the steps i in `at`."""
        a, b, c, d, p, q, r = (term[:, :-1][:, at] for term in self._regression)
        first, between, second = self.covariance[:, :, 1:][:, :, at]
        u = this[0] * a + this[1] * c + following[0]
        v = this[0] * b + this[1] * d + following[1]
        fresh = (this[0] * p) ** 2 + (this[0] * q + this[1] * r) ** 2
        return np.asarray(fresh + u * (u * first + 2 * v * between) + v * v * second)

    def neighbour_correlation(self, member: int) -> Array:
        """Of the first (0) or second (1) member with its like in the next pair, (R, n − 1)."""
        on_first, on_second = self._regression[2 * member : 2 * member + 2]
        with_first, with_second = self.covariance[member : member + 2, :, 1:]
        sd = np.sqrt(self.covariance[2 * member])
        covariance = on_first[:, :-1] * with_first + on_second[:, :-1] * with_second
        return np.asarray(covariance / (sd[:, :-1] * sd[:, 1:]))

    @property
    def _bands(self) -> Array:
        return self.factor.reshape(-1, 4).T

    @cached_property
    def _regression(self) -> tuple[Array, ...]:
        """A pair is [[a, b], [c, d]] times the next pair plus [[p, q], [0, r]] times normals."""
        first, second = np.moveaxis(self.factor, (2, 3), (0, 1))
        p, r = 1 / first[0], 1 / second[0]
        q = -first[1] * p * r
        a, b = -p * first[2] - q * second[1], -p * first[3] - q * second[2]
        return a, b, -r * second[1], -r * second[2], p, q, r
