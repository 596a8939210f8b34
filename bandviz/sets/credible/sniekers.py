"""Sniekers' bands of constant width, (3.4) and (3.5) of her thesis."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from bandviz.arrays import Array
from bandviz.model.experiment import Batch, Experiment
from bandviz.model.parameters import BALANCED, Condition
from bandviz.model.sample import Sample
from bandviz.model.truths import PriorTruth
from bandviz.priors.zero_start import ZeroStartPosterior
from bandviz.sets.base import Assumptions, Claim, Guarantee, Outcomes, Suspect
from bandviz.sets.credible.posterior import BayesianBand, band_around
from bandviz.sets.results import Band
from bandviz.settings.kinds import Number

_SILENT = "Nothing is promised here, and only the count can tell:"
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

    def suspects(self, experiment: Experiment) -> Iterator[Suspect]:
        yield from super().suspects(experiment)
        # A wide enough band covers any curve, so ℓₙ is blamed only below its default.
        if self.ell < 1:
            cause = f"ℓₙ = {self.ell:g} makes the band too narrow"
            yield Suspect(cause, "ell", [1, 2, 4], "ℓₙ = {}")


class Sniekers(ConstantWidthBand):
    name = "sniekers"
    label = "Even-width band (Sniekers 3.4)"

    def claim(self, sample: Sample) -> Claim:
        # The start is rounded up, so that the words claim no point that is not judged.
        start = np.ceil(100 * domain_start(sample.n)) / 100
        text = f"The band claims the whole curve on [{start:.2f}, 1]. {_NO_LEVEL} n and ℓₙ grow."
        return Claim(text, Guarantee.ASYMPTOTIC, 1.0)

    def assumptions(self, experiment: Experiment) -> Assumptions:
        truth = experiment.truth
        if not isinstance(self.c, str):
            return Assumptions(False, f"{_SILENT} Theorem 3.2 needs c estimated, not fixed.")
        if isinstance(truth, PriorTruth) or truth.holder is None or truth.self_similarity is None:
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
        return Assumptions(False, f"{_SILENT} {reason}.")

    def build(self, sample: Sample) -> Band:
        posterior = ZeroStartPosterior.fit(sample.y, sample.sigma, self.c)
        start = domain_start(sample.n)
        band = band_around(posterior, sample.grid, half_width(posterior, self.ell))
        return replace(band, claimed=sample.grid >= start, claimed_from=start)

    def judge(self, batch: Batch) -> Outcomes:
        posterior = ZeroStartPosterior.fit(batch.y, batch.sigma, self.c)
        width = half_width(posterior, self.ell)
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
    name = "sniekers-design"
    label = "Even width at the data (Sniekers 3.5)"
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
        order = 0.5 if isinstance(truth, PriorTruth) else truth.gaussian_order
        log_n = np.log(len(experiment.x))
        limit = 2 if self.c == "risk" else 1
        if not isinstance(self.c, str):
            reason = "c estimated, not fixed"
        elif order is None:
            reason = "a Gaussian series, and this truth is not one"
        elif order >= limit:
            reason = f"α < {limit} with ĉ by {self.c}"
        elif self.ell < round(log_n, 2) - 0.01:
            reason = f"ℓₙ of at least log n = {log_n:.2f}"
        else:
            return Assumptions(
                True,
                f"This truth qualifies: it is a Gaussian series of order {order:.3g}, and "
                "ℓₙ ≥ log n, as Theorem 3.3 asks (up to constants that it leaves open).",
            )
        return Assumptions(False, f"{_SILENT} Theorem 3.3 needs {reason}.")

    def suspects(self, experiment: Experiment) -> Iterator[Suspect]:
        if self.multiplier < 1:
            cause = f"The multiplier {self.multiplier:g} makes the band too narrow"
            yield Suspect(cause, "multiplier", [1.0], "a multiplier of {:g}")
        yield from super().suspects(experiment)

    def build(self, sample: Sample) -> Band:
        posterior = ZeroStartPosterior.fit(sample.y, sample.sigma, self.c)
        width = self.multiplier * half_width(posterior, self.ell)
        return band_around(posterior, sample.grid, width, claimed=sample.on_design)

    def judge(self, batch: Batch) -> Outcomes:
        posterior = ZeroStartPosterior.fit(batch.y, batch.sigma, self.c)
        width = self.multiplier * half_width(posterior, self.ell)
        return Outcomes(np.abs(posterior.mean - batch.truth).max(axis=1) <= width, width)
