"""Every prior."""

from typing import ClassVar, Literal

import numpy as np

from bandviz.arrays import Array
from bandviz.model.experiment import Batch
from bandviz.model.parameters import Condition
from bandviz.model.sample import Sample
from bandviz.priors.local.brownian import GlobalBrownian
from bandviz.priors.local.likelihood import Likelihood
from bandviz.priors.prior import Posterior, Prior
from bandviz.priors.spline import SplinePosterior
from bandviz.priors.zero_start import ZeroStartPosterior
from bandviz.settings.configurable import Menu, by_name
from bandviz.settings.kinds import Choice


class Brownian(Prior):
    name = "brownian"
    label = "Brownian motion"
    max_n = None
    batched = True

    start: str = Choice(
        "Start",
        "Sniekers' prior pins f(0) = 0. A free start leaves the curve's level to the data, "
        "and is the default for your own data or curve.",
        {"pinned": "Pinned: f(0) = 0", "free": "Free"},
    ).default("pinned")

    @property
    def zero_start(self) -> bool:
        return self.start == "pinned"

    def covariance(self, s: Array, t: Array) -> Array:
        return np.minimum(s, t)

    def free_terms(self, t: Array) -> Array:
        return np.ones((len(t), 0 if self.zero_start else 1))

    def requires(self) -> set[Condition]:
        return {Condition.ZERO_START} if self.zero_start else set()

    def has_eigenbasis(self, data: Sample | Batch) -> bool:
        """Whether this is Sniekers' own model, which a sine transform diagonalises."""
        return self.zero_start and data.balanced and data.x[0] == 1 / (len(data.x) + 0.5)

    def posterior(self, data: Sample | Batch, c: float | str) -> Posterior:
        if self.has_eigenbasis(data):
            return ZeroStartPosterior.fit(data.y, data.sigma, c)
        likelihood = Likelihood.of(data.x, data.y, data.sigma)
        return GlobalBrownian.fit(
            likelihood.on_domain(data.grid[0], data.grid[-1], self.zero_start), c
        )


class Spline(Prior):
    """Integrated Brownian motion with a free line. Its variance is c²n, where another's is c."""

    name: ClassVar[Literal["spline"]] = "spline"
    label = "Cubic spline"
    max_n = None
    everywhere = True

    def covariance(self, s: Array, t: Array) -> Array:
        first, last = np.minimum(s, t), np.maximum(s, t)
        return np.asarray(first**2 * (3 * last - first) / 6)

    def free_terms(self, t: Array) -> Array:
        return np.vander(t, 2)

    def posterior(self, data: Sample | Batch, c: float | str) -> Posterior:
        return SplinePosterior.fit(data.x, data.y, data.sigma, c, (data.grid[0], data.grid[-1]))


PRIORS = by_name(Brownian, Spline)
PRIOR = Menu(
    "Prior",
    "The curves that the band expects before it sees data. Brownian motion is rough; the "
    "cubic spline is smoother and narrower, and misses kinks and spikes more often.",
    PRIORS,
).default(Brownian())
