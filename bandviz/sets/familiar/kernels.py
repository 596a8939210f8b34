"""Stationary kernels, and their expansions on a design."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import linalg

from bandviz.arrays import Array
from bandviz.sets.familiar.base import kept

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


@dataclass(frozen=True, eq=False)
class Expansion:
    """The process as Σ ξ_j φ_j, with independent standard normal ξ_j.

    The φ_j are orthogonal under the design's weights, so the data inform each ξ_j by itself.
    """

    # φ_j at the design points, (n, r).
    functions: Array
    # Their weighted sums of squares, (r,).
    eigenvalues: Array
    # It takes other points to φ_j there.
    at: Callable[[Array], Array]
    nbytes: int


@kept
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
