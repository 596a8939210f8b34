"""The two shapes that a set can have."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from bandviz.arrays import Array, Mask
from bandviz.model.sample import Sample
from bandviz.sets.metric import Metric


@dataclass(frozen=True, eq=False)
class Band:
    """`lower` ≤ `upper` at the points `x`, which include every design point."""

    x: Array
    centre: Array
    lower: Array
    upper: Array
    # The points at which the band is judged; None for all of `x`.
    claimed: Mask | None = None
    # The band claims nothing to the left of this x.
    claimed_from: float | None = None
    # Why the data refute the band's assumption. It then covers nothing, and is not drawn.
    refuted: str | None = None
    c: float | None = None
    critical_value: float | None = None
    # Short facts to show beside the plot, label to value.
    facts: Mapping[str, str] = field(default_factory=dict)
    # The numbers used for settings that may be left to the data, by key.
    estimates: Mapping[str, float] = field(default_factory=dict)
    # Other bands to outline for comparison, by label.
    outlines: Mapping[str, "Band"] = field(default_factory=dict)
    # Takes a count and a generator to that many posterior curves on `x`.
    draw: Callable[[int, np.random.Generator], Array] | None = None

    @property
    def size(self) -> float:
        """Mean half-width where the band is judged; 0 for a refuted band, which is empty."""
        if self.refuted:
            return 0.0
        return float(np.mean((self.upper - self.lower)[self.judged]) / 2)

    @property
    def judged(self) -> Mask:
        return np.ones(len(self.x), dtype=bool) if self.claimed is None else self.claimed

    def excess(self, sample: Sample) -> Array:
        """How far the truth lies outside the band at each `x`; negative inside."""
        truth = sample.truth_at(self.x)
        return np.asarray(np.maximum(self.lower - truth, truth - self.upper))

    def misses(self, sample: Sample) -> Mask:
        """The points of `x` at which the band makes a claim and the truth lies outside it."""
        return (self.excess(sample) > 0) & self.judged

    def covers(self, sample: Sample) -> bool:
        return not self.refuted and not self.misses(sample).any()


@dataclass(frozen=True, eq=False)
class Ball:
    """Curves on the design `x` within `radius` of `centre`, as `metric` measures it."""

    x: Array
    centre: Array
    radius: float
    facts: Mapping[str, str] = field(default_factory=dict)
    metric: Metric = field(default_factory=Metric)
    # The number of cosines in the centre, where it is a projection on the first few.
    terms: int | None = None

    @property
    def size(self) -> float:
        return self.radius

    def distance(self, values: Array) -> float:
        return float(self.metric.norm(values - self.centre))

    def covers(self, sample: Sample) -> bool:
        return self.distance(sample.truth_at(self.x)) <= self.radius
