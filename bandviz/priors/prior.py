"""What a prior declares, and the contract that every solver of its posterior meets."""

from typing import ClassVar, Protocol

import numpy as np

from bandviz.arrays import Array
from bandviz.model.experiment import Batch
from bandviz.model.parameters import Condition
from bandviz.model.sample import Sample
from bandviz.priors.dense import MOST_POINTS, DensePosterior
from bandviz.settings.configurable import Configurable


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


class Prior(Configurable):
    """f = free terms + σ̄√c·(a centred Gaussian process), with the domain of x scaled to [0, 1].

    `covariance` is all that a prior must give. A faster solver overrides `posterior`.
    """

    max_n: ClassVar[int | None] = MOST_POINTS
    # Whether `posterior` takes a whole batch.
    batched: ClassVar[bool] = False
    # Whether its solver's simultaneous quantile holds between the design points too.
    everywhere: ClassVar[bool] = False

    def covariance(self, s: Array, t: Array) -> Array:
        """The process's, at c = 1; `s` is a column and `t` a row."""
        raise NotImplementedError

    def free_terms(self, t: Array) -> Array:
        """The functions (len(t), p) whose coefficients have a flat prior; by default, a level."""
        return np.ones((len(t), 1))

    def requires(self) -> set[Condition]:
        return set()

    def posterior(self, data: Sample | Batch, c: float | str) -> Posterior:
        """`c` is a number, "likelihood" or "risk"."""
        return self.dense_posterior(data, c, (1e-6, 1e6))

    def dense_posterior(
        self, data: Sample | Batch, c: float | str, span: tuple[float, float]
    ) -> DensePosterior:
        start, length = data.grid[0], data.grid[-1] - data.grid[0]

        def covariance(s: Array, t: Array) -> Array:
            return self.covariance((s[:, None] - start) / length, (t - start) / length)

        def free_terms(t: Array) -> Array:
            return self.free_terms((t - start) / length)

        return DensePosterior.fit(data.x, data.y, data.sigma, c, covariance, free_terms, span)
