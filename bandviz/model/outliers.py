"""Rows that stand out from their neighbours: lone outliers, wild values and tall features.

A lone outlier is part of the noise, and must count in its size. A wild value or a tall feature of
the curve must not, or the estimate would grow until the feature vanished in it.
"""

import numpy as np
from scipy import ndimage, special

from bandviz.arrays import Array, Mask

MEDIAN_SQUARE = float(special.chdtri(1, 0.5))
# These three are in standard deviations of the noise.
LONE = 2.5
WILD = 30.0
_TALL = 4.5
_SURGE = 3.0
_SHORTEST_SURGE = 3
# The noise that a wild value is measured by leaves out this share of the rows, the most extreme.
_TRIMMED = 0.03
# The pilot estimate of the noise takes medians over this many blocks, unless they get too short.
_BLOCKS = 8
_SHORTEST_BLOCK = 20


def beyond_neighbours(y: Array) -> Array:
    """How far each point of `y` (R, n) lies above both its neighbours or, if negative, below."""
    before, after = y[:, :-2], y[:, 2:]
    median = np.clip(y[:, 1:-1], np.minimum(before, after), np.maximum(before, after))
    excess = np.zeros_like(y)
    excess[:, 1:-1] = y[:, 1:-1] - median
    return excess


def lone_excess(y: Array) -> Array:
    """`beyond_neighbours`, but 0 where those neighbours lead up to the point, as at a peak."""
    # An end row has the next two as its neighbours.
    around = np.hstack([y[:, [3, 2]], y, y[:, [-3, -4]]])
    excess = beyond_neighbours(around)[:, 2:-2]
    far_before, before, after, far_after = (around[:, k : k + y.shape[1]] for k in (0, 1, 3, 4))
    side, size = np.sign(excess), np.abs(excess)
    shoulders = np.minimum(side * (before - far_before), side * (after - far_after))
    return np.where((shoulders < size / 4) & (np.abs(after - before) < size / 2), excess, 0.0)


def wild_square(squares: Array, least_variance: float | Array) -> Array:
    """(R, 1): the square of `WILD` times the noise that all but the largest `squares` show."""
    n = squares.shape[1]
    kept = n - 2 * int(np.ceil(_TRIMMED * n))
    variance = np.partition(squares, kept, axis=1)[:, :kept].mean(axis=1, keepdims=True)
    return np.asarray(WILD**2 * np.maximum(variance, least_variance))


def wild_excess(y: Array, least_variance: float | Array) -> Array:
    """`lone_excess` where it is over `WILD` times the noise of the other rows, and 0 elsewhere."""
    squares = np.diff(y) ** 2
    limit = wild_square(squares / 2, least_variance)
    if (squares <= limit).all():
        return np.zeros_like(y)
    excess = lone_excess(y)
    return np.where(excess**2 > limit, excess, 0.0)


def tall_features(y: Array, squares: Array, least_variance: float) -> Mask:
    """The rows (R, n) whose squared residuals, `squares`, show the curve and not the noise.

    Such residuals are far larger than most nearby. Unlike heavy tails or a burst of noise, they
    come from no lone point and no zigzag.
    """
    pilot = np.maximum(_block_medians(squares) / MEDIAN_SQUARE, least_variance)
    if (squares <= _TALL**2 * pilot).all():
        return np.zeros(y.shape, dtype=bool)
    lone = widened(lone_excess(y) ** 2 > LONE**2 * pilot, 1)
    turns = beyond_neighbours(y) ** 2 > LONE**2 * pilot
    zigzag = widened(turns & np.roll(turns, 1, axis=1), 2)
    pilot = pilot + np.mean(np.minimum(squares, WILD**2 * pilot) * lone, axis=1, keepdims=True)
    tall = (squares > _TALL**2 * pilot) & ~(lone | zigzag)
    # Amounts that surge bring their own noise, zigzags and all.
    sustained = ndimage.grey_opening(y, size=(1, _SHORTEST_SURGE))
    surge = sustained > _SURGE * (_block_medians(y) + np.sqrt(pilot))
    return widened(tall | (surge & (y >= 0).all(axis=1, keepdims=True)), 2)


def widened(marked: Mask, rows: int) -> Mask:
    return np.asarray(ndimage.maximum_filter1d(marked, 2 * rows + 1, axis=1))


def _block_medians(squares: Array) -> Array:
    """At each row, a median of the `squares` (R, n) nearby."""
    n = squares.shape[1]
    blocks = np.array_split(squares, np.clip(n // _SHORTEST_BLOCK, 1, _BLOCKS), axis=1)
    medians = np.stack([np.median(block, axis=1) for block in blocks], axis=1)
    # A feature may fill one block, and chance may leave one too quiet.
    medians -= beyond_neighbours(medians)
    return np.repeat(medians, [block.shape[1] for block in blocks], axis=1)
