"""Series in e_j(x) = √2 sin((j − ½)πx), as functions that can be evaluated anywhere."""

from collections.abc import Callable
from functools import cache

import numpy as np
from scipy import fft

from bandviz.arrays import Array, frozen

TERMS = 2**16
# The table has eight points to a period of the last term, so straight lines between them do.
_TABLE = 2**18


@cache
def orders() -> Array:
    return frozen(np.arange(1.0, TERMS + 1))


@cache
def fixed_normals() -> Array:
    """The same in every release: NumPy freezes the stream of its legacy generator."""
    return frozen(np.random.RandomState(0).standard_normal(TERMS))


def first_eigenfunction(x: Array) -> Array:
    return np.asarray(np.sqrt(2) * np.sin(np.pi * x / 2))


def sine_series(coefficients: Array) -> Callable[[Array], Array]:
    """Σ_j coefficients_j·e_j, exact on a fine lattice and linear between its points."""
    table = np.concatenate([[0.0], fft.dst(coefficients, type=2, n=_TABLE) / np.sqrt(2)])

    def evaluate(x: Array) -> Array:
        position = x * _TABLE
        left = np.minimum(position.astype(np.intp), _TABLE - 1)
        return np.asarray(table[left] + (position - left) * (table[left + 1] - table[left]))

    return evaluate
