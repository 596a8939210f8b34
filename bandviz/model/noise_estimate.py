"""Estimates of the noise level that fit no curve (Gasser et al. 1986)."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from bandviz.arrays import Array, share_between_neighbours
from bandviz.model.freedom import DegreesOfFreedom

# The window reaches this share of the points to either side,
_WINDOW_SHARE = 1 / 12
# and further where that would hold fewer degrees of freedom than this.
_FEWEST_EACH_SIDE = 10
# No stretch counts as quieter than this share of the mean variance.
_QUIETEST = 1e-6
# Neighbouring residuals share points: each is worth this much of an independent one.
_LINE_FREEDOM = 18 / 35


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

    def __call__(self, y: Array) -> Array:
        """The standard deviation (R, n) of each mean in `y` (R, n)."""
        before, after, spread = self._line
        residuals = y[:, 1:-1] - before * y[:, :-2] - after * y[:, 2:]
        from_line = np.pad(residuals**2 / spread, ((0, 0), (1, 1)))
        squares = np.where(self.within > 0, self.within, from_line)
        variance = squares.sum(axis=1, keepdims=True) / self._freedom.sum()
        if self.local:
            local = self._window_sums(squares) / self._window_freedom
            variance = np.maximum(local, _QUIETEST * variance)
        variance = np.maximum(variance, self.rounding)
        chance = 2 / self.freedom.local - 2 / self.freedom.overall
        if self.shrunk and chance > 0:
            spread = np.log(variance).var(axis=1, keepdims=True)
            overall = variance.mean(axis=1, keepdims=True)
            variance *= (overall / variance) ** (chance / np.maximum(spread, chance))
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

    @cached_property
    def _worth(self) -> Array:
        return self._freedom * np.where(self.within > 0, 1, _LINE_FREEDOM)

    @cached_property
    def _line(self) -> tuple[Array, Array, Array]:
        """Weights of the two neighbours, and the residual's variance for noise 1."""
        x, counts = self.x, self.counts
        after = share_between_neighbours(x)
        before = 1 - after
        return before, after, 1 / counts[1:-1] + before**2 / counts[:-2] + after**2 / counts[2:]

    @cached_property
    def _freedom(self) -> Array:
        return np.where(self.within > 0, self.counts - 1, np.pad(np.ones(len(self.x) - 2), 1))

    @cached_property
    def _window_freedom(self) -> Array:
        return self._window_sums(self._freedom[None])

    def _window_sums(self, values: Array) -> Array:
        """Sums of each row under a tapered window: a box, then one of half its reach."""
        n = len(self.x)
        reach = np.ceil(max(n * _WINDOW_SHARE, _FEWEST_EACH_SIDE / self._freedom.mean()))
        for side in (int(reach), int(reach) // 2):
            running = np.pad(np.cumsum(values, axis=1), ((0, 0), (1, 0)))
            running = np.pad(running, ((0, 0), (side, side)), mode="edge")
            values = running[:, 2 * side + 1 :] - running[:, :n]
        return values
