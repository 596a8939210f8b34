"""Gaussian vectors with a tridiagonal precision, a whole batch in one LAPACK call."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import lapack

from bandviz.arrays import Array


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
