"""Simultaneous bounds on the mean of f over intervals of every dyadic length and position.

Every band under a shape follows from this one event, so all of them hold together.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from bandviz.arrays import Array, frozen
from bandviz.model.freedom import KNOWN, DegreesOfFreedom
from bandviz.model.sample import Sample
from bandviz.sets.bands.quantile import chain_quantile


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
