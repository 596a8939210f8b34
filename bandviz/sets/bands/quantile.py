"""A simultaneous normal quantile that needs no simulation."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from bandviz.arrays import Array

_GROUPS = 32
_TABLE_POINTS = 96


def bonferroni(miss: float, count: int) -> float:
    return float(-special.ndtri(miss / (2 * count)))


def sidak(miss: ArrayLike, count: int) -> Array:
    """q with P(max|Z| > q) ≤ `miss` for `count` standard normals, however they are correlated."""
    return np.asarray(-special.ndtri(-np.expm1(special.log1p(-np.asarray(miss)) / count) / 2))


def chain_quantile(miss: ArrayLike, neighbour_correlation: Array) -> Array:
    """q with P(max|Z| > q) ≤ `miss` for a row of standard normals, given each adjacent pair's ρ.

    Either the first exceeds q or some step crosses ±q (Hunter and Worsley), which bounds the
    probability by 2Φ(−q) + 4 Σ T(q, a), with Owen's T and a² = (1 − |ρ|)/(1 + |ρ|).
    """
    rho = np.abs(neighbour_correlation)
    # Neighbours that agree to rounding are one variable.
    rho = rho[rho < 1 - 1e-14]
    ceiling = sidak(miss, len(rho) + 1)
    if not len(rho):
        return ceiling
    # T is concave in a, so a group's mean a can only raise the bound.
    steps = np.sort(np.sqrt((1 - rho) / (1 + rho)))
    edges = np.linspace(0, len(steps), min(_GROUPS, len(steps)) + 1).astype(int)
    counts = np.diff(edges)
    means = np.add.reduceat(steps, edges[:-1]) / counts
    q = np.linspace(sidak(miss, 1).min(), ceiling.max(), _TABLE_POINTS)
    tail = 2 * special.ndtr(-q) + 4 * special.owens_t(q[:, None], means) @ counts
    # q² is all but linear in the logarithm of the bound.
    root = np.sqrt(np.interp(-np.log(miss), -np.log(tail), q**2))
    return np.asarray(np.minimum(root, ceiling))
