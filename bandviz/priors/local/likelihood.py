"""Samples in standard units, with noise that is AR(1) in row order and of any size at each x."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bandviz.arrays import Array, Index, Mask, share_between_neighbours
from bandviz.model.correlation import variance_inflation
from bandviz.model.outliers import LONE, beyond_neighbours, widened
from bandviz.priors.empirical import standardise

# A design with more rows than this is pooled into runs of neighbours, at first so many.
MOST_UNPOOLED, _FIRST_RUNS = 8000, 300
# A run is split in this many where the sum of some of its residuals is so many deviations from 0,
_SPLIT, _HIDDEN_DETAIL = 4, 5.5
# or where a mean nearby is so many deviations from the line through its neighbours.
_SHARP_BEND = 2.8
# A run of up to this many is split into single rows, since its parts could show no more.
_SHORT_RUN = 40


@dataclass(frozen=True, eq=False)
class Likelihood:
    """R samples at distinct ascending `x` (n,). Build it with `of`.

    `y` and the noise's `variance` are (R, n), about `level` and in units of `unit`. Those two and
    `rho` are (R, 1).
    """

    x: Array
    y: Array
    variance: Array
    rho: Array
    level: Array
    unit: Array
    # The length of x that counts as 1.
    span: float
    # The number of rows that each point stands for, (n,).
    counts: Array
    # Whether the first point is no observation, but the prior's f = 0 at the start of the domain.
    zero_start: bool = False

    @classmethod
    def of(cls, x: Array, y: Array, sigma: float | Array, rho: float | Array = 0.0) -> "Likelihood":
        """`y` is (R, n) or (n,), `sigma` is one point's standard deviation, `rho` () or (R,)."""
        scaled, variance, level, unit = standardise(np.atleast_2d(y), sigma)
        each_rho = np.zeros_like(unit) + np.reshape(rho, (-1, 1))
        return cls(x, scaled, variance, each_rho, level, unit, float(x[-1] - x[0]), np.ones(len(x)))

    def on_domain(self, start: float, end: float, zero_start: bool) -> "Likelihood":
        """With this domain scaled to [0, 1]. A zero start is a 0 seen with next to no noise."""
        if not zero_start:
            return replace(self, span=end - start)
        y = np.hstack([-self.level / self.unit, self.y])
        variance = np.pad(self.variance, ((0, 0), (1, 0)), constant_values=1e-14)
        x = np.append(start, self.x)
        return replace(self, x=x, y=y, variance=variance, span=end - start, zero_start=True)

    def with_values(self, y: Array) -> "Likelihood":
        """The same noise around other values, in standard units about 0."""
        return replace(self, y=y, level=np.zeros_like(self.level))

    def discounting_outliers(self) -> "Likelihood":
        """With the variance raised to d² where a point lies far beyond both neighbours, by d."""
        squares = beyond_neighbours(self.y) ** 2
        lone = (squares > LONE**2 * self.variance) & (self.counts == 1)
        return replace(self, variance=np.where(lone, squares, self.variance))

    def pooled(self) -> "Likelihood":
        """A single large sample as means of runs of rows, which are short where it has detail."""
        n = len(self.x)
        if n <= MOST_UNPOOLED or len(self.y) > 1:
            return self
        # Cuts that are even in x keep a run from spanning a gap; the two end rows stay alone.
        even = np.linspace(self.x[0], self.x[-1], _FIRST_RUNS // 3, endpoint=False)
        cuts = np.arange(0, n, n // _FIRST_RUNS), np.searchsorted(self.x, even), [1, n - 1]
        starts = np.unique(np.concatenate(cuts))
        while True:
            runs = self._means_of_runs(starts)
            lost = np.logical_or.reduceat(self._detail_lost_by(runs), starts)
            split = (lost | runs._sharp_bends()) & (runs.counts > 1)
            if not split.any():
                return runs
            short = runs.counts <= _SHORT_RUN
            parts = starts[split, None] + runs.counts[split, None] * np.arange(_SPLIT) / _SPLIT
            rows = np.flatnonzero(np.repeat(split & short, runs.counts.astype(np.intp)))
            starts = np.unique(np.concatenate([starts, rows, parts.astype(np.intp).ravel()]))

    def _means_of_runs(self, starts: Index) -> "Likelihood":
        """They count as independent, with the most variance that the correlation could give."""
        weights, counts = 1 / self.variance[0], np.diff(starts, append=len(self.x))
        totals = np.add.reduceat(weights, starts)
        # Measured from each run's first x, the means stay distinct in rounding.
        offsets = self.x - np.repeat(self.x[starts], counts)
        x, y = (np.add.reduceat(weights * each, starts) / totals for each in (offsets, self.y[0]))
        return replace(
            self,
            x=self.x[starts] + x,
            y=y[None],
            variance=self.inflation / totals,
            rho=np.zeros_like(self.rho),
            counts=counts.astype(float),
        )

    def _sharp_bends(self) -> Mask:
        """The points (n,) that lie clearly off the line through their neighbours, or near one."""
        after, variance = share_between_neighbours(self.x), self.variance
        bends = (1 - after) * self.rises[:, :-1] - after * self.rises[:, 1:]
        noise = variance[:, 1:-1] + (1 - after) ** 2 * variance[:, :-2] + after**2 * variance[:, 2:]
        return widened(np.pad(bends**2 > _SHARP_BEND**2 * noise, ((0, 0), (1, 1))), 2).ravel()

    def _detail_lost_by(self, runs: "Likelihood") -> Mask:
        """The rows (n,) that lie clearly off the lines between the means of `runs`."""
        residuals = (self.y[0] - np.interp(self.x, runs.x, runs.y[0])) / np.sqrt(self.variance[0])
        # Clipping keeps a lone outlier from passing for detail.
        totals = np.append(0, np.cumsum(np.clip(residuals, -4, 4)))
        lost, rows = np.zeros(len(self.x), dtype=bool), 3
        while rows <= max(runs.counts.max(), 3):
            limit = _HIDDEN_DETAIL * np.sqrt(rows * min(self.inflation.item(), rows))
            first = np.flatnonzero(np.abs(totals[rows:] - totals[:-rows]) > limit)
            lost[first] = lost[first + rows - 1] = True
            rows *= 4
        return lost

    @property
    def inflation(self) -> Array:
        """The factor (R, 1) by which the correlation raises the variance of a long mean."""
        return variance_inflation(self.rho)

    @cached_property
    def information(self) -> Array:
        """The precision (R, 1) of the mean of all the points."""
        return np.asarray((1 / self.variance).sum(axis=1, keepdims=True) / self.inflation)

    @cached_property
    def gaps(self) -> Array:
        """The steps of x (n − 1,), as shares of `span`."""
        return np.diff(self.x) / self.span

    @cached_property
    def rises(self) -> Array:
        """The steps of y (R, n − 1)."""
        return np.diff(self.y)

    @cached_property
    def diagonal(self) -> Array:
        """The diagonal of the noise's precision (R, n)."""
        diagonal = (1 + self.rho**2) / self.variance
        diagonal[:, [0, -1]] /= 1 + self.rho**2
        return np.asarray(diagonal / (1 - self.rho**2))

    @cached_property
    def coupling(self) -> Array:
        """Minus its off-diagonal (R, n − 1)."""
        sd = np.sqrt(self.variance)
        return np.asarray(self.rho / (1 - self.rho**2) / (sd[:, :-1] * sd[:, 1:]))

    @property
    def resolution(self) -> float:
        """A share so small that n of them are lost in the error of a mean of n points."""
        return min(1e-9, 1 / len(self.x) ** 2)

    @cached_property
    def least_variance(self) -> Array:
        """A floor (R, n − 1) for the prior variance of a step.

        Where two x nearly tie, the prior's precision would swamp the data's in rounding.
        """
        quieter = np.minimum(self.variance[:, :-1], self.variance[:, 1:])
        return self.resolution * self.inflation * quieter

    def locate(self, points: Array) -> tuple[Index, Array, Array]:
        """For each of `points`: the nearest step, the share of that step which lies before it, and
        its signed distance beyond the design, in the units of `gaps`.
        """
        inside = np.clip(points, self.x[0], self.x[-1])
        step = np.clip(np.searchsorted(self.x, points, side="right") - 1, 0, len(self.x) - 2)
        return step, (inside - self.x[step]) / np.diff(self.x)[step], (points - inside) / self.span

    def refine(self, points: Array) -> tuple[Array, Index, Index, Index]:
        """The design cut again at `points`: the new gaps, the step that each belongs to, and the
        places of x and of `points` among the cuts.
        """
        cuts = np.union1d(self.x, points)
        places = np.searchsorted(cuts, self.x), np.searchsorted(cuts, points)
        return np.diff(cuts) / self.span, self.locate(cuts[:-1])[0], *places
