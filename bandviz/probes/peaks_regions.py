"""A ball and an assumption, reduced to a few nodes in a window.

A window with more points than nodes is relaxed, never sampled: the region still holds every curve
that the ball and the assumption allow.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from bandviz.arrays import Array, Index
from bandviz.probes.peaks_search import Region
from bandviz.sets.balls.cosines import orthonormal_cosines
from bandviz.sets.results import Ball

COSINE_NODES = 320
CURVATURE_NODES = 64


@dataclass(frozen=True, eq=False)
class CosineSlice:
    """The ball within the span of J cosines: `centre` + `axes` (n, J) @ z for ‖z‖ ≤ 1."""

    x: Array
    centre: Array
    axes: Array

    def region(self, window: slice) -> Region:
        x, centre, axes = self.x[window], self.centre[window], self.axes[window]
        nodes = _spaced(len(x), COSINE_NODES)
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
    span = x[-1] - x[0]
    u, bound = (x - x[0]) / span, curvature * span**2
    starts = np.append(0, 1 + _spaced(len(x) - 1, CURVATURE_NODES - 1))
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
    sag = _sag(places)
    limits = sag @ np.array([parabola - centre, parabola + centre]).T
    return Region(
        centre,
        spread,
        *_cells(u, places, np.interp(u, places, parabola) - bound * u**2 / 2, x),
        np.vstack([sag @ spread, -sag @ spread]),
        limits.T.ravel(),
    )


def _spaced(count: int, most: int) -> Index:
    """At most `most` of the indices below `count`, evenly spread, with the first and the last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)


def _sag(places: Array) -> Array:
    """The matrix that gives how far each inner node lies below its neighbours' chord."""
    share = ((places[1:-1] - places[:-2]) / (places[2:] - places[:-2]))[:, None]
    unit = np.eye(len(places))
    return np.asarray((1 - share) * unit[:-2] + share * unit[2:] - unit[1:-1])


def _cells(points: Array, places: Array, excess: Array, x: Array) -> tuple[Array, Array, Array]:
    """Each node's slack, first x and last x: it answers for the points between its neighbours."""
    first = np.append(0, np.searchsorted(points, places[:-1], side="right"))
    stop = np.append(np.searchsorted(points, places[1:]), len(points))
    slack = np.array([excess[a:b].max(initial=0) for a, b in zip(first, stop, strict=True)])
    return slack, x[first], x[stop - 1]
