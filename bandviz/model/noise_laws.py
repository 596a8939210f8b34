"""The laws that simulated noise follows."""

from typing import ClassVar

import numpy as np
from scipy import special

from bandviz.arrays import Array
from bandviz.model.parameters import Breaches, Condition
from bandviz.model.streams import Stream, generator, normals
from bandviz.settings.configurable import Configurable, by_name


class NoiseLaw(Configurable):
    """Independent errors with mean 0 and variance 1."""

    # How it differs from the normal law, to follow "but".
    fact: ClassVar[str] = ""

    def draw(self, rng: np.random.Generator, n: int) -> Array:
        raise NotImplementedError

    def rows(self, seed: int, replicates: range, n: int) -> Array:
        """(R, n), each row from its own replicate's generator."""
        return np.array([self.draw(generator(seed, k, Stream.NOISE), n) for k in replicates])

    def breaches(self) -> Breaches:
        return {Condition.NORMAL_NOISE: self.fact or f"the noise law is “{self.label}”"}


class Normal(NoiseLaw):
    name = "normal"
    label = "Normal"

    def rows(self, seed: int, replicates: range, n: int) -> Array:
        return normals(seed, replicates, n)

    def breaches(self) -> Breaches:
        return {}


class HeavyTailed(NoiseLaw):
    name = "t3"
    label = "Heavy tails (t₃)"
    fact = "the noise has heavy tails"

    def draw(self, rng: np.random.Generator, n: int) -> Array:
        return np.asarray(rng.standard_t(3, n) / np.sqrt(3))


class Skewed(NoiseLaw):
    name = "skewed"
    label = "Skewed (exponential)"
    fact = "the noise is skewed"

    def draw(self, rng: np.random.Generator, n: int) -> Array:
        return rng.standard_exponential(n) - 1


class WithOutliers(NoiseLaw):
    """Normal noise in which one error in 50 is ten times as large."""

    name = "outliers"
    label = "2% outliers"
    fact = "the noise has outliers"

    def draw(self, rng: np.random.Generator, n: int) -> Array:
        # Each point takes a pair of draws, so that a larger n extends a smaller sample.
        error, lot = rng.standard_normal((n, 2)).T
        size = np.where(lot < special.ndtri(0.02), 10, 1)
        return np.asarray(error * size / np.sqrt(0.98 + 0.02 * 10**2))


NOISE_LAWS = by_name(Normal, HeavyTailed, Skewed, WithOutliers)
