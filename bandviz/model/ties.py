"""Rows that tie in x, and whether they share an error, as technical replicates do."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import special

from bandviz.arrays import Array

# The means must scatter more than the tied rows allow, by a margin that has this chance,
_CHANCE = 0.05
# and the typical mean must too, by this factor in variance. A bend or a jump does not do that.
_TYPICAL_EXCESS = 1.5
# From this many means on, the typical one is judged against a cubic and not a line.
_FEWEST_FOR_CUBICS = 6
_MEDIAN_SQUARE = special.chdtri(1, 0.5)
# Neighbouring residuals share points: each is worth about this much of an independent one.
_WORTH = 0.5


def shared_variance(x: Array, means: Array, counts: Array, own: float) -> float:
    """The variance of an error that tied rows share, over `own`; 0 unless it is clear.

    `means` (n,) are of `counts` rows at each distinct `x`, and `own` is the variance within ties.
    """
    ratios = _ratios(x, means, counts, own, order=2)
    ratio = ratios.mean()
    if special.fdtrc(_WORTH * len(ratios), (counts - 1).sum(), ratio) > _CHANCE:
        return 0.0
    if len(x) >= _FEWEST_FOR_CUBICS:
        typical = np.median(_ratios(x, means, counts, own, order=4))
        if typical < _TYPICAL_EXCESS * _MEDIAN_SQUARE:
            return 0.0
    return float(max(ratio - 1, 0) * np.mean(1 / counts))


def _ratios(x: Array, means: Array, counts: Array, own: float, order: int) -> Array:
    """Squared divided differences of the means, over the variance that `own` gives them.

    Only those that hold a tie are kept, since the noise may vary along x.
    """
    near, values, rows = (sliding_window_view(v, order + 1) for v in (x, means, counts))
    width = near[:, -1:] - near[:, :1]
    weights = np.ones(near.shape)
    for k in range(order + 1):
        apart = (near - near[:, k, None]) / width
        apart[:, k] = 1
        weights /= apart
    differences = np.vecdot(weights, values - values[:, :1])
    ratios = differences**2 / (own * np.vecdot(weights, weights / rows))
    return np.asarray(ratios[(rows > 1).any(axis=1)])
