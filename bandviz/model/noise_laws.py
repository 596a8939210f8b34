"""The laws that simulated noise follows."""

import numpy as np

from bandviz.arrays import Array
from bandviz.model.conditions import Breaches, Condition
from bandviz.model.streams import Stream, generator, normals
from bandviz.settings.configurable import Configurable, by_name


class NoiseLaw(Configurable):
    """Independent errors with mean 0 and variance 1."""

    def draw(self, rng: np.random.Generator, n: int) -> Array:
        raise NotImplementedError

    def rows(self, seed: int, replicates: range, n: int) -> Array:
        """(R, n), each row from its own replicate's generator."""
        return np.array([self.draw(generator(seed, k, Stream.NOISE), n) for k in replicates])

    def breaches(self) -> Breaches:
        return {Condition.NORMAL_NOISE: f"the noise law is “{self.label}”"}


class Normal(NoiseLaw):
    name = "normal"
    label = "Normal"

    def rows(self, seed: int, replicates: range, n: int) -> Array:
        return normals(seed, replicates, n)

    def breaches(self) -> Breaches:
        return {}


NOISE_LAWS: dict[str, type[NoiseLaw]] = by_name(Normal)
