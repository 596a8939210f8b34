"""What a prior declares."""

from typing import ClassVar

import numpy as np

from bandviz.arrays import Array
from bandviz.model.conditions import Condition
from bandviz.model.experiment import Batch
from bandviz.model.sample import Sample
from bandviz.priors.dense import MOST_POINTS, DensePosterior
from bandviz.priors.posterior import Posterior
from bandviz.settings.configurable import Configurable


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
