"""Sniekers' bands of constant width, (3.4) and (3.5) of her thesis."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from bandviz.arrays import Array
from bandviz.model.experiment import Batch, Experiment
from bandviz.model.parameters import BALANCED, HIERARCHICAL, Condition
from bandviz.model.sample import Sample
from bandviz.model.truths import Truth, truth_order
from bandviz.priors.empirical import RULES
from bandviz.priors.posterior import Posterior
from bandviz.priors.registry import Brownian
from bandviz.priors.zero_start import ZeroStartPosterior
from bandviz.sets.base import Assumptions, Claim, Guarantee, Outcomes, Suspect
from bandviz.sets.credible.posterior import BayesianBand
from bandviz.sets.results import Band
from bandviz.settings.kinds import Choice, Number

_ESTIMATED = "c estimated, not fixed or hierarchical"
_SILENT = "Nothing is promised here, and only the count can tell:"
_GROWTH: dict[str, Callable[[int], float]] = {
    "constant": lambda n: 1.0,
    "loglog": lambda n: math.log(math.log(n)),
    "log": math.log,
}
_NO_LEVEL = "It names no level such as 95%: its coverage tends to 1 as"


def domain_start(n: int) -> float:
    """The left end of J_n."""
    return float(1 / np.sqrt(np.log(n)))


def half_width(posterior: ZeroStartPosterior, ell: float) -> Array:
    """σ√(ℓ_n log n)·(c/n)^¼, (R,)."""
    n = posterior.mean.shape[1]
    return np.asarray(posterior.sigma * np.sqrt(ell * np.log(n)) * (posterior.c / n) ** 0.25)[:, 0]


def theorem_applies(holder: float, self_similarity: float) -> bool:
    """The condition of Theorem 3.2."""
    return holder >= self_similarity > 0.5


class ConstantWidthBand(BayesianBand):
    conditions = BALANCED | {Condition.KNOWN_SIGMA}
    ell: float = Number(
        "Inflation ℓₙ",
        "A safety factor that you choose: Sniekers' bands widen by its square root. Her "
        "theorems let it grow with n, and give no value for it.",
        0.01,
        100,
        log=True,
        slider=(0.1, 20),
    ).default(1.0)
    ell_rule: str = Choice(
        "Growth of ℓₙ",
        "The inflation is multiplied by this function of n. Theorem 3.2 needs ℓₙ to grow without "
        "end, and Theorem 3.3 needs it to grow as log n.",
        {"constant": "Constant", "loglog": "× log log n", "log": "× log n"},
    ).default("constant")

    def ell_at(self, n: int) -> float:
        return self.ell * _GROWTH[self.ell_rule](n)

    def suspects(self, experiment: Experiment) -> Iterator[Suspect]:
        yield from super().suspects(experiment)
        # A wide enough band covers any curve, so ℓₙ is blamed only below its default.
        if (ell := self.ell_at(len(experiment.x))) < 1:
            change = "ℓₙ = {}" if self.ell_rule == "constant" else "an inflation of {}"
            yield Suspect(f"ℓₙ = {ell:.3g} makes the band too narrow", "ell", [1, 2, 4], change)

    def described(self, sample: Sample, posterior: Posterior, points: Array) -> dict[str, Any]:
        grown = {} if self.ell_rule == "constant" else {"ℓₙ =": f"{self.ell_at(sample.n):.3g}"}
        return super().described(sample, posterior, points) | {"facts": grown}

    def _posterior(self, data: Sample | Batch) -> ZeroStartPosterior:
        """Her formula takes one c, so of a hierarchical posterior it takes the median."""
        if self.c != HIERARCHICAL:
            return ZeroStartPosterior.fit(data.y, data.sigma, self.c)
        samples = [data] if isinstance(data, Sample) else data.samples()
        medians = [Brownian().hyperparameter(sample, self.c).quantile(0.5) for sample in samples]
        return ZeroStartPosterior.fit(data.y, data.sigma, np.array(medians))

    def _half_width(self, posterior: ZeroStartPosterior) -> Array:
        return half_width(posterior, self.ell_at(posterior.mean.shape[1]))


class Sniekers(ConstantWidthBand):
    """The posterior mean ± σ√(ℓₙ log n)·(ĉ/n)^¼, on [1/√log n, 1].

    References
    ----------
    Sniekers (2015), Credible sets in nonparametric regression, (3.4) and Theorem 3.2.
    """

    name = "sniekers"
    label = "Sniekers' band (even width)"

    def claim(self, sample: Sample) -> Claim:
        # The start is rounded up, so that the words claim no point that is not judged.
        start = np.ceil(100 * domain_start(sample.n)) / 100
        text = f"The band claims the whole curve on [{start:.2f}, 1]. {_NO_LEVEL} n and ℓₙ grow."
        return Claim(text, Guarantee.ASYMPTOTIC, 1.0)

    def assumptions(self, experiment: Experiment) -> Assumptions:
        truth = experiment.truth
        if self.c not in RULES:
            return Assumptions(
                False, f"{_SILENT} Theorem 3.2 needs {_ESTIMATED}.", "the choice of c"
            )
        if not isinstance(truth, Truth) or truth.holder is None or truth.self_similarity is None:
            reason = "this truth is not known to be self-similar, as Theorem 3.2 needs"
            return Assumptions(None, f"{_SILENT} {reason}.")
        orders = f"effective α = {truth.holder:.3g}, β = {truth.self_similarity:.3g}"
        if theorem_applies(truth.holder, truth.self_similarity):
            text = f"This truth qualifies: it has {orders}, and Theorem 3.2 needs α ≥ β > ½."
            return Assumptions(True, text)
        cause, broken = "too rough overall", "β ≤ ½"
        if truth.holder < truth.self_similarity:
            cause, broken = "rougher in one spot than overall", "α < β"
        reason = f"this truth is {cause} ({orders}), and Theorem 3.2 is silent if {broken}"
        return Assumptions(False, f"{_SILENT} {reason}.", broken)

    def build(self, sample: Sample) -> Band:
        posterior = self._posterior(sample)
        start = domain_start(sample.n)
        band = self.band_around(sample, posterior, self._half_width(posterior))
        return replace(band, claimed=sample.grid >= start, claimed_from=start)

    def judge(self, batch: Batch) -> Outcomes:
        posterior = self._posterior(batch)
        width = self._half_width(posterior)
        experiment = batch.experiment
        start = domain_start(len(batch.x))
        first = int(np.searchsorted(batch.x, start))

        # The design points alone settle most replicates; the rest are judged on the whole grid.
        error = np.abs(posterior.mean[:, first - 1 :] - batch.truth[:, first - 1 :])
        hits = error[:, 1:].max(axis=1) <= width
        unsure = hits.copy()
        if experiment.curve is not None:
            unsure &= (error + _slack(experiment)[first - 1 :]).max(axis=1) > width
        if unsure.any():
            claimed = slice(int(np.searchsorted(experiment.grid, start)), None)
            centre = replace(posterior, mean=posterior.mean[unsure]).mean_at(
                experiment.grid[claimed]
            )
            worst = np.abs(centre - batch.truth_on_grid[unsure, claimed]).max(axis=1)
            hits[unsure] = worst <= width[unsure]
        return Outcomes(hits, width)


@lru_cache(maxsize=4)
def _slack(experiment: Experiment) -> Array:
    """For each design point, how far the truth strays from its chords on either side."""
    curve, index = experiment.curve, experiment.design_index
    assert curve is not None
    stray = np.abs(curve - np.interp(experiment.grid, experiment.x, curve[index]))
    after = np.maximum.reduceat(stray, index)
    return np.asarray(np.maximum(after, np.pad(after[:-1], (1, 0))))


class SniekersDesign(ConstantWidthBand):
    """The posterior mean ± `multiplier`·σ√(ℓₙ log n)·(ĉ/n)^¼, at the design points.

    References
    ----------
    Sniekers (2015), Credible sets in nonparametric regression, (3.5) and Theorem 3.3.
    """

    name = "sniekers-design"
    label = "Sniekers' design band (at the data only)"
    conditions = ConstantWidthBand.conditions | {Condition.ZERO_START}

    multiplier: float = Number(
        "Multiplier L",
        "Multiplies the band's width. Sniekers' Theorem 3.3 leaves this constant open.",
        0.1,
        10,
        log=True,
    ).default(1.0)

    def claim(self, sample: Sample) -> Claim:
        text = f"The band claims the curve at all design points. {_NO_LEVEL} n grows."
        return Claim(text, Guarantee.ASYMPTOTIC, 1.0)

    def assumptions(self, experiment: Experiment) -> Assumptions:
        truth = experiment.truth
        order = truth.gaussian_order if isinstance(truth, Truth) else truth_order(truth)
        log_n = np.log(len(experiment.x))
        limit = 2 if self.c == "risk" else 1
        if self.c not in RULES:
            reason, culprit = _ESTIMATED, "the choice of c"
        elif order is None:
            reason, culprit = "a Gaussian series, and this truth is not one", "this truth"
        elif order >= limit:
            reason, culprit = f"α < {limit} with ĉ by {self.c}", f"α ≥ {limit}"
        elif self.ell_at(len(experiment.x)) < round(log_n, 2) - 0.01:
            reason, culprit = f"ℓₙ of at least log n = {log_n:.2f}", "a small ℓₙ"
        else:
            return Assumptions(
                True,
                f"This truth qualifies: it is a Gaussian series of order {order:.3g}, and "
                "ℓₙ ≥ log n, as Theorem 3.3 asks (up to constants that it leaves open).",
            )
        return Assumptions(False, f"{_SILENT} Theorem 3.3 needs {reason}.", culprit)

    def suspects(self, experiment: Experiment) -> Iterator[Suspect]:
        if self.multiplier < 1:
            cause = f"The multiplier {self.multiplier:g} makes the band too narrow"
            yield Suspect(cause, "multiplier", [1.0], "a multiplier of {:g}")
        yield from super().suspects(experiment)

    def build(self, sample: Sample) -> Band:
        posterior = self._posterior(sample)
        width = self.multiplier * self._half_width(posterior)
        return self.band_around(sample, posterior, width, claimed=sample.on_design)

    def judge(self, batch: Batch) -> Outcomes:
        posterior = self._posterior(batch)
        width = self.multiplier * self._half_width(posterior)
        return Outcomes(np.abs(posterior.mean - batch.truth).max(axis=1) <= width, width)
