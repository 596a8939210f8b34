"""What a prior declares, and what follows from its covariance alone."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy import linalg

from bandviz.arrays import Array, interpolate_rows, on_unit_interval
from bandviz.model.experiment import Batch
from bandviz.model.parameters import HIERARCHICAL, Condition
from bandviz.model.sample import Sample
from bandviz.model.truths import PriorTruth
from bandviz.priors.dense import MOST_POINTS, DensePosterior, dense_evidence, gaussian_draws
from bandviz.priors.empirical import Evidence
from bandviz.priors.posterior import Hyperparameter, Mixture, Posterior
from bandviz.settings.configurable import Configurable

_DENSE_RANGE = 1e-6, 1e6
# A curve from the prior is exact at this many points, and straight between them.
_KNOTS = 201
# The share by which the prior's variance is moved, to find derivatives.
_NUDGE = 0.05


@dataclass(frozen=True, eq=False)
class Fits:
    """For R samples: `c` (R,), and the posterior `mean` and `sd` (R, n) at the design points."""

    c: Array
    mean: Array
    sd: Array


class Prior(Configurable):
    """f = free terms + σ̄√c·(a centred Gaussian process), with the domain of x scaled to [0, 1].

    `covariance` is all that a prior must give. A faster solver overrides `posterior` and
    `evidence`.
    """

    max_n: ClassVar[int | None] = MOST_POINTS
    # Its limit where the design is uneven or the noise varies, if that is lower.
    max_uneven_n: ClassVar[int | None] = None
    # Whether its solver's simultaneous quantile holds between the design points too.
    everywhere: ClassVar[bool] = False
    # The process's variance is in proportion to this power of c.
    scale_power: ClassVar[int] = 1

    def covariance(self, s: Array, t: Array) -> Array:
        """The process's, at c = 1; `s` is a column and `t` a row."""
        raise NotImplementedError

    def free_terms(self, t: Array) -> Array:
        """The functions (len(t), p) whose coefficients have a flat prior; by default, a level."""
        return np.ones((len(t), 1))

    def requires(self) -> set[Condition]:
        return set()

    def as_truth(self, scale: float) -> PriorTruth:
        """The truth that is "drawn from the prior". Unless a prior has its own, it is Brownian."""
        return PriorTruth(scale)

    def takes_batch(self, batch: Batch) -> bool:
        """Whether `posterior` takes this batch whole."""
        return False

    def posterior(self, data: Sample | Batch, c: float | str) -> Posterior:
        """`c` is a number, "likelihood" or "risk"."""
        return self.dense_posterior(data, c, _DENSE_RANGE)

    def evidence(self, sample: Sample) -> tuple[Evidence, tuple[float, float]]:
        """The marginal likelihood as a function of c, and the range of c."""
        t = on_unit_interval(sample.x, sample.grid)
        gram = self.covariance(t[:, None], t)
        return dense_evidence(sample.y, sample.sigma, gram, self.free_terms(t)), _DENSE_RANGE

    def is_hierarchical(self, c: float | str) -> bool:
        return c == HIERARCHICAL

    def hyperparameter(self, sample: Sample, c: float | str) -> Hyperparameter:
        """Whichever of its parameters the data are to inform: by default, c."""
        evidence, span = self.evidence(sample)

        def deviance(values: Array) -> Array:
            return np.concatenate([np.add(*evidence(value)) for value in values[:, None, None]])

        return Hyperparameter("c", span, True, deviance, lambda at: self.posterior(sample, at))

    def empirical_choice(self, sample: Sample, c: float | str, rule: str) -> float:
        """The value of that `hyperparameter` by "likelihood" or by "risk"."""
        return self.posterior(sample, rule).c.item()

    def fit(self, data: Sample | Batch, c: float | str) -> Posterior:
        """`posterior`, or under hierarchical Bayes a mixture, which is of a single sample."""
        if not self.is_hierarchical(c):
            return self.posterior(data, c)
        assert isinstance(data, Sample)
        return Mixture(self.hyperparameter(data, c))

    def fit_together(self, batch: Batch, c: float | str) -> Fits | None:
        """For a prior whose solver takes one sample: all at once, if they can share the work."""
        return None

    def split(self, batch: Batch, c: float | str) -> Iterator[tuple[Sample | Batch, Array]]:
        """The batch in order, in parts that `fit` takes, each with its truth (R, n)."""
        if self.takes_batch(batch) and not self.is_hierarchical(c):
            return iter([(batch, batch.truth)])
        return zip(batch.samples(), batch.truth[:, None], strict=True)

    def estimates(self, posterior: Posterior) -> dict[str, float]:
        """The values in a Gaussian posterior of any settings but c that were left to the data."""
        return {}

    def traces(self, data: Sample | Batch, posterior: Posterior) -> Array:
        """Σ w_j^r for r = 1, 2, 3, as (3, R). The w_j are the eigenvalues of a Gaussian posterior's
        covariance at the design points, in units of the noise.

        With w_j = vλ_j/(1 + vλ_j), the sum of the w_j has derivatives in the prior's variance v
        that give the other two sums.
        """
        samples = [data] if isinstance(data, Sample) else list(data.samples())

        def total(change: float) -> Array:
            scales = posterior.c[:, 0] * (1 + change) ** (1 / self.scale_power)
            fitted = zip(samples, map(self.posterior, samples, scales.tolist()), strict=True)
            return np.array([np.sum((fit.sd / sample.sigma) ** 2) for sample, fit in fitted])

        below, first, above = map(total, (-_NUDGE, 0, _NUDGE))
        second = np.clip(first - (above - below) / (2 * _NUDGE), first**2 / len(data.x), first**2)
        third = second + (above - 2 * first + below) / (2 * _NUDGE**2)
        return np.stack([first, second, np.clip(third, second**2 / first, second**1.5)])

    def draws(
        self, sample: Sample, fitted: Posterior, points: Array, count: int, rng: np.random.Generator
    ) -> Array:
        """Curves from the prior, at the hyperparameters of the `fitted` Gaussian posterior."""
        t = on_unit_interval(points, sample.grid)
        paths = np.median(sample.sigma) * self.paths(fitted, t, count, rng)
        return anchored(paths, self.free_terms(t), fitted.mean_at(points))

    def paths(self, fitted: Posterior, t: Array, count: int, rng: np.random.Generator) -> Array:
        """Draws of the process at the `fitted` scale, in units of σ̄."""
        knots = np.linspace(0, 1, _KNOTS)
        process = gaussian_draws(self.covariance(knots[:, None], knots), count, rng)
        return np.asarray(np.sqrt(fitted.c) * interpolate_rows(knots, process, t))

    def dense_posterior(
        self, data: Sample | Batch, c: float | str, span: tuple[float, float]
    ) -> DensePosterior:
        def covariance(s: Array, t: Array) -> Array:
            rows, columns = (on_unit_interval(points, data.grid) for points in (s, t))
            return self.covariance(rows[:, None], columns)

        def free_terms(t: Array) -> Array:
            return self.free_terms(on_unit_interval(t, data.grid))

        return DensePosterior.fit(data.x, data.y, data.sigma, c, covariance, free_terms, span)


def anchored(paths: Array, free_terms: Array, mean: Array) -> Array:
    """A flat prior has no draws, so each path takes its free terms from the posterior `mean`."""
    return np.asarray(paths + (mean - paths) @ linalg.pinv(free_terms).T @ free_terms.T)
