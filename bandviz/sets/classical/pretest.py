"""Bands after testing which cosine subspaces could hold f, in the manner of Baraud's ball."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import scipy
from scipy import special

from bandviz.arrays import Array, Mask
from bandviz.model.experiment import Experiment
from bandviz.model.parameters import BALANCED
from bandviz.model.sample import Sample
from bandviz.sets.assuming import cosine
from bandviz.sets.base import Assumptions, Claim, Guarantee, UnderCorrelation
from bandviz.sets.batched import BatchedBand, Edges
from bandviz.sets.requirements import honest_claim
from bandviz.sets.results import Band
from bandviz.settings.kinds import Choice

_TEST_LEVEL = 0.1
_BIAS_CELLS = 200


@dataclass(frozen=True, eq=False)
class Subspace:
    """The first `terms` cosines. All arrays are (n,), for σ = 1."""

    terms: int
    # Accepted if its fit is everywhere within this of the fit with all J terms.
    tolerance: Array
    width: Array
    # What the width would be if passing the test meant that there is no bias.
    noise_width: Array


@lru_cache(maxsize=4)
def subspaces(n: int, terms: int, level: float) -> tuple[Subspace, ...]:
    """d = 1, 2, 4, … < J, which share half of the error rate, then J, which is always accepted."""
    sizes = [1 << power for power in range((terms - 1).bit_length())]
    miss = (1 - level) / 2
    full = cosine.cosine_noise(n, terms)
    tested = [_subspace(d, cosine.cosine_noise(n, d), full, miss / len(sizes)) for d in sizes]
    _, width = cosine.direct_width(n, terms, miss)
    return (*tested, Subspace(terms, np.full(n, np.inf), width, width))


def _subspace(
    terms: int, kept: cosine.ProjectedNoise, full: cosine.ProjectedNoise, miss: float
) -> Subspace:
    rest = full - kept
    critical = float(rest.quantile(_TEST_LEVEL))

    def acceptance(bias: float | Array) -> Array:
        """The most often that a largest standardised bias of this size passes the test."""
        return np.asarray(special.ndtr(critical - bias) - special.ndtr(-critical - bias))

    # Each cell takes its bias from its right end and its acceptance from its left: a safe bound.
    most = scipy.optimize.brentq(lambda bias: acceptance(bias) - miss, 0, critical + 10)
    biases = np.linspace(0, most, _BIAS_CELLS + 1)
    quantiles = kept.quantile(miss / acceptance(biases[:-1]))
    width, rest_sd, kept_sd = np.zeros_like(kept.variance), rest.sd, kept.sd
    for bias, q in zip(biases[1:], quantiles, strict=True):
        np.maximum(width, bias * rest_sd + q * kept_sd, out=width)
    return Subspace(terms, critical * rest_sd, width, quantiles[0] * kept_sd)


class Pretest(BatchedBand):
    """The intersection of f̂_d ± w_d over the dimensions d that a test accepts.

    f̂_d is the projection on d cosines, and w_d allows for any bias that the test may let through.

    References
    ----------
    Genovese and Wasserman, Uniform Confidence Sets for Nonparametric Regression (talk). The bound
    on the bias is ours.
    """

    name = "pretest"
    label = "Pretest band (tested fit)"
    # An overstated σ would make the tests accept too often.
    under_correlation = UnderCorrelation.WITHHELD
    conditions = BALANCED
    family = "Classical bands"
    max_n = 32_768
    refutation = "The bands of the accepted spaces have no curve in common."

    terms: int | str = cosine.TERMS
    pretest: str = Choice(
        "Pretest band",
        "Which band to report once the subspaces are tested.",
        {
            "honest": "Honest: all accepted",
            "smallest": "Honest: smallest accepted",
            "narrow": "Narrow: a failure",
        },
    ).default("honest")

    def claim(self, sample: Sample) -> Claim:
        if self.pretest == "narrow":
            text = (
                "A failure, shown as one: this band treats every accepted space as true and "
                "ignores the bias that the test lets through, so it has no guarantee."
            )
            return Claim(text, Guarantee.NONE, self.level)
        return honest_claim(
            self.level, sample, cosine.span_condition(self._terms(sample.n), sample.n)
        )

    def assumptions(self, experiment: Experiment) -> Assumptions:
        if self.pretest == "narrow":
            return Assumptions(False, "Passing a test does not put f in the space tested.")
        return cosine.span_assumption(self._terms(len(experiment.x)), experiment)

    def edges(self, y: Array, sigma: Array) -> Edges:
        lower, upper = np.full_like(y, -np.inf), np.full_like(y, np.inf)
        for space, fit, accepted in self._tests(y, sigma):
            width = sigma * (space.noise_width if self.pretest == "narrow" else space.width)
            if self.pretest == "smallest":
                lower[accepted[:, 0]], upper[accepted[:, 0]] = -np.inf, np.inf
            np.maximum(lower, fit - width, out=lower, where=accepted)
            np.minimum(upper, fit + width, out=upper, where=accepted)
        return Edges.between(lower, upper)

    def describe(self, sample: Sample, band: Band) -> Band:
        tests = self._tests(sample.y[None], self.widened(sample))
        accepted = {space.terms: fit[0] for space, fit, passed in tests if passed.all()}
        centre = np.clip(accepted[min(accepted)], band.lower, band.upper)
        direct = cosine.Cosine(terms=self._terms(sample.n), level=self.level).band(sample)
        facts = {
            "Accepted dimensions": ", ".join(map(str, sorted(accepted))),
            "Half-width of the full-basis band": f"{direct.size:.3g}",
        }
        return replace(band, centre=centre, facts=facts, outlines={"full-basis band": direct})

    def _terms(self, n: int) -> int:
        return cosine.term_count(self.terms, n, automatic=n)

    def _tests(self, y: Array, sigma: Array) -> Iterator[tuple[Subspace, Array, Mask]]:
        """From the largest space down: the space, its fit (R, n) and its acceptance (R, 1)."""
        n = y.shape[1]
        spectrum = cosine.coefficients(y)
        full = cosine.partial_sum(spectrum, self._terms(n))
        for space in reversed(subspaces(n, self._terms(n), self.level)):
            fit = cosine.partial_sum(spectrum, space.terms)
            passes = np.abs(full - fit) <= sigma * space.tolerance
            yield space, fit, np.asarray(passes.all(axis=1, keepdims=True))
