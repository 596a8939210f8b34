"""Where the observations lie."""

from typing import ClassVar

import numpy as np

from bandviz.arrays import Array
from bandviz.errors import InputError
from bandviz.model.parameters import Breaches, Condition
from bandviz.model.streams import Stream, generator
from bandviz.settings.configurable import Configurable, by_name

# The limits on the size of a simulated sample.
FEWEST_POINTS, MOST_POINTS = 10, 100_000


class Design(Configurable):
    """A rule that lays points on [0, 1]. They are the same in every replicate."""

    equally_spaced: ClassVar[bool] = False

    def points(self, n: int, seed: int, end_gap: float) -> Array:
        """Ascending and above 0. Equally spaced points stop `end_gap` steps short of 1."""
        raise NotImplementedError

    def domain(self, x: Array) -> tuple[float, float]:
        """The stretch on which the curve is drawn and judged."""
        return 0.0, 1.0

    def on_unit_interval(self, points: Array) -> Array:
        """Where a built-in truth, or a rising spread, is read for these points."""
        return points

    @property
    def counts(self) -> Array | float:
        """How many observations are averaged at each point."""
        return 1.0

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


class OwnDesign(Design):
    """A user's distinct x in their own units, on which samples are simulated."""

    name = label = "your own x"
    x: tuple[float, ...]
    repeats: tuple[int, ...]
    # Whether a prior is pinned at x = 0, where the x lie within [0, 1]; and else at the first.
    from_zero: bool = False

    @classmethod
    def of(cls, x: Array) -> "OwnDesign":
        if not np.isfinite(x).all():
            raise InputError("x must have no missing or infinite value.")
        points, counts = np.unique(x, return_counts=True)
        if not FEWEST_POINTS <= len(points) <= MOST_POINTS:
            raise InputError(
                f"x must have {FEWEST_POINTS} to {MOST_POINTS:,} different values; "
                f"got {len(points):,}."
            )
        return cls(x=tuple(points.tolist()), repeats=tuple(counts.tolist()))

    @property
    def within_unit_interval(self) -> bool:
        return self.x[0] >= 0 and self.x[-1] <= 1

    def points(self, n: int, seed: int, end_gap: float) -> Array:
        return np.array(self.x)

    def domain(self, x: Array) -> tuple[float, float]:
        return (0.0, 1.0) if self.from_zero and self.within_unit_interval else (x[0], x[-1])

    def on_unit_interval(self, points: Array) -> Array:
        return (
            points if self.within_unit_interval else (points - self.x[0]) / (self.x[-1] - self.x[0])
        )

    @property
    def counts(self) -> Array | float:
        return np.array(self.repeats, dtype=float) if max(self.repeats) > 1 else 1.0

    def breaches(self) -> Breaches:
        return {Condition.EQUAL_SPACING: "x is taken as it comes"}


DESIGNS = by_name(Regular, Random, Clustered)
