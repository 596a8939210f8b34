"""Array types, and helpers for arrays that are cached and therefore shared."""

import threading
from typing import Any, TypeVar

import numpy as np
from cachetools import LRUCache, cached
from cachetools.keys import hashkey
from numpy.typing import NDArray

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]
Index = NDArray[np.intp]

AnyArray = TypeVar("AnyArray", bound=NDArray[Any])


def frozen(array: AnyArray) -> AnyArray:
    """Make `array` read-only, so that one caller cannot corrupt another's cached copy."""
    array.flags.writeable = False
    return array


def share_between_neighbours(x: Array) -> Array:
    """How far each inner point lies along the way from its left neighbour to its right."""
    return (x[1:-1] - x[:-2]) / (x[2:] - x[:-2])


def below_chord(x: Array, values: Array) -> Array:
    """How far each inner value of (..., len(x)) lies below the line through its two neighbours."""
    left, share = values[..., :-2], share_between_neighbours(x)
    return left + share * (values[..., 2:] - left) - values[..., 1:-1]


def on_unit_interval(points: Array, domain: Array) -> Array:
    """`points` on the scale that takes the first of `domain` to 0 and the last to 1."""
    return np.asarray((points - domain[0]) / (domain[-1] - domain[0]))


def evenly_spread(count: int, most: int) -> Index:
    """At most `most` of the indices below `count`, with the first and the last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)


def interpolate_rows(x: Array, values: Array, at: Array) -> Array:
    """Join each row of `values` (..., len(x)) by straight lines, constant past the ends."""
    if values.size == len(x):
        # NumPy's own walks along ascending points, several times faster than a search for each.
        return np.interp(at, x, values.ravel()).reshape(*values.shape[:-1], *np.shape(at))
    right = np.clip(np.searchsorted(x, at, side="right"), 1, len(x) - 1)
    share = np.clip((at - x[right - 1]) / (x[right] - x[right - 1]), 0, 1)
    return values[..., right - 1] * (1 - share) + values[..., right] * share


_CACHE_BYTES = 128 * 2**20

_cache: LRUCache[Any, Any] = LRUCache(_CACHE_BYTES, getsizeof=lambda value: value.nbytes)


def _by_value(*arguments: Any) -> tuple[Any, ...]:
    return hashkey(*(a.tobytes() if isinstance(a, np.ndarray) else a for a in arguments))


# For matrices that depend on the design and not on y, so that all replicates share them.
shared_by_design = cached(_cache, key=_by_value, lock=threading.Lock())
