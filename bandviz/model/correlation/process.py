"""The AR(1) process, with variance 1 and correlation ρ between neighbours."""

import numpy as np
from scipy import linalg

from bandviz.arrays import Array


def variance_inflation(rho: float | Array) -> Array:
    """The most by which AR(1) noise raises the variance of a linear statistic, for ρ ≥ 0."""
    return np.asarray((1 + rho) / (1 - rho))


def correlate(innovations: Array, rho: float) -> Array:
    """Rows (R, n) of independent errors, made stationary AR(1). It is the Cholesky factor's map."""
    scaled = innovations * np.sqrt(1 - rho**2)
    scaled[:, 0] = innovations[:, 0]
    recursion = np.outer([1, -rho], np.ones(scaled.shape[1]))
    return np.ascontiguousarray(linalg.lapack.dtbtrs(recursion, scaled.T, uplo="L")[0].T)
