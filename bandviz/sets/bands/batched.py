"""Bands at the design points whose formula takes a whole batch of replicates at once."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from bandviz.arrays import Array, Mask
from bandviz.model.experiment import Batch
from bandviz.model.sample import Sample
from bandviz.scene import Scene
from bandviz.sets.bands.quantile import bonferroni
from bandviz.sets.base import Outcomes, SetType
from bandviz.model.freedom import Doubt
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


class BatchedBand(SetType):
    # What it means when the edges cross.
    refutation = "No curve that meets the assumption fits these data."

    @abstractmethod
    def edges(self, scene: Scene, y: Array, sigma: Array) -> Edges:
        """`y` is (R, n) and `sigma` (R, 1), or (R, n) if the set takes a user's data."""

    def normal_quantile(self, scene: Scene, n: int) -> float:
        """How many standard deviations of noise the band allows for; by default, about the most."""
        return bonferroni(1 - scene.level, n)

    def critical_value(self, scene: Scene, sample: Sample) -> float:
        return float(Doubt.of(sample).critical_value(self.normal_quantile(scene, sample.n)))

    def widened(self, scene: Scene, sample: Sample) -> Array:
        """σ for `edges`: an estimate is raised until the normal quantile acts as Student's."""
        widening = self._widening(scene, sample.n, Doubt.of(sample))
        return np.asarray(np.atleast_2d(sample.sigma) * widening, dtype=float)

    def _widening(self, scene: Scene, n: int, doubt: Doubt) -> float:
        q = self.normal_quantile(scene, n)
        return float(doubt.critical_value(q)) / q

    def describe(self, scene: Scene, sample: Sample, band: Band) -> Band:
        """`band` with the facts that go beside it."""
        return band

    def band(self, scene: Scene, sample: Sample) -> Band:
        edges = self.edges(scene, sample.y[None], self.widened(scene, sample))
        lower, upper = (edges.centre - edges.width)[0], (edges.centre + edges.width)[0]
        return Band(
            sample.x,
            edges.centre[0],
            lower,
            upper,
            refuted=self.refutation if np.any(edges.refuted) else None,
        )

    def build(self, scene: Scene, sample: Sample) -> Band:
        self.check(scene, sample.n, sample.regular)
        return self.describe(scene, sample, self.band(scene, sample))

    def judge(self, scene: Scene, batch: Batch) -> Outcomes:
        self.check(scene, len(batch.x), batch.experiment.regular)
        widening = self._widening(scene, len(batch.x), Doubt.of(batch.experiment))
        edges = self.edges(scene, batch.y, batch.sigma * widening)
        inside = (np.abs(edges.centre - batch.truth) <= edges.width).all(axis=1)
        sizes = np.where(edges.refuted, 0, edges.width.mean(axis=1))
        return Outcomes(inside & np.logical_not(edges.refuted), sizes)
