"""What a region says of convex curves."""

import numpy as np
from scipy import optimize

from bandviz.arrays import Array, Index
from bandviz.sets.bands.shapes.region import Region

_BLOCK = 32


def convex_envelope(
    region: Region, x: Array, centres: dict[int, Array]
) -> tuple[Array, Array] | None:
    """Bounds at `x` on convex curves, or None if there are none. `centres`: x's window means."""
    centre, low, high = (
        np.concatenate(list(d.values())) for d in (centres, region.low, region.high)
    )
    first = np.concatenate([np.arange(len(values)) for values in centres.values()])
    last = first + np.repeat(list(centres), [len(values) for values in centres.values()]) - 1
    # By Jensen's inequality f(centre) ≤ high, and f lies under every chord of those points.
    upper = _lower_hull(centre, high, x)
    end = len(x) - 1
    leftwards = _floor_to_the_left(x, upper, centre, low, first, last)
    rightwards = _floor_to_the_left(-x[::-1], upper[::-1], -centre, low, end - last, end - first)
    lower = np.maximum.reduce([region.low[1], leftwards, rightwards[::-1]])
    return None if (lower > upper).any() else (lower, upper)


def _lower_hull(x: Array, y: Array, at: Array) -> Array:
    order = np.argsort(x)
    x, y = x[order], y[order]
    # Centres that differ by rounding alone are one point.
    distinct = np.flatnonzero(np.diff(x, prepend=-np.inf) > 1e-13 * (x[-1] - x[0]))
    x, y = x[distinct], np.minimum.reduceat(y, distinct)
    gaps = np.diff(x)
    vertices = optimize.isotonic_regression(np.diff(y) / gaps, weights=gaps).blocks
    return np.asarray(np.interp(at, x[vertices], y[vertices]))


def _floor_to_the_left(
    x: Array, upper: Array, centre: Array, low: Array, first: Index, last: Index
) -> Array:
    """f's mean on an interval is at least `low`, and f is at most `upper` at a point beyond it.

    Convexity then keeps f above the line through those two, everywhere before the interval.
    """
    beyond = last + (first == last)
    usable = beyond < len(x)
    centre, low, first, beyond = centre[usable], low[usable], first[usable], beyond[usable]
    slope = _least_slope(x, upper, centre, low, beyond)
    order = np.flatnonzero(np.isfinite(slope))
    order = order[np.argsort(first[order], kind="stable")]
    slope, first = slope[order], first[order]
    at_start = low[order] + slope * (x[0] - centre[order])

    # Sweep leftwards in blocks, keeping only the lines that can still be the highest.
    floor, kept = np.empty(len(x)), np.empty(0, dtype=np.intp)
    for start in reversed(range(0, len(x), _BLOCK)):
        points = np.arange(start, min(start + _BLOCK, len(x)))
        entering = np.arange(*np.searchsorted(first, [start, start + _BLOCK]))
        lines = np.concatenate([kept, entering])
        values = at_start[lines, None] + slope[lines, None] * (x[points] - x[0])
        applies = points <= first[lines, None]
        floor[points] = np.max(values, axis=0, where=applies, initial=-np.inf)
        ranked = np.argsort(-at_start[lines])
        here = values[ranked, 0]
        kept = lines[ranked[here >= np.maximum.accumulate(here)]]
    return floor


def _least_slope(x: Array, upper: Array, centre: Array, low: Array, beyond: Index) -> Array:
    """The least slope from (centre, low) to `upper` at or after `beyond`, by bisection."""
    edge_slopes = np.append(np.diff(upper) / np.diff(x), 0)
    left, right = beyond, np.full_like(beyond, len(x) - 1)
    for _ in range(len(x).bit_length()):
        middle = (left + right) // 2
        falls = upper[middle] - low > edge_slopes[middle] * (x[middle] - centre)
        left, right = (
            np.where(falls, np.minimum(middle + 1, right), left),
            np.where(falls, right, middle),
        )
    run = x[left] - centre
    return np.asarray(
        np.divide(upper[left] - low, run, out=np.full_like(run, np.inf), where=run > 0)
    )
