"""Unequal noise as one scale and weights of at most 1, which no choice of units can overflow."""

import numpy as np

from bandviz.arrays import Array
from bandviz.model.sample import Sample


def least_sigma(sample: Sample) -> float:
    return float(np.min(sample.sigma))


def relative_precision(sample: Sample) -> Array:
    return np.broadcast_to((least_sigma(sample) / sample.sigma) ** 2, sample.n)
