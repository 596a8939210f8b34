"""Bands at the design points whose formula takes a whole batch of replicates at once."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from bandviz.arrays import Array, Mask
from bandviz.model.experiment import Batch
from bandviz.model.freedom import DegreesOfFreedom
from bandviz.model.sample import Sample
from bandviz.sets.bands.quantile import bonferroni
from bandviz.sets.base import MethodAtLevel, Outcomes, UnderCorrelation
from bandviz.sets.results import Band


@dataclass(frozen=True, eq=False)
class Edges:
    """The bands `centre` ± `width`, (R, n); `width` may broadcast to that."""

    centre: Array
    width: Array
    # (R,), or False for a band that is never empty. Widths are never negative.
    refuted: Mask | bool = False

    @classmethod
    def between(cls, lower: Array, upper: Array) -> "Edges":
        crossed = np.asarray((lower > upper).any(axis=1))
        return cls((lower + upper) / 2, np.abs(upper - lower) / 2, crossed)


class BatchedBand(MethodAtLevel):
    under_correlation = UnderCorrelation.WIDENS
    # What it means when the edges cross.
    refutation: ClassVar[str] = "No curve that meets the assumption fits these data."

    def edges(self, y: Array, sigma: Array) -> Edges:
        """`y` is (R, n) and `sigma` (R, 1), or (R, n) if the set takes a user's data."""
        raise NotImplementedError

    def normal_quantile(self, n: int) -> float:
        """How many standard deviations of noise the band allows for; by default, about the most."""
        return bonferroni(1 - self.level, n)

    def critical_value(self, sample: Sample) -> float:
        return float(sample.freedom.critical_value(self.normal_quantile(sample.n)))

    def widened(self, sample: Sample) -> Array:
        """σ for `edges`: an estimate is raised until the normal quantile acts as Student's."""
        widening = self._widening(sample.n, sample.freedom)
        return np.asarray(np.atleast_2d(sample.sigma) * widening, dtype=float)

    def _widening(self, n: int, freedom: DegreesOfFreedom) -> float:
        q = self.normal_quantile(n)
        return float(freedom.critical_value(q)) / q

    def describe(self, sample: Sample, band: Band) -> Band:
        """`band` with the facts that go beside it."""
        return band

    def band(self, sample: Sample) -> Band:
        edges = self.edges(sample.y[None], self.widened(sample))
        lower, upper = (edges.centre - edges.width)[0], (edges.centre + edges.width)[0]
        return Band(
            sample.x,
            edges.centre[0],
            lower,
            upper,
            refuted=self.refutation if np.any(edges.refuted) else None,
        )

    def build(self, sample: Sample) -> Band:
        return self.describe(sample, self.band(sample))

    def judge(self, batch: Batch) -> Outcomes:
        widening = self._widening(len(batch.x), batch.freedom)
        edges = self.edges(batch.y, batch.sigma * widening)
        inside = (np.abs(edges.centre - batch.truth) <= edges.width).all(axis=1)
        sizes = np.where(edges.refuted, 0, edges.width.mean(axis=1))
        return Outcomes(inside & np.logical_not(edges.refuted), sizes)
