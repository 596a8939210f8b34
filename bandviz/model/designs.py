"""Where the observations lie."""

from typing import ClassVar

import numpy as np

from bandviz.arrays import Array
from bandviz.model.parameters import Breaches, Condition
from bandviz.model.streams import Stream, generator
from bandviz.settings.configurable import Configurable, by_name


class Design(Configurable):
    """A rule that lays points on [0, 1]. They are the same in every replicate."""

    equally_spaced: ClassVar[bool] = False

    def points(self, n: int, seed: int, end_gap: float) -> Array:
        """Ascending and above 0. Equally spaced points stop `end_gap` steps short of 1."""
        raise NotImplementedError

    def domain(self, x: Array) -> tuple[float, float]:
        """The stretch on which the curve is drawn and judged."""
        return 0.0, 1.0

    def breaches(self) -> Breaches:
        return {} if self.equally_spaced else {Condition.EQUAL_SPACING: "the gaps in x vary"}


class Regular(Design):
    name = "regular"
    label = "Equally spaced"
    equally_spaced = True

    def points(self, n: int, seed: int, end_gap: float) -> Array:
        return np.arange(1, n + 1) / (n + end_gap)


class Random(Design):
    name = "random"
    label = "Uniformly random"

    def points(self, n: int, seed: int, end_gap: float) -> Array:
        return np.sort(1 - generator(seed, 0, Stream.DESIGN).random(n))


class Clustered(Design):
    """Five bunches with gaps between them, each of which takes every fifth point."""

    name = "clustered"
    label = "In five clusters"

    def points(self, n: int, seed: int, end_gap: float) -> Array:
        offsets = generator(seed, 0, Stream.DESIGN).triangular(-0.06, 0, 0.06, n)
        return np.sort(0.1 + 0.2 * (np.arange(n) % 5) + offsets)


class Observed(Design):
    """The x of a user's data, in their own units."""

    def domain(self, x: Array) -> tuple[float, float]:
        return x[0], x[-1]

    def breaches(self) -> Breaches:
        return {
            Condition.EQUAL_SPACING: "x is taken as it comes",
            Condition.ZERO_START: "real data have no point at which the curve is known",
        }


DESIGNS = by_name(Regular, Random, Clustered)
