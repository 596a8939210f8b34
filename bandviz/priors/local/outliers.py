"""Lone outliers, which a local scale would otherwise chase."""

import numpy as np

from bandviz.arrays import Array

# In standard deviations of the noise.
_FARTHEST = 2.5


def outlier_variance(y: Array, variance: Array) -> Array:
    """`variance` (R, n), raised to d² where a point lies far beyond both its neighbours, by d."""
    before, after = y[:, :-2], y[:, 2:]
    median = np.clip(y[:, 1:-1], np.minimum(before, after), np.maximum(before, after))
    squares = np.pad((y[:, 1:-1] - median) ** 2, ((0, 0), (1, 1)))
    return np.where(squares > _FARTHEST**2 * variance, squares, variance)
