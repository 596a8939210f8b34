"""Where and how high a window's greatest value can be, over a ball cut by linear constraints.

Every exclusion rests on non-negative multipliers that are checked here (weak duality). So a solver
that stops early, or a budget that runs out, can only widen an answer.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import scipy

from bandviz.arrays import Array, below_chord, evenly_spread, on_unit_interval
from bandviz.sets.balls.cosines import orthonormal_cosines
from bandviz.sets.results import Ball

# Least-squares solves that one end of one interval may spend.
_BUDGET = 100
# Shares of the region's size: the allowance for rounding, and a step too small to follow.
_ROUNDING = 1e-11
_CONVERGED = 1e-7

COSINE_NODES = 320
CURVATURE_NODES = 64


@dataclass(frozen=True, eq=False)
class Region:
    """m node values `centre` + `spread` @ z, for ‖z‖ ≤ 1 and `rows` @ z ≤ `limits`.

    No node exceeds the window's greatest value. Some node comes within its `slack` of that value,
    and the peak then lies between that node's `first` and `last`.
    """

    centre: Array
    spread: Array
    slack: Array
    first: Array
    last: Array
    rows: Array
    limits: Array

    def is_empty(self) -> bool:
        if not len(self.rows):
            return False
        weights = _multipliers(self.rows, self._limits)
        return bool(weights @ self._limits + np.linalg.norm(weights @ self.rows) < 0)

    def locations(self) -> tuple[float, float]:
        """The first and the last place at which the peak may lie."""
        possible = self._top + self._reach >= np.max(self.centre - self._reach)
        for end in (0, -1):
            for _ in range(_BUDGET):
                if possible.sum() == 1:
                    break
                node = np.flatnonzero(possible)[end]
                base, slope = self._floor(self._top[node], self.spread[node])
                # The multipliers that rule out one node usually rule out its neighbours too.
                can_reach = self._top + np.linalg.norm(self.spread - slope, axis=1) >= base
                if can_reach[node] or not (possible & can_reach).any():
                    break
                possible &= can_reach
        return float(self.first[possible][0]), float(self.last[possible][-1])

    def least_height(self) -> float:
        """Newton's method on the distance to {all nodes ≤ height}, which is convex in height."""
        height = float(np.max(self.centre - self._reach))
        for _ in range(_BUDGET):
            base, slope = self._floor(height, np.zeros(self.spread.shape[1]))
            step = base - float(np.linalg.norm(slope)) - height
            height += max(step, 0.0)
            if step <= _CONVERGED * self._reach.max():
                break
        return height

    def greatest_height(self) -> float:
        """Closed-form without `rows`; with them, tighten whichever node's bound is highest."""
        bounds = self._top + self._reach
        for _ in range(2 * _BUDGET if len(self.rows) else 0):
            node = bounds.argmax()
            before = bounds[node]
            weights = _multipliers(
                np.vstack([-self.spread[node], self.rows]),
                np.append(self._top[node] - before, self._limits),
            )
            if weights[0] > 0:
                prices = weights[1:] / weights[0]
                reach = np.linalg.norm(self.spread - prices @ self.rows, axis=1)
                bounds = np.minimum(bounds, self._top + prices @ self._limits + reach)
            if before - bounds[node] <= _CONVERGED * self._reach.max():
                break
        return float(bounds.max())

    def witnesses(self, location: tuple[float, float], low: float) -> dict[str, Array]:
        """For a region without `rows`, the z nearest 0 that attains each end of the answers."""
        top = np.argmax(self._top + self._reach)

        def peaking_at(node: np.intp) -> Array:
            return _nearest(self.spread - self.spread[node], self._top[node] - self.centre)

        return {
            "earliest": peaking_at(np.searchsorted(self.first, location[0])),
            "latest": peaking_at(np.searchsorted(self.last, location[1])),
            "lowest": _nearest(self.spread, low - self.centre),
            "highest": self.spread[top] / self._reach[top],
        }

    def _floor(self, base: float, slope: Array) -> tuple[float, Array]:
        """An affine lower bound, base + slope·z, on the greatest node value.

        The bound is the dual certificate against "no node exceeds the given affine function".
        """
        weights = _multipliers(
            np.vstack([self.spread - slope, self.rows]),
            np.append(base - self.centre, self._limits),
        )
        shares, prices = np.split(weights, [len(self.centre)])
        total = shares.sum()
        if total == 0:
            return -np.inf, slope
        return (
            float((shares @ self.centre - prices @ self._limits) / total),
            (shares @ self.spread + prices @ self.rows) / total,
        )

    @cached_property
    def _reach(self) -> Array:
        return np.asarray(np.linalg.norm(self.spread, axis=1))

    @cached_property
    def _allowance(self) -> float:
        return _ROUNDING * float(np.abs(self.centre).max() + self._reach.max())

    @cached_property
    def _top(self) -> Array:
        return self.centre + self.slack + self._allowance

    @cached_property
    def _limits(self) -> Array:
        return self.limits + self._allowance


def _nearest(rows: Array, limits: Array) -> Array:
    """The least z with rows @ z ≤ limits, pulled back into the unit ball if it lies outside."""
    weights = _multipliers(rows, limits)
    direction = -weights @ rows
    return np.asarray(direction / np.maximum(1 + weights @ limits, np.linalg.norm(direction)))


def _multipliers(rows: Array, limits: Array) -> Array:
    """Multipliers of the least ‖z‖ with rows @ z ≤ limits, up to a factor.

    This is Lawson and Hanson's reduction of least distance to non-negative least squares.
    """
    system = np.vstack([rows.T, limits])
    sizes = np.linalg.norm(system, axis=0)
    sizes[sizes == 0] = 1
    target = np.append(np.zeros(rows.shape[1]), -1.0)
    try:
        weights, _ = scipy.optimize.nnls(system / sizes, target, maxiter=10 * len(limits) + 100)
    except RuntimeError:
        return np.zeros(len(limits))
    return np.asarray(weights / sizes)


@dataclass(frozen=True, eq=False)
class CosineSlice:
    """The ball within the span of J cosines: `centre` + `axes` (n, J) @ z for ‖z‖ ≤ 1."""

    x: Array
    centre: Array
    axes: Array

    def region(self, window: slice) -> Region:
        x, centre, axes = self.x[window], self.centre[window], self.axes[window]
        nodes = evenly_spread(len(x), COSINE_NODES)
        excess = np.zeros(len(x))
        if len(nodes) < len(x):
            # The most that a curve can rise above the chord between two nodes.
            excess = centre - np.interp(x, x[nodes], centre[nodes])
            for a, b in pairwise(nodes):
                chord = axes[a] + np.outer((x[a:b] - x[a]) / (x[b] - x[a]), axes[b] - axes[a])
                excess[a:b] += np.linalg.norm(axes[a:b] - chord, axis=1)
        no_rows = np.empty((0, axes.shape[1]))
        return Region(
            centre[nodes], axes[nodes], *_cells(x, x[nodes], excess, x), no_rows, np.empty(0)
        )


def cosine_slice(ball: Ball, terms: int) -> CosineSlice | None:
    """None if the span of the first `terms` cosines misses the ball."""
    columns = orthonormal_cosines(ball.x, ball.metric, terms)
    centre = ball.metric.colour(columns @ (ball.metric.whiten(ball.centre) @ columns))
    left = ball.radius**2 - ball.distance(centre) ** 2
    if left <= 0:
        return None
    axes = ball.metric.colour(columns.T).T
    axes *= np.sqrt(len(ball.x) * left)
    return CosineSlice(ball.x, centre, axes)


def curvature_region(ball: Ball, window: slice, curvature: float) -> Region:
    """Nodes are averages over blocks of points, the window's first and last points alone.

    With |f″| ≤ K, both K·x²/2 + f and K·x²/2 − f are convex, and so are their block averages.
    """
    x, metric = ball.x[window], ball.metric
    u, bound = on_unit_interval(x, x), curvature * np.ptp(x) ** 2
    starts = np.append(0, 1 + evenly_spread(len(x) - 1, CURVATURE_NODES - 1))
    block = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(x)))

    errors = (
        np.linalg.norm(metric.scale[window], axis=1)
        if metric.correlated
        else np.broadcast_to(metric.scale, ball.x.shape)[window]
    )
    weights = (errors.min() / errors) ** 2
    weights /= np.bincount(block, weights)[block]

    def average(values: Array) -> Array:
        return np.asarray(np.bincount(block, weights * values), dtype=float)

    if metric.correlated:
        mixed = np.add.reduceat(weights[:, None] * metric.scale[window], starts)
        spread = np.asarray(np.linalg.qr(mixed.T, mode="r")).T
    else:
        spread = np.diag(np.sqrt(average(weights * errors**2)))
    spread = spread * ball.radius * np.sqrt(len(ball.x))

    centre, places, parabola = average(ball.centre[window]), average(u), average(bound * u**2 / 2)
    sag = below_chord(places, np.eye(len(places))).T
    limits = sag @ np.array([parabola - centre, parabola + centre]).T
    return Region(
        centre,
        spread,
        *_cells(u, places, np.interp(u, places, parabola) - bound * u**2 / 2, x),
        np.vstack([sag @ spread, -sag @ spread]),
        limits.T.ravel(),
    )


def _cells(points: Array, places: Array, excess: Array, x: Array) -> tuple[Array, Array, Array]:
    """Each node's slack, first x and last x: a node stands for the points around it."""
    first = np.append(0, np.searchsorted(points, places[:-1], side="right"))
    stop = np.append(np.searchsorted(points, places[1:]), len(points))
    slack = np.array([excess[a:b].max(initial=0) for a, b in zip(first, stop, strict=True)])
    return slack, x[first], x[stop - 1]
