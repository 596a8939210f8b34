"""Bounds on the means of f over dyadic intervals, and what they say of a curve with a shape."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

import numpy as np
import scipy

from bandviz.arrays import Array, Index, frozen
from bandviz.model.freedom import KNOWN, DegreesOfFreedom
from bandviz.model.sample import Sample
from bandviz.sets.batched import chain_quantile

# The search for a monotone run's end starts with this many points.
_FIRST_WINDOW = 1024
# The convex band's lower edge is found for this many points at a time.
_BLOCK = 32


@dataclass(frozen=True, eq=False)
class Region:
    """`low[m][a]` ≤ the precision-weighted mean of f over points a, …, a + m − 1 ≤ `high[m][a]`."""

    low: dict[int, Array]
    high: dict[int, Array]

    @property
    def n(self) -> int:
        return len(self.low[1])

    def negated(self) -> "Region":
        """The region of −f."""
        return Region({m: -v for m, v in self.high.items()}, {m: -v for m, v in self.low.items()})

    def reversed(self) -> "Region":
        """The region of f read from right to left."""
        return Region(*({m: v[::-1] for m, v in side.items()} for side in (self.low, self.high)))


def _window_sums(values: Array) -> Iterator[tuple[int, Array]]:
    """Sums over every window of length 1, 2, 4, … and n, by doubling."""
    sums, length = values, 1
    while length < len(values):
        yield length, sums
        sums, length = sums[:-length] + sums[length:], 2 * length
    yield len(values), values.sum(keepdims=True)


def interval_means(sample: Sample, values: Array) -> dict[int, Array]:
    precision = sample.relative_precision
    totals = zip(_window_sums(precision * values), _window_sums(precision), strict=True)
    return {length: total / weight for (length, total), (_, weight) in totals}


def _margins(precision: Array, level: float, freedom: DegreesOfFreedom) -> dict[int, Array]:
    weights = dict(_window_sums(precision))
    margins = {}
    for length, weight in weights.items():
        overlap = np.maximum(weight[:-1] - precision[: len(weight) - 1], 0)
        correlation = overlap / np.sqrt(weight[:-1] * weight[1:])
        q = chain_quantile((1 - level) / len(weights), correlation)
        margins[length] = freedom.critical_value(q) / np.sqrt(weight)
    return margins


@lru_cache(maxsize=8)
def regular_margins(n: int, level: float, freedom: DegreesOfFreedom = KNOWN) -> dict[int, Array]:
    """For σ = 1; one number for each length."""
    return {m: frozen(v[:1].copy()) for m, v in _margins(np.ones(n), level, freedom).items()}


def confidence_region(sample: Sample, level: float) -> Region:
    sigma, freedom = sample.least_sigma, sample.freedom
    margins = (
        regular_margins(sample.n, level, freedom)
        if sample.balanced
        else _margins(sample.relative_precision, level, freedom)
    )
    means = interval_means(sample, sample.y)
    return Region(
        {m: means[m] - sigma * margins[m] for m in means},
        {m: means[m] + sigma * margins[m] for m in means},
    )


@dataclass(frozen=True, eq=False)
class Run:
    """A monotone piece from `start`, as far as the region lets it go.

    `bound` lies below a rising piece and above a falling one.
    """

    start: int
    rising: bool
    bound: Array

    @property
    def stop(self) -> int:
        return self.start + len(self.bound)


def longest_run(region: Region, start: int, rising: bool) -> Run:
    sign, floors, ceilings = (
        (1, region.low, region.high) if rising else (-1, region.high, region.low)
    )
    # Windows that grow keep the cost of a run in proportion to its own length.
    window = _FIRST_WINDOW
    while True:
        size = min(window, region.n - start)
        lengths = [m for m in floors if m <= size]
        floor = np.full(size, -np.inf)
        for m in lengths:
            ending_here = sign * floors[m][start : start + size - m + 1]
            np.maximum(floor[m - 1 :], ending_here, out=floor[m - 1 :])
        floor = np.maximum.accumulate(floor)
        reach = size
        for m in lengths:
            too_low = sign * ceilings[m][start : start + size - m + 1] < floor[: size - m + 1]
            first = int(too_low.argmax())
            if too_low[first]:
                reach = min(reach, first + m - 1)
        if reach < size or start + size == region.n:
            return Run(start, rising, sign * floor[:reach])
        window *= 4


def _alternating_runs(region: Region, rising: bool) -> Iterator[Run]:
    """Rising and falling runs in turn, each as long as possible. Neighbours share an end point."""
    start = 0
    while True:
        run = longest_run(region, start, rising)
        yield run
        start, rising = run.stop - 1, not rising


def fewest_extremes(region: Region, most: int) -> int:
    """The least k that the region allows, a lower confidence bound; `most` + 1 if it is more."""
    both = zip(_alternating_runs(region, True), _alternating_runs(region, False), strict=True)
    for k, runs in enumerate(islice(both, most + 1)):
        if any(run.stop == region.n for run in runs):
            return k
    return most + 1


def envelope(
    region: Region, extremes: int, starts_rising: tuple[bool, ...] = (True, False)
) -> tuple[Array, Array] | None:
    """Bounds at the design points on curves with at most k extremes; None if there are none."""
    n = region.n
    lower, upper = np.full(n, np.inf), np.full(n, -np.inf)
    for rising in starts_rising:
        forward = list(islice(_alternating_runs(region, rising), extremes + 1))
        if forward[-1].stop < n:
            continue
        backward = list(
            islice(_alternating_runs(region.reversed(), not forward[-1].rising), extremes + 1)
        )
        for ahead, behind in zip(forward, reversed(backward), strict=True):
            # Wherever f turns, this piece starts by `ahead.start` and lasts until `behind` starts.
            first = n - behind.stop
            low, high = region.low[1].copy(), region.high[1].copy()
            after, before = (low, high) if ahead.rising else (high, low)
            after[ahead.start : ahead.stop] = ahead.bound
            before[first : n - behind.start] = behind.bound[::-1]
            held = slice(first, ahead.stop)
            np.minimum(lower[held], low[held], out=lower[held])
            np.maximum(upper[held], high[held], out=upper[held])
    return (lower, upper) if np.isfinite(lower).all() else None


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
    vertices = scipy.optimize.isotonic_regression(np.diff(y) / gaps, weights=gaps).blocks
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
    # A line is its value at x[0] and its slope, so one matrix product evaluates many.
    lines = np.stack([low[order] + slope * (x[0] - centre[order]), slope])
    powers = np.vander(x - x[0], 2, increasing=True)

    # Sweep leftwards in blocks, keeping only the lines that can still be the highest.
    floor, kept = np.empty(len(x)), np.empty((2, 0))
    for start in reversed(range(0, len(x), _BLOCK)):
        points = np.arange(start, min(start + _BLOCK, len(x)))
        entering = slice(*first.searchsorted([start, start + _BLOCK]))
        candidates = np.hstack([lines[:, entering], kept])
        values = powers[points] @ candidates
        past_its_interval = points[:, None] > first[entering]
        np.copyto(values[:, : past_its_interval.shape[1]], -np.inf, where=past_its_interval)
        floor[points] = values.max(axis=1, initial=-np.inf)
        ranked = np.argsort(-candidates[0])
        here = values[0, ranked]
        kept = candidates[:, ranked[here >= np.maximum.accumulate(here)]]
    return floor


def _least_slope(x: Array, upper: Array, centre: Array, low: Array, beyond: Index) -> Array:
    """The least slope from (centre, low) to `upper` at or after `beyond`, by bisection."""
    # The slope falls while the tangent to `upper` passes above (centre, low), and then rises.
    slopes = np.append(np.diff(upper) / np.diff(x), 0)
    at_zero = np.append((upper - slopes * x)[:-1], -np.inf)
    left = beyond.copy()
    for step in 1 << np.arange(len(x).bit_length())[::-1]:
        tried = left + (step - 1)
        tangent = at_zero.take(tried, mode="clip") + slopes.take(tried, mode="clip") * centre
        left += step * (tangent > low)
    run = x[left] - centre
    return np.asarray(
        np.divide(upper[left] - low, run, out=np.full_like(run, np.inf), where=run > 0)
    )
