"""The contract that every solver meets."""

from typing import Protocol

import numpy as np

from bandviz.arrays import Array


class Posterior(Protocol):
    """The Gaussian posteriors of R samples on one design."""

    @property
    def c(self) -> Array:
        """The prior's scale, (R, 1)."""

    @property
    def mean(self) -> Array:
        """At the design points, (R, n)."""

    @property
    def sd(self) -> Array:
        """At the design points, (R, n)."""

    def mean_at(self, points: Array) -> Array:
        """(R, len(points))."""

    def sd_at(self, points: Array) -> Array:
        """(R, len(points))."""

    def simultaneous_quantile(self, level: float) -> Array:
        """q (R,) such that mean ± q·sd holds `level` of the posterior for the whole curve."""

    def draws_at(self, points: Array, count: int, rng: np.random.Generator) -> Array:
        """`count` curves from a single sample's posterior; `points` ascend and include every x."""
