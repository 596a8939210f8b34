"""What a region says of curves made of alternately rising and falling pieces."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from bandviz.arrays import Array
from bandviz.sets.bands.shapes.region import Region

_FIRST_WINDOW = 1024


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
    """Each piece turns as late as it can. Neighbours share an end point."""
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
            # Wherever it turns, this piece starts by `ahead.start` and lasts until `behind` starts.
            first = n - behind.stop
            low, high = region.low[1].copy(), region.high[1].copy()
            after, before = (low, high) if ahead.rising else (high, low)
            after[ahead.start : ahead.stop] = ahead.bound
            before[first : n - behind.start] = behind.bound[::-1]
            held = slice(first, ahead.stop)
            np.minimum(lower[held], low[held], out=lower[held])
            np.maximum(upper[held], high[held], out=upper[held])
    return (lower, upper) if np.isfinite(lower).all() else None
