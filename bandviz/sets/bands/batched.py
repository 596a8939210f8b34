"""Bands at the design points whose formula takes a whole batch of replicates at once."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from bandviz.arrays import Array, Mask
from bandviz.sampling.experiment import Batch
from bandviz.sampling.sample import Sample
from bandviz.scene import Scene
from bandviz.sets.base import Outcomes, SetType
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

    def describe(self, scene: Scene, sample: Sample, band: Band) -> Band:
        """`band` with the facts that go beside it."""
        return band

    def band(self, scene: Scene, sample: Sample) -> Band:
        edges = self.edges(scene, sample.y[None], np.atleast_2d(sample.sigma))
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
        edges = self.edges(scene, batch.y, batch.sigma)
        inside = (np.abs(edges.centre - batch.truth) <= edges.width).all(axis=1)
        sizes = np.where(edges.refuted, 0, edges.width.mean(axis=1))
        return Outcomes(inside & np.logical_not(edges.refuted), sizes)
