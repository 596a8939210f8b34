"""The interface that every set type meets."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar, Literal

import numpy as np

from bandviz.arrays import Array, Mask
from bandviz.errors import InputError
from bandviz.model.experiment import Batch, Experiment
from bandviz.model.sample import Sample
from bandviz.scene import Scene
from bandviz.sets.results import Ball, Band


class Guarantee(StrEnum):
    FINITE_SAMPLE = "finite-sample"
    # A finite-sample guarantee with an estimate in place of σ.
    APPROXIMATE = "approximate"
    ASYMPTOTIC = "asymptotic"
    POSTERIOR_MASS = "posterior mass"
    NONE = "none"

    @classmethod
    def exact_if(cls, sigma_known: bool) -> "Guarantee":
        return cls.FINITE_SAMPLE if sigma_known else cls.APPROXIMATE


@dataclass(frozen=True)
class Claim:
    # One sentence: what the set covers, where, and with what guarantee.
    text: str
    guarantee: Guarantee
    # The whole-curve coverage that the claim points to; None if it points to none.
    target: float | None


@dataclass(frozen=True)
class Assumptions:
    # Whether the truth meets the conditions of the claim; None where that cannot be said.
    hold: bool | None
    # One sentence that says why.
    text: str


@dataclass(frozen=True)
class Outcomes:
    """For each replicate, whether the set covered and its `size`."""

    hits: Mask
    sizes: Array


class SetType(ABC):
    name: ClassVar[str]
    label: ClassVar[str]
    shape: ClassVar[Literal["band", "ball"]] = "band"
    # The heading that menus list it under.
    family: ClassVar[str]
    # Scene keys that it reads, besides those that make the sample.
    settings: ClassVar[tuple[str, ...]]
    # Above this n, one build or one replicate would hold a server's worker for too long.
    max_n: ClassVar[int | None] = None
    needs_power_of_two: ClassVar[bool] = False
    # What it needs that a user's data lack; None if it handles samples that are not `regular`.
    needs_regular: ClassVar[str | None] = "an equally spaced design with constant noise"

    def design(self, n: int) -> Array:
        return np.arange(1, n + 1) / n

    def check(self, scene: Scene, n: int, regular: bool = True) -> None:
        """Raise InputError, before any work, if the set cannot be built on such a sample."""
        if not regular and self.needs_regular:
            raise InputError(f"{self.name} is unavailable here: it needs {self.needs_regular}.")
        if self.max_n is not None and n > self.max_n:
            raise InputError(f"{self.name} works up to n = {self.max_n:,}; got n = {n:,}.")
        if self.needs_power_of_two and n & (n - 1):
            below = 1 << (n.bit_length() - 1)
            near = " or ".join(str(m) for m in (below, 2 * below) if 16 <= m <= 65_536)
            raise InputError(f"{self.name} needs n to be a power of two, such as {near}; got {n}.")

    @abstractmethod
    def claim(self, scene: Scene, sample: Sample) -> Claim: ...

    @abstractmethod
    def assumptions(self, scene: Scene, experiment: Experiment) -> Assumptions: ...

    @abstractmethod
    def build(self, scene: Scene, sample: Sample) -> Band | Ball:
        """The set. It takes n and σ from the sample, never from the scene, and never its truth."""

    def obstacles(self, scene: Scene, sample: Sample, result: Band | Ball) -> list[str]:
        """A sentence for each visible thing that works against `result` on a simulated sample."""
        return []

    def judge(self, scene: Scene, batch: Batch) -> Outcomes:
        """Build and judge each replicate. Overrides are faster and must agree with this."""
        hits, sizes = np.empty(len(batch), dtype=bool), np.empty(len(batch))
        for row in range(len(batch)):
            sample = batch.sample(row)
            result = self.build(scene, sample)
            hits[row], sizes[row] = result.covers(sample), result.size
        return Outcomes(hits, sizes)
