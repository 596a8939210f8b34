"""Estimates of the noise level that fit no curve (Gasser et al. 1986)."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
from scipy import ndimage

from bandviz.arrays import Array, Mask
from bandviz.model.freedom import DegreesOfFreedom
from bandviz.model.outliers import MEDIAN_SQUARE, tall_features, widened, wild_excess, wild_square

# The window reaches this share of the points to either side,
_WINDOW_SHARE = 1 / 12
# and further where that would hold fewer degrees of freedom than this.
_FEWEST_EACH_SIDE = 10
# No stretch counts as quieter than this share of the mean variance.
_QUIETEST = 1e-6
# Neighbouring residuals share points: each is worth this much of an independent one.
_LINE_FREEDOM = 18 / 35
# The weight of a row on a tall feature. It is not 0, so that no window is empty.
_LEFT_OUT = 1e-6
# Under heavy tails the estimate moves towards that of a window this many times as wide.
_WIDER = 4
# The excess kurtosis that normal noise can show by chance.
_CHANCE_KURTOSIS = 0.5
# Fewer rows cannot tell curvature from chance, and more lie too close for it to matter.
_ROWS_FOR_HIGHER_ORDERS = range(25, 20_000)
# Higher differences count in full where their mean square is under the first of these shares of
# the second differences', and not at all over the second. AR(1) noise leaves at least 0.8.
_CLEAR_SHARE, _UNCLEAR_SHARE = 0.25, 0.5
# The level of counts is their mean under these weights.
_LEVEL_WEIGHTS = np.array([1, 2, 3, 2, 1]) / 9
# A surge with a larger relative error than this would itself pass for noise.
_MOST_RELATIVE = 0.3
# Noise may be in proportion to a level that spans this factor, if that fits by this much deviance.
_WIDE_RANGE, _CLEARLY_BETTER = 4, 2
# Past this relative error, the allowance for heavy tails serves better.
_MOST_IN_PROPORTION = 0.5
# That level is averaged over one part in this many of the rows, to either side.
_LEVEL_WINDOWS = 16


class NoiseEstimator(Protocol):
    @property
    def freedom(self) -> DegreesOfFreedom: ...

    def __call__(self, y: Array) -> Array:
        """The standard deviation of `y` (R, n): (R, 1) if it is constant, or else (R, n)."""


@dataclass(frozen=True)
class SecondDifferences:
    """One noise level for `n` points whose neighbours lie close on the curve."""

    n: int

    def __call__(self, y: Array) -> Array:
        return np.asarray(np.sqrt(np.mean(np.diff(y, 2) ** 2, axis=-1, keepdims=True) / 6))

    @property
    def freedom(self) -> DegreesOfFreedom:
        """Satterthwaite's count, which allows for the points that the differences share."""
        count = 18 * (self.n - 2) ** 2 / (35 * (self.n - 2) - 18)
        return DegreesOfFreedom(count, count)


@dataclass(frozen=True, eq=False)
class NeighbourResiduals:
    """An estimator for means of `counts` (n,) observations at distinct ascending `x` (n,).

    Where tied observations differ, their sum of squares `within` (n,) measures the noise.
    Elsewhere the residual from the line through the two neighbours does.
    """

    x: Array
    counts: Array
    within: Array
    # The variance of rounding y to its finest step: equal values do not prove an absence of noise.
    rounding: float
    local: bool
    # Whether a local estimate is drawn towards the overall one, as far as it could vary by chance.
    shrunk: bool = False
    # Whether to allow for what real data bring: tall features, wild values and heavy tails.
    robust: bool = True

    def __call__(self, y: Array) -> Array:
        """The standard deviation (R, n) of each mean in `y` (R, n)."""
        if self.robust:
            variance = self._robust_variance(y - wild_excess(y, self.rounding))
        else:
            variance = self._shrunk(self._average(self._squares(y, 2), self._freedom[None]))
        return np.asarray(np.sqrt(variance / self.counts))

    @cached_property
    def freedom(self) -> DegreesOfFreedom:
        overall = local = float(self._worth.sum())
        if self.local:
            # Satterthwaite's count at each point, and then their harmonic mean.
            window = self._window_sums(np.eye(1, len(self.x), len(self.x) // 2))[0]
            each = self._window_sums(self._worth[None]) * window.sum() / (window @ window)
            local = min(float(1 / np.mean(1 / each)), overall)
        from_ties = self._freedom @ (self.within > 0) / self._freedom.sum()
        return DegreesOfFreedom(overall, local, float(from_ties))

    def _robust_variance(self, y: Array) -> Array:
        squares, tied = self._squares(y, 2), self.within > 0
        each = squares / np.maximum(self._freedom, 1)
        tall = tall_features(y, each, self.rounding) & ~tied
        wild_ties = tied & (each > wild_square(each, self.rounding))
        left_out = tall | wild_ties
        squares = np.where(left_out, 0.0, squares)
        weights = self._freedom * np.where(left_out, _LEFT_OUT, 1.0)
        variance = self._average(squares, weights)

        kurtosis = np.mean((each * ~left_out / variance) ** 2, axis=1, keepdims=True)
        # Heavy tails make a mean of squares this many times as variable as normal noise does.
        heaviness = np.maximum((kurtosis - _CHANCE_KURTOSIS - 1) / 2, 1)
        if self.local and (heaviness > 1).any():
            wide = self._average(squares, weights, _WIDER)
            variance = wide + (variance - wide) / heaviness**2

        variance = self._shrunk(self._without_curvature(variance, y, left_out))
        in_proportion = self._variance_in_proportion(variance, y, each, left_out)
        variance = np.maximum(variance, self._variance_of_surges(variance, y, tall))
        variance = np.maximum(variance, in_proportion)
        return np.where(wild_ties, each, variance)

    def _without_curvature(self, variance: Array, y: Array, left_out: Mask) -> Array:
        """`variance`, lowered where the curve bends so fast that higher differences are smaller."""
        if len(self.x) not in _ROWS_FOR_HIGHER_ORDERS:
            return variance
        kept = ~widened(left_out, 2)
        kept[:, :3] = kept[:, -3:] = False
        squares = [self._squares(y, order) / variance for order in (2, 4, 6)]
        terms = kept * np.stack([np.broadcast_to(self._freedom, y.shape), *squares])
        sums = self._window_sums(terms) if self.local else terms.sum(axis=2, keepdims=True)
        expected, second, *higher = sums + _LEFT_OUT
        # Where the rows nearby gave little of the variance, their curvature explains little of it.
        share = 1 - (second - np.minimum(*higher)) / np.maximum(second, 0.7 * expected)
        weight = np.clip((_UNCLEAR_SHARE - share) / (_UNCLEAR_SHARE - _CLEAR_SHARE), 0, 1)
        lowered = variance * share**weight
        # Higher differences have few degrees of freedom, so a dip in them is put down to chance.
        least = np.minimum(variance, np.quantile(lowered, 0.6, axis=1, keepdims=True))
        return np.asarray(np.maximum(lowered, np.maximum(least, self.rounding)))

    def _variance_of_surges(self, variance: Array, y: Array, tall: Mask) -> Array:
        """The variance where amounts rise too briefly for the window to follow, and 0 elsewhere.

        It is φ·level for counts, plus (r·level)² on a tall feature, as in a negative binomial.
        The relative error r is no more than the rows around have, nor than the feature's own show.
        """
        amounts = (y >= 0).all(axis=1, keepdims=True)
        counted = amounts & (y == np.round(y)).all(axis=1, keepdims=True)
        if not (self.local and (counted | (amounts & tall)).any()):
            return np.zeros_like(variance)
        y, weights = np.abs(y) + np.sqrt(self.rounding), np.where(tall, _LEFT_OUT, 1.0)
        usual = self._window_sums(weights * y) / self._window_sums(weights)
        # A row that fell low by chance is no less noisy than its neighbours.
        own = np.minimum(ndimage.maximum_filter1d(y, 3), 2 * y + 2 * usual)
        level = np.where(tall, own, ndimage.convolve1d(y, _LEVEL_WEIGHTS, mode="nearest"))

        dispersion = variance / usual
        dispersion = np.maximum(dispersion, np.minimum(dispersion.mean(axis=1, keepdims=True), 1))
        relative = np.zeros((len(y), 1))
        high = amounts & tall & (ndimage.minimum_filter1d(y, 3) > 3 * usual)
        if high.any():
            scatter = np.minimum(self._squares(np.log(y), 2), self._squares(np.log(y), 4))
            # Both terms are generous, since a median of a few squares is a poor estimate.
            scatter = 3 * scatter / MEDIAN_SQUARE - 12 * counted / level
            for row in np.flatnonzero(high.any(axis=1)):
                relative[row] = np.clip(np.median(scatter[row, high[row]]), 0, _MOST_RELATIVE**2)
        relative = np.minimum(relative, variance / usual**2)
        grown = counted * dispersion * level + tall * relative * level**2
        return np.where(level > usual + np.sqrt(variance), grown, 0.0)

    def _variance_in_proportion(
        self, variance: Array, y: Array, each: Array, left_out: Mask
    ) -> Array:
        """(r·level)² where one relative error r explains `each` square clearly better, and else 0.

        A window lags behind such noise where the curve grows exponentially, most of all at its end.
        """
        positive = (y > 0).all(axis=1, keepdims=True)
        if not (self.local and positive.any()):
            return np.zeros_like(variance)
        y = np.where(positive, y, 1.0)
        # The level is a mean of many rows: weights that followed a row's own noise would bias the
        # fit down. Reflected through its ends, exponential growth keeps its level there.
        side = max(1, len(self.x) // _LEVEL_WINDOWS)
        logs = np.pad(np.log(y), ((0, 0), (side, side)), "reflect", reflect_type="odd")
        level = np.exp(ndimage.uniform_filter1d(logs, 2 * side + 1)[:, side:-side])
        # A tall feature on a flat baseline says nothing of how the noise grows.
        highest = (level * ~left_out).max(axis=1, keepdims=True)
        wide = highest > _WIDE_RANGE * level.min(axis=1, keepdims=True)
        if not wide.any():
            return np.zeros_like(variance)
        squares = self._squares(np.log(y), 2) / np.where(self.within > 0, y**2, 1)
        kept = np.where(left_out, _LEFT_OUT, 1.0)
        relative = np.sum(kept * squares, axis=1) / (kept @ self._freedom)
        grown = np.maximum(relative[:, None] * level**2, self.rounding)
        gain = (kept * (np.log(variance / grown) + each / variance - each / grown)) @ self._worth
        chosen = (gain > _CLEARLY_BETTER) & (relative < _MOST_IN_PROPORTION**2)
        return np.where(wide & chosen[:, None], grown, 0.0)

    def _squares(self, y: Array, order: int) -> Array:
        """(R, n): the scatter of tied rows, or else a squared difference of an even `order`."""
        weights, half = _difference_weights(self.x, self.counts, order), order // 2
        runs, squares = len(self.x) - order, np.zeros_like(y)
        middle = y[:, half:-half]
        others = (k for k in range(order + 1) if k != half)
        squares[:, half:-half] = (
            sum(weights[k] * (y[:, k : k + runs] - middle) for k in others) ** 2
        )
        return np.where(self.within > 0, self.within, squares)

    def _average(self, squares: Array, weights: Array, widening: int = 1) -> Array:
        variance = squares.sum(axis=1, keepdims=True) / weights.sum(axis=1, keepdims=True)
        if self.local:
            # Where every row nearby was left out, the overall variance is all that remains.
            sums = self._window_sums(squares + (weights < 1) * weights * variance, widening)
            variance = np.maximum(sums / self._window_sums(weights, widening), _QUIETEST * variance)
        return np.asarray(np.maximum(variance, self.rounding))

    def _shrunk(self, variance: Array) -> Array:
        chance = 2 / self.freedom.local - 2 / self.freedom.overall
        if not self.shrunk or chance <= 0:
            return variance
        spread = np.log(variance).var(axis=1, keepdims=True)
        overall = variance.mean(axis=1, keepdims=True)
        return np.asarray(variance * (overall / variance) ** (chance / np.maximum(spread, chance)))

    @cached_property
    def _worth(self) -> Array:
        return self._freedom * np.where(self.within > 0, 1, _LINE_FREEDOM)

    @cached_property
    def _freedom(self) -> Array:
        return np.where(self.within > 0, self.counts - 1, np.pad(np.ones(len(self.x) - 2), 1))

    def _window_sums(self, values: Array, widening: int = 1) -> Array:
        """Sums of each row under a tapered window: a box, then one of half its reach."""
        n = len(self.x)
        reach = widening * np.ceil(max(n * _WINDOW_SHARE, _FEWEST_EACH_SIDE / self._freedom.mean()))
        for side in (int(reach), int(reach) // 2):
            running = np.zeros((*values.shape[:-1], n + 2 * side + 1))
            running[..., side + 1 : side + 1 + n] = values
            np.cumsum(running, axis=-1, out=running)
            values = running[..., 2 * side + 1 :] - running[..., :n]
        return values


def _difference_weights(x: Array, counts: Array, order: int) -> Array:
    """(order + 1, n − order): divided differences, scaled to have the variance of one row."""
    runs = len(x) - order
    near = np.stack([x[k : k + runs] for k in range(order + 1)])
    width, weights = near[-1] - near[0], np.ones(near.shape)
    for k in range(order + 1):
        apart = (near - near[k]) / width
        apart[k] = 1
        weights /= apart + np.copysign(1e-20, apart)
    rows = np.stack([counts[k : k + runs] for k in range(order + 1)])
    return np.asarray(weights / np.sqrt((weights**2 / rows).sum(axis=0)))
