"""Sets around a posterior mean, and the bands that are a multiple of its standard deviation."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, ClassVar

import numpy as np
from scipy import special

from bandviz.arrays import Array, on_unit_interval
from bandviz.model.experiment import Batch, Experiment
from bandviz.model.freedom import studentised
from bandviz.model.parameters import PRIOR_SCALE, Condition
from bandviz.model.sample import Sample
from bandviz.model.truths import PriorTruth, RandomTruth, truth_order
from bandviz.priors import eigenbasis
from bandviz.priors.empirical import RULES, search_range
from bandviz.priors.posterior import Mixture, Posterior, typical
from bandviz.priors.prior import Prior
from bandviz.priors.registry import ORDERS, PRIOR, Brownian, PriorFromZero, Series
from bandviz.sets.base import (
    Assumptions,
    Claim,
    Guarantee,
    Method,
    MethodAtLevel,
    Outcomes,
    Suspect,
    UnderCorrelation,
    judge_each,
)
from bandviz.sets.results import Band
from bandviz.settings.kinds import Number
from bandviz.wording import percent


def _curves_from(law: str) -> Any:
    text = f"How many curves to draw at random from the {law}."
    return Number(f"{law.title()} draws", text, 0, 20, whole=True, display_only=True).default(0)


DRAWS, PRIOR_DRAWS = _curves_from("posterior"), _curves_from("prior")
# A truth's order, where it is not known, is fitted to this many coefficients.
_FITTED_TERMS = 256
# Where either order is an estimate, the two match if they are within this share.
_CLOSE_ORDERS = 0.2
_NO_PROMISE = "so no coverage is promised"


class BayesianSet(Method):
    end_gap = 0.5

    c: float | str = PRIOR_SCALE
    prior_draws: int = PRIOR_DRAWS

    def assumed_prior(self) -> Prior:
        return Brownian()

    def in_sniekers_model(self, sample: Sample) -> bool:
        """Whether the prior and the design are those of her theorems."""
        prior = self.assumed_prior()
        gaussian = not prior.is_hierarchical(self.c)
        return isinstance(prior, Brownian) and prior.has_eigenbasis(sample) and gaussian

    def suspects(self, experiment: Experiment) -> Iterator[Suspect]:
        sample = experiment.sample()
        if not (self.c in RULES and self.in_sniekers_model(sample)):
            return
        (low, high), estimate = search_range(sample.n), Brownian().posterior(sample, self.c).c
        for end, place in (
            (high, "top of its range, n/log n"),
            (low, "bottom of its range, log n/n"),
        ):
            if math.isclose(estimate.item(), end, rel_tol=1e-6):
                larger = [float(f"{end * 8**step:.1g}") for step in range(1, 5)]
                yield Suspect(f"ĉ is stuck at the {place} = {end:.3g}", "c", larger, "c = {:,g}")

    def described(self, sample: Sample, posterior: Posterior, points: Array) -> dict[str, Any]:
        """The fields that a band and a ball at these `points` take from the posterior."""
        prior, fitted = self.assumed_prior(), typical(posterior)
        estimates = prior.estimates(fitted)
        return {
            "c": fitted.c.item(),
            "estimates": estimates,
            "facts": {key.replace("_", " "): f"{value:.3g}" for key, value in estimates.items()},
            "draw": partial(posterior.draws_at, points),
            "draw_prior": partial(prior.draws, sample, fitted, points),
        }


class BayesianBand(BayesianSet):
    family = "Credible bands"

    draws: int = DRAWS

    def band_around(self, sample: Sample, posterior: Posterior, width: Array, **more: Any) -> Band:
        """The band of half-width `width` around the posterior mean, on the sample's grid."""
        centre = posterior.mean_at(sample.grid)[0]
        more |= self.described(sample, posterior, sample.grid)
        return Band(sample.grid, centre, centre - width, centre + width, **more)


@lru_cache(maxsize=2)
def fit_sample(sample: Sample, prior: Prior, c: float | str) -> Posterior:
    """The posterior of one sample. It is kept, since the level moves without changing it."""
    return prior.fit(sample, c)


class CredibleSet(BayesianSet, MethodAtLevel):
    """It holds `level` of the posterior, under a prior of the user's choice."""

    under_correlation = UnderCorrelation.WIDENS
    prior: Prior = PRIOR

    # What follows when the truth is drawn from the prior.
    equality: ClassVar[str] = "posterior mass equals coverage"

    def largest_n(self) -> int | None:
        return self.prior.max_n

    def largest_uneven_n(self) -> int | None:
        return self.prior.max_uneven_n

    def assumed_prior(self) -> Prior:
        return self.prior

    def requires(self) -> frozenset[Condition]:
        return self.conditions | self.prior.requires()

    def assumptions(self, experiment: Experiment) -> Assumptions:
        truth, prior = experiment.truth, self.prior
        if not isinstance(truth, RandomTruth):
            return Assumptions(False, self._on_fixed_truth(experiment))
        if not isinstance(truth, PriorTruth):
            return Assumptions(None, f"If your truths come from this very prior, {self.equality}.")
        if not isinstance(prior, PriorFromZero):
            return Assumptions(False, "This truth is Brownian motion, and the prior is not.")
        if prior.as_truth(truth.scale) != truth:
            return Assumptions(False, f"This truth is drawn from another prior, {_NO_PROMISE}.")
        if np.ndim(experiment.sigma):
            return Assumptions(None, "The truth is drawn from the prior, but for its exact scale.")
        if not prior.zero_start:
            return Assumptions(None, "The truth is drawn from the prior, apart from its start.")
        if mismatch := self._mismatch(experiment):
            return Assumptions(
                False, f"The truth is drawn from the prior {mismatch}, {_NO_PROMISE}."
            )
        if experiment.assumed.correlation:
            return Assumptions(
                None, f"The {self.shape} is widened for correlated noise, which is inexact."
            )
        if experiment.estimator:
            return Assumptions(
                None,
                f"The truth is drawn from the prior, so {self.equality}, up to the error in σ̂.",
            )
        return Assumptions(True, f"The truth is drawn from the prior, so {self.equality}.")

    def _mismatch(self, experiment: Experiment) -> str:
        """How the hyperparameters differ from those of a truth from the prior, if they do."""
        true_c = _true_c(experiment)
        if isinstance(self.prior, Series) and isinstance(self.prior.order, str):
            order = truth_order(experiment.truth)
            return f"of order {order:g}, but the {self.shape} leaves the order to the data"
        if not isinstance(self.c, str) and math.isclose(self.c, true_c, rel_tol=1e-5):
            return ""
        taken = "takes ĉ" if self.c in RULES else "averages over c"
        taken = taken if isinstance(self.c, str) else f"takes c = {self.c:g}"
        return f"with c = {true_c:g}, but the {self.shape} {taken}"

    def smoothing(self, experiment: Experiment, sample: Sample | None = None) -> str:
        """A verb for what a series prior does to a fixed truth; empty if that cannot be said.

        An order that the data choose is that of the `sample`.
        """
        if not isinstance(self.prior, Series) or experiment.curve is None:
            return ""
        order, beta = self.prior.order, self.order_of(experiment)
        exact = not isinstance(order, str) and truth_order(experiment.truth)
        if isinstance(order, str) and sample:
            fitted = typical(fit_sample(sample, self.prior, self.c))
            order = self.prior.estimates(fitted)["prior_order"]
        if isinstance(order, str) or not beta:
            return ""
        if math.isclose(order, beta, rel_tol=1e-9 if exact else _CLOSE_ORDERS):
            return "matches"
        return "oversmooths" if order > beta else "undersmooths"

    def _on_fixed_truth(self, experiment: Experiment) -> str:
        if not (isinstance(self.prior, Series) and (verb := self.smoothing(experiment))):
            return f"This truth is fixed, not drawn from the prior, {_NO_PROMISE}."
        sign = "=" if truth_order(experiment.truth) else "≈"
        return (
            f"The prior of order {self.prior.order:.3g} {verb} this truth "
            f"(β {sign} {self.order_of(experiment):.3g}). No coverage is promised."
        )

    def order_of(self, experiment: Experiment) -> float | None:
        """The truth's β: as it is known, or else as its first coefficients suggest."""
        if (known := truth_order(experiment.truth)) or experiment.curve is None:
            return known and round(known, 9)
        t = on_unit_interval(experiment.grid, experiment.grid)
        curve = np.interp(eigenbasis.design(_FITTED_TERMS), t, experiment.curve)
        start = 0 if Condition.ZERO_START in self.requires() else experiment.curve[0]
        fitted = eigenbasis.fitted_order(eigenbasis.coefficients(curve - start))
        return fitted and max(round(fitted, 1), ORDERS[0])

    def suspects(self, experiment: Experiment) -> Iterator[Suspect]:
        if Condition.ZERO_START in self.requires() & experiment.breaches().keys():
            cause = f"The prior pins f(0) = 0, which pulls the {self.shape} off the truth"
            yield Suspect(cause, "start", ["free"], "a {} start")
        if isinstance(self.prior, Series) and (beta := self.order_of(experiment)):
            order, rougher = self.prior.order, [beta, beta / 2, beta / 4]
            if isinstance(order, str):
                cause = "The data choose too smooth a prior"
                yield Suspect(cause, "prior_order", rougher, "the order fixed at {:.3g}")
            elif order > beta:
                yield Suspect("The prior oversmooths", "prior_order", rougher, "order {:.3g}")
            elif experiment.curve is not None and not isinstance(self.c, str):
                larger = [self.c * 10**power for power in (1, 2, 3)]
                yield Suspect(f"c = {self.c:.3g} is too small", "c", larger, "c = {:,.3g}")
        if (true_c := _true_c(experiment)) and self.c != true_c:
            cause = "ĉ falls short too often" if self.c in RULES else "c is not the truth's"
            yield Suspect(cause, "c", [true_c], "the true c = {:g}")
        yield from super().suspects(experiment)


def _true_c(experiment: Experiment) -> float:
    """The c of the prior that the truth is drawn from; 0 for a fixed truth."""
    if not isinstance(experiment.truth, PriorTruth):
        return 0.0
    return float(f"{(experiment.truth.scale / np.mean(experiment.sigma)) ** 2:.6g}")


class CredibleBand(CredibleSet, BayesianBand):
    @property
    def simultaneous(self) -> bool:
        """Whether `level` is that of the whole curve, and not of each x by itself."""
        return True

    def critical_value(self, posterior: Posterior) -> Array:
        """The multiple of the standard deviation, (R,)."""
        raise NotImplementedError

    def everywhere(self) -> bool:
        """Whether the band's claim extends between the design points."""
        return False

    def build(self, sample: Sample) -> Band:
        posterior, grid = fit_sample(sample, self.prior, self.c), sample.grid
        q = self._multiples(sample, posterior, grid)[0]
        claimed, width = sample.on_design | self.everywhere(), q * posterior.sd_at(grid)[0]
        typical = float(np.median(q))
        return self.band_around(sample, posterior, width, claimed=claimed, critical_value=typical)

    def centre(self, sample: Sample) -> Array:
        return np.asarray(self.prior.fit(sample, self.c).mean_at(sample.grid)[0])

    def judge(self, batch: Batch) -> Outcomes:
        if self.everywhere():
            if not (isinstance(self.c, str) and (fits := self.prior.fit_together(batch, self.c))):
                return super().judge(batch)
            # This band is judged between the design points too, so only the choice of c is shared.
            chosen = dict(zip(batch.replicates, fits.c.tolist(), strict=True))
            return judge_each(lambda s: replace(self, c=chosen[s.replicate]).build(s), batch)
        hits, sizes = [], []
        for data, truth in self.prior.split(batch, self.c):
            posterior = self.prior.fit(data, self.c)
            width = self._multiples(data, posterior) * posterior.sd
            hits.append((np.abs(posterior.mean - truth) <= width).all(axis=1))
            sizes.append(width.mean(axis=1))
        return Outcomes(np.concatenate(hits), np.concatenate(sizes))

    def _multiples(
        self, data: Sample | Batch, posterior: Posterior, points: Array | None = None
    ) -> Array:
        """(R, 1); but a mixture has another shape at each point, and so another quantile."""
        if isinstance(posterior, Mixture) and not self.simultaneous:
            q = posterior.pointwise_quantile(self.level, points)
        else:
            q = self.critical_value(posterior)[:, None]
        return studentised(q, data.freedom.overall)


class Pointwise(CredibleBand):
    """The posterior mean ± Φ⁻¹(1 − α/2)·sd(x).

    References
    ----------
    Sniekers (2015), Credible sets in nonparametric regression, chapter 3.
    """

    name = "pointwise"
    label = "Pointwise intervals"
    equality = "each interval by itself covers at its level; all at once they need not"

    @property
    def simultaneous(self) -> bool:
        return False

    def critical_value(self, posterior: Posterior) -> Array:
        return np.full(np.size(posterior.c), special.ndtri((1 + self.level) / 2))

    def claim(self, sample: Sample) -> Claim:
        text = (
            f"Each interval holds {percent(self.level)} of the posterior at its own x; read as a "
            "band over all design points, as the counter reads them, they promise nothing."
        )
        return Claim(text, Guarantee.POSTERIOR_MASS, None)


class PosteriorBand(CredibleBand):
    """The posterior mean ± q·sd(x), where max |f − mean|/sd ≤ q has posterior mass `level`.

    References
    ----------
    Sniekers (2015), Credible sets in nonparametric regression, chapter 3. The quantile is ours.
    """

    name = "posterior"
    label = "Credible band (Bayesian)"

    def everywhere(self) -> bool:
        return self.prior.everywhere

    def critical_value(self, posterior: Posterior) -> Array:
        return posterior.simultaneous_quantile(self.level)

    def claim(self, sample: Sample) -> Claim:
        where = "at every x" if self.everywhere() else "at all design points"
        text = (
            f"The band holds {percent(self.level)} of the posterior for the whole curve, "
            f"{where} at once."
        )
        if sample.truth is None:
            text += " A narrow feature can still escape it."
        return Claim(text, Guarantee.POSTERIOR_MASS, self.level)
