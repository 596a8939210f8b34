"""Rows that tie in x, or nearly: their means, and what the means' scatter says of the noise."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import special

from bandviz.arrays import Array, Index, frozen
from bandviz.model.sample import Rows

FEWEST_DISTINCT = 5

# The means must scatter more than the tied rows allow, by a margin that has this chance,
_CHANCE = 0.05
# and the typical mean must too, by this factor in variance. A jump does not do that.
_TYPICAL_EXCESS = 1.5
# From this many means on, the typical one is judged against a cubic and not a line.
_FEWEST_FOR_CUBICS = 6
_MEDIAN_SQUARE = special.chdtri(1, 0.5)
# Neighbouring residuals share points: each is worth about this much of an independent one.
_WORTH = 0.5
# A longer series is judged on this many residuals, spread along it.
_MOST_RESIDUALS = 20_000

# A bend is clear from this many standard errors on.
_CLEAR_BEND = 2.0
# Among more than a few x, a shape must stand out by this excess in variance. With less, too few
# of a shared error's bends would be clear to give it away.
_FEW, _EXCESS_WITH_A_SHAPE = 9, 6.0

# Given errors are scaled up if the excess has less than this chance, and is at least this factor.
_CHANCE_OF_ERRORS = 0.005
_LEAST_FACTOR = 1.2
# A squared residual counts for at most this many times the variance, so that features do not.
_CLIP = 9.0
# Fewer means leave too few residuals from cubics to give a size.
_FEWEST_TO_SIZE_BY_CUBICS = 12

# The gaps between bursts are mostly this many times the length of the longest burst.
_BURST_SEPARATION = 4.0
# At least this share of the gaps lies within bursts.
_SHARE_IN_BURSTS = 1 / 3


@dataclass(frozen=True)
class ErrorScale:
    """The factor by which given errors are too small, and the degrees of freedom behind it."""

    factor: float = 1.0
    freedom: float = np.inf


@dataclass(frozen=True, eq=False)
class Pooled:
    """The weighted mean of each run of rows. Build it with `of`."""

    x: Array
    y: Array
    rows: Rows

    @classmethod
    def of(cls, x: Array, y: Array, weights: Array, starts: Index) -> "Pooled":
        """A run begins at each of `starts`."""
        counts, totals = np.diff(starts, append=len(x)), np.add.reduceat(weights, starts)

        def means(values: Array) -> Array:
            # Measured from each run's first value, the mean of equal values is exact.
            offsets = values - np.repeat(values[starts], counts)
            return frozen(values[starts] + np.add.reduceat(weights * offsets, starts) / totals)

        level = means(y)
        scatter = np.add.reduceat(weights * (y - np.repeat(level, counts)) ** 2, starts)
        return cls(means(x), level, Rows(counts, totals, scatter))

    @property
    def tied_freedom(self) -> int:
        return int((self.rows.counts - 1).sum())

    @property
    def within(self) -> float:
        """The variance of a row of weight 1 about its run's mean. There must be a tie."""
        return float(self.rows.scatter.sum() / self.tied_freedom)

    def shared_variance(self, own: float) -> float:
        """The variance of an error that tied rows share, over `own`; 0 unless it is clear.

        `own` is the variance within ties. Only residuals that hold a tie count, since the noise may
        vary along x.
        """
        bends = self._residuals(order=2, at_ties=True) / np.sqrt(own)
        ratio = np.mean(bends**2)
        if special.fdtrc(_WORTH * len(bends), self.tied_freedom, ratio) > _CHANCE:
            return 0.0
        if len(self.x) >= _FEWEST_FOR_CUBICS:
            typical = np.median(self._residuals(order=4, at_ties=True) ** 2) / own
            if typical < _TYPICAL_EXCESS * _MEDIAN_SQUARE:
                return 0.0
        if self._show_one_shape(bends):
            return 0.0
        return float(max(ratio - 1, 0) * np.mean(1 / self.rows.counts))

    def error_scale(self) -> ErrorScale:
        """For weights of 1/error²: from the scatter within ties, or that of the means."""
        # Each is a variance over that of the errors, and its degrees of freedom.
        found = [(self.within, float(self.tied_freedom))] if self.tied_freedom else []
        bends = self._residuals(order=2)
        if not self._show_one_shape(bends):
            ratio = _clipped_variance(bends)
            if len(self.x) >= _FEWEST_TO_SIZE_BY_CUBICS:
                ratio = min(ratio, _clipped_variance(self._residuals(order=4)))
            found.append((ratio, _WORTH * len(bends)))
        clear = [
            (ratio, freedom)
            for ratio, freedom in found
            if ratio >= _LEAST_FACTOR**2
            and special.chdtrc(freedom, freedom * ratio) < _CHANCE_OF_ERRORS
        ]
        ratio, freedom = max(clear, default=(1.0, np.inf))
        return ErrorScale(float(np.sqrt(ratio)), freedom)

    def _show_one_shape(self, bends: Array) -> bool:
        """Whether the clear bends are those of a sigmoid or of one peak or trough.

        Among a few x, such bends are as large as any error, but an error changes their sign at
        almost every x. `bends` are in standard errors.
        """
        if len(self.x) > _FEW and np.mean(bends**2) < _EXCESS_WITH_A_SHAPE:
            return False
        signs = np.sign(bends[np.abs(bends) > _CLEAR_BEND])
        inflections = np.count_nonzero(np.diff(signs))
        if inflections != 2:
            return bool(inflections < 2)
        # A peak is convex, concave and convex again, with its top inside the range.
        return bool(0 < np.argmax(signs[0] * self.y) < len(self.y) - 1)

    def _residuals(self, order: int, at_ties: bool = False) -> Array:
        """Divided differences of the means, over their standard errors for variance 1/weight."""
        stride = len(self.x) // _MOST_RESIDUALS + 1
        near, values, totals, counts = (
            sliding_window_view(column, order + 1)
            for column in (self.x, self.y, self.rows.weights, self.rows.counts)
        )
        kept = np.flatnonzero((counts > 1).any(axis=1)) if at_ties else np.arange(len(near))
        near, values, totals = (windows[kept[::stride]] for windows in (near, values, totals))
        width = near[:, -1:] - near[:, :1]
        weights = np.ones(near.shape)
        for k in range(order + 1):
            apart = (near - near[:, k, None]) / width
            apart[:, k] = 1
            weights = np.asarray(weights / apart, float)
        differences = np.vecdot(weights, values - values[:, :1])
        return np.asarray(differences / np.sqrt(np.vecdot(weights, weights / totals)))


def _clipped_variance(residuals: Array) -> float:
    squares = residuals**2
    variance = np.median(squares) / _MEDIAN_SQUARE
    for _ in range(4):
        variance = np.minimum(squares, _CLIP * variance).mean()
    return float(variance)


def burst_starts(x: Array) -> Index | None:
    """Where each burst begins among distinct ascending `x`; None unless they come in bursts."""
    gaps = np.diff(x)
    best, separation = None, _BURST_SEPARATION
    # Rows belong to one burst while their gaps are within this limit.
    limit = np.quantile(gaps, _SHARE_IN_BURSTS, method="higher")
    while len(breaks := np.flatnonzero(gaps > limit)) + 1 >= FEWEST_DISTINCT:
        starts, ends = np.append(0, breaks + 1), np.append(breaks, len(gaps))
        apart = np.quantile(gaps[breaks], 0.25) / np.max(x[ends] - x[starts])
        if apart > separation:
            best, separation = starts, apart
        limit = max(2 * limit, gaps[breaks].min())
    return best
