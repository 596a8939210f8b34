"""Every prior, and the truth that is drawn from one."""

from dataclasses import replace
from functools import partial

import numpy as np

from bandviz.arrays import Array, interpolate_rows, shared_by_design
from bandviz.errors import InputError
from bandviz.model.designs import Observed
from bandviz.model.experiment import Batch
from bandviz.model.parameters import HIERARCHICAL, PRIOR_SCALE, SIGMA, Condition
from bandviz.model.sample import Sample
from bandviz.model.truths import TRUTHS, PriorTruth, TruthFamily
from bandviz.priors import eigenbasis
from bandviz.priors.dense import MOST_POINTS, DensePosterior
from bandviz.priors.empirical import (
    Evidence,
    criterion_at,
    diagonal_evidence,
    minimiser,
    search_range,
    standardise,
)
from bandviz.priors.local.brownian import GlobalBrownian
from bandviz.priors.local.likelihood import Likelihood
from bandviz.priors.posterior import Hyperparameter, Posterior
from bandviz.priors.prior import Fits, Prior
from bandviz.priors.series import (
    DiagonalPosterior,
    RegressionPosterior,
    SeriesPosterior,
    SeriesSamples,
    SeriesTruth,
    power_sums,
    prior_curves,
    steady_normals,
    variances,
)
from bandviz.priors.spline import SplinePosterior, SplineSpectrum, SplineSystem
from bandviz.priors.zero_start import ZeroStartPosterior
from bandviz.settings.configurable import Menu, by_name
from bandviz.settings.kinds import Choice, Number

ORDERS = 0.1, 4.0
USUAL_ORDER = 1.0
# Brownian motion from the prior is drawn in this many steps.
_STEPS = 1024
# Above this n, the eigenvectors that replicates would share take too long to find.
_MOST_SHARED = 1000


class PriorFromZero(Prior):
    """A process that starts at 0, to which a free level may be added."""

    max_n = None

    start: str = Choice(
        "Start",
        "Sniekers' prior pins f(0) = 0. A free start leaves the curve's level to the data, "
        "and is the default for your own data or curve.",
        {"pinned": "Pinned: f(0) = 0", "free": "Free"},
    ).default("pinned")

    @property
    def zero_start(self) -> bool:
        return self.start == "pinned"

    def free_terms(self, t: Array) -> Array:
        return np.ones((len(t), 0 if self.zero_start else 1))

    def requires(self) -> set[Condition]:
        return {Condition.ZERO_START} if self.zero_start else set()


def on_sniekers_design(data: Sample | Batch) -> bool:
    return data.balanced and data.x[0] == 1 / (len(data.x) + 0.5)


class Brownian(PriorFromZero):
    name = "brownian"
    label = "Brownian motion"

    def covariance(self, s: Array, t: Array) -> Array:
        return np.minimum(s, t)

    def has_eigenbasis(self, data: Sample | Batch) -> bool:
        """Whether this is Sniekers' own model, which a sine transform diagonalises."""
        return self.zero_start and on_sniekers_design(data)

    def takes_batch(self, batch: Batch) -> bool:
        return True

    def posterior(self, data: Sample | Batch, c: float | str) -> Posterior:
        if self.has_eigenbasis(data):
            return ZeroStartPosterior.fit(data.y, data.sigma, c)
        return GlobalBrownian.fit(self._likelihood(data), c)

    def evidence(self, sample: Sample) -> tuple[Evidence, tuple[float, float]]:
        if self.has_eigenbasis(sample):
            z = eigenbasis.coefficients(sample.y / sample.sigma)
            return diagonal_evidence(eigenbasis.eigenvalues(sample.n), z), search_range(sample.n)
        data = self._likelihood(sample)
        return lambda c: GlobalBrownian(data, c).evidence(), GlobalBrownian.scale_range(data)

    def traces(self, data: Sample | Batch, posterior: Posterior) -> Array:
        if not self.has_eigenbasis(data):
            return super().traces(data, posterior)
        signal = posterior.c * eigenbasis.eigenvalues(len(data.x))
        return power_sums(signal / (1 + signal))

    def paths(self, fitted: Posterior, t: Array, count: int, rng: np.random.Generator) -> Array:
        steps = rng.standard_normal((count, _STEPS)) * np.sqrt(fitted.c / _STEPS)
        walks = np.pad(np.cumsum(steps, axis=1), ((0, 0), (1, 0)))
        return interpolate_rows(np.linspace(0, 1, _STEPS + 1), walks, t)

    def _likelihood(self, data: Sample | Batch) -> Likelihood:
        likelihood = Likelihood.of(data.x, data.y, data.sigma)
        return likelihood.on_domain(data.grid[0], data.grid[-1], self.zero_start)


class Series(PriorFromZero):
    """Σ_{j ≤ n} j^(−½−a) ξ_j e_j, of order a. Where a is left to the data, c is a number."""

    name = "series"
    label = "Series of any smoothness"
    max_uneven_n = MOST_POINTS

    order: float | str = Number(
        "Prior's order",
        "How smooth the prior takes the curve to be: its j-th wave has size j^(−½−order). Above "
        "the truth's β it oversmooths. While the data choose it, c is fixed: by default at 1 in "
        "a simulation.",
        *ORDERS,
        words={"likelihood": "Order by likelihood", HIERARCHICAL: "Hierarchical Bayes"},
        key="prior_order",
    ).default(USUAL_ORDER)
    # How many terms `covariance` sums.
    terms: int = MOST_POINTS

    def covariance(self, s: Array, t: Array) -> Array:
        assert not isinstance(self.order, str)
        rows, columns = (eigenbasis.functions(np.ravel(at), self.terms) for at in (s, t))
        return rows * variances(self.order, np.arange(1.0, self.terms + 1)) @ columns.T

    def dense_posterior(
        self, data: Sample | Batch, c: float | str, span: tuple[float, float]
    ) -> DensePosterior:
        return Prior.dense_posterior(replace(self, terms=len(data.x)), data, c, span)

    def as_truth(self, scale: float) -> PriorTruth:
        return SeriesTruth(scale, USUAL_ORDER if isinstance(self.order, str) else self.order)

    def takes_batch(self, batch: Batch) -> bool:
        return on_sniekers_design(batch)

    def is_hierarchical(self, c: float | str) -> bool:
        return (self.order if isinstance(self.order, str) else c) == HIERARCHICAL

    def scale_range(self, data: Sample | Batch) -> tuple[float, float]:
        assert not isinstance(self.order, str)
        n = len(data.x)
        top = n ** (2 * self.order) / np.log(n)
        return float(np.log(n) / n), float(top * _usual_scale(data))

    def posterior(self, data: Sample | Batch, c: float | str) -> Posterior:
        samples = self._samples(data)
        if isinstance(self.order, str):
            order = self.chosen_order(data, c, self.order)
            return samples.posterior(order, _fixed(c, _usual_scale(data)), "order")
        if not isinstance(c, str):
            return samples.posterior(self.order, c, None)
        evidence = partial(samples.evidence, np.array([[self.order]]))
        chosen = minimiser(partial(criterion_at, c, evidence), self.scale_range(data))
        return samples.posterior(self.order, chosen, "c")

    def chosen_order(self, data: Sample | Batch, c: float | str, rule: str) -> Array:
        """(R, 1). The likelihood can have two sharp peaks, so a fine scan is used where cheap."""
        samples, scale = self._samples(data), np.array([[_fixed(c, _usual_scale(data))]])

        def criterion(orders: Array) -> Array:
            return criterion_at(rule, partial(samples.evidence, orders), scale)

        return minimiser(criterion, ORDERS, 0.03 if samples.even else 0.25)

    def empirical_choice(self, sample: Sample, c: float | str, rule: str) -> float:
        if isinstance(self.order, str):
            return self.chosen_order(sample, c, rule).item()
        return super().empirical_choice(sample, c, rule)

    def hyperparameter(self, sample: Sample, c: float | str) -> Hyperparameter:
        samples, order = self._samples(sample), self.order

        def deviance(orders: float | Array, scales: float | Array) -> Array:
            determinant, form = samples.evidence(np.atleast_2d(orders), np.atleast_2d(scales))
            return np.ravel(determinant + form)

        if isinstance(order, str):
            scale = _fixed(c, _usual_scale(sample))
            return Hyperparameter(
                "prior_order",
                ORDERS,
                logarithmic=False,
                deviance=lambda at: deviance(at, scale),
                solve=lambda at: samples.posterior(at, scale, "order"),
                cells=128 if samples.even else 32,
            )
        return Hyperparameter(
            "c",
            self.scale_range(sample),
            logarithmic=True,
            deviance=partial(deviance, order),
            solve=lambda at: samples.posterior(order, at, "c"),
        )

    def estimates(self, posterior: Posterior) -> dict[str, float]:
        assert isinstance(posterior, SeriesPosterior)
        return {"prior_order": posterior.order.item()} if isinstance(self.order, str) else {}

    def traces(self, data: Sample | Batch, posterior: Posterior) -> Array:
        assert isinstance(posterior, DiagonalPosterior | RegressionPosterior)
        return posterior.traces

    def paths(self, fitted: Posterior, t: Array, count: int, rng: np.random.Generator) -> Array:
        assert isinstance(fitted, SeriesPosterior)
        normals = steady_normals(rng, count, fitted.y.shape[1])
        return np.asarray(np.sqrt(fitted.c) * prior_curves(fitted.order.item(), normals, t))

    def _samples(self, data: Sample | Batch) -> SeriesSamples:
        even = on_sniekers_design(data)
        if not even and len(data.x) > MOST_POINTS:
            raise InputError(
                f"Where the gaps in x or the noise vary, the prior ⟨prior=series⟩ works up to "
                f"n = {MOST_POINTS:,}; got n = {len(data.x):,}."
            )
        domain = (0.0, 1.0) if even else (data.grid[0], data.grid[-1])
        return SeriesSamples(data.x, data.y, data.sigma, domain, not self.zero_start)


def _fixed(c: float | str, usual: float = 1.0) -> float:
    """c where there can be no estimate of it."""
    return usual if isinstance(c, str) else c


def _usual_scale(data: Sample | Batch) -> float:
    """The theory takes a curve to be about as large as the noise. A real one may dwarf it."""
    if isinstance(data, Batch) or not isinstance(data.design, Observed):
        return 1.0
    return max(1.0, float(np.var(data.y) / np.median(data.sigma) ** 2))


@shared_by_design
def _spectrum(x: Array, noise: Array, span: tuple[float, float]) -> SplineSpectrum:
    return SplineSpectrum(SplineSystem(x, noise, span))


class Spline(Prior):
    """Integrated Brownian motion with a free line. Its variance is c²n, where another's is c."""

    name = "spline"
    label = "Cubic spline"
    max_n = None
    everywhere = True
    scale_power = 2

    def covariance(self, s: Array, t: Array) -> Array:
        first, last = np.minimum(s, t), np.maximum(s, t)
        return np.asarray(first**2 * (3 * last - first) / 6)

    def free_terms(self, t: Array) -> Array:
        return np.vander(t, 2)

    def posterior(self, data: Sample | Batch, c: float | str) -> Posterior:
        return SplinePosterior.fit(data.x, data.y, data.sigma, c, (data.grid[0], data.grid[-1]))

    def fit_together(self, batch: Batch, c: float | str) -> Fits | None:
        if len(batch.x) > _MOST_SHARED or not batch.same_weights or self.is_hierarchical(c):
            return None
        y, noise, level, unit = standardise(batch.y, batch.sigma)
        chosen, mean, sd = _spectrum(batch.x, noise[0], (batch.grid[0], batch.grid[-1])).fit(y, c)
        return Fits(chosen, level + unit * mean, unit * sd)

    def evidence(self, sample: Sample) -> tuple[Evidence, tuple[float, float]]:
        (y,), (noise,), _, _ = standardise(sample.y[None], sample.sigma)
        system = SplineSystem(sample.x, noise, (sample.grid[0], sample.grid[-1]))
        evidence = system.evidence(y / noise @ system.basis)
        # Data with more detail than the pieces can follow are refused here.
        system.scale(evidence, "likelihood", 1)
        low, high = np.sqrt(np.divide(system.scale_range, sample.n))
        return lambda c: evidence(c**2 * sample.n), (low, high)

    def paths(self, fitted: Posterior, t: Array, count: int, rng: np.random.Generator) -> Array:
        assert isinstance(fitted, SplinePosterior)
        return np.asarray(np.sqrt(fitted.c * len(fitted.x)) * super().paths(fitted, t, count, rng))


PRIORS = by_name(Brownian, Spline, Series)
PRIOR = Menu(
    "Prior",
    "The curves that the band expects before it sees data. Brownian motion is rough; the "
    "cubic spline is smoother and narrower, and misses kinks and spikes more often. The "
    "series is as smooth as its order says.",
    PRIORS,
).default(Brownian())


class FromThePrior(TruthFamily):
    name = "prior"
    label = "Drawn from the prior"
    # Whatever a set assumes, the truth starts at 0.
    overridden = frozenset({"start"})

    sigma: float = SIGMA
    c: float | str = PRIOR_SCALE
    prior: Prior = PRIOR

    def truth(self) -> PriorTruth:
        return self.prior.as_truth(self.sigma * _fixed(self.c) ** 0.5)


TRUTHS.update(by_name(FromThePrior))
