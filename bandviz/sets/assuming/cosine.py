"""The band for curves in the span of the first J cosines."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from scipy import fft

from bandviz.arrays import Array, frozen
from bandviz.model.experiment import Experiment
from bandviz.model.parameters import BALANCED
from bandviz.model.sample import Sample
from bandviz.sets.base import Assumptions, Claim
from bandviz.sets.batched import BatchedBand, Edges, chain_quantile
from bandviz.sets.requirements import NO_ASSUMPTION, honest_claim, verdict
from bandviz.sets.results import Band
from bandviz.settings.kinds import Number
from bandviz.wording import count

DEFAULT_TERMS = 12
TERMS = Number(
    "Cosine terms J",
    f"Assumes that f is a sum of the first J cosines. auto is {DEFAULT_TERMS}, "
    "and n (no assumption) for the pretest band.",
    1,
    100_000,
    whole=True,
    log=True,
    slider=(1, 256),
    words={"auto": "Automatic"},
).default("auto")


def term_count(terms: int | str, n: int, automatic: int = DEFAULT_TERMS) -> int:
    """J as a number. More cosines than points add nothing."""
    return min(automatic if isinstance(terms, str) else terms, n)


@dataclass(frozen=True, eq=False)
class ProjectedNoise:
    """The diagonal and the first off-diagonal of a projection: the covariance of noise under it."""

    variance: Array
    neighbour: Array

    def __sub__(self, inner: "ProjectedNoise") -> "ProjectedNoise":
        return ProjectedNoise(self.variance - inner.variance, self.neighbour - inner.neighbour)

    @property
    def sd(self) -> Array:
        # A single cosine can vanish at a design point; there noise and bias are both 0.
        return np.asarray(np.sqrt(np.maximum(self.variance, 1e-12 * self.variance.max())))

    def quantile(self, miss: float | Array) -> Array:
        sd = self.sd
        return chain_quantile(miss, self.neighbour / (sd[:-1] * sd[1:]))


def cosine_noise(n: int, terms: int) -> ProjectedNoise:
    """Products of cosines sum to Dirichlet kernels, so no matrix is needed."""
    half_angles = np.arange(1, 2 * n) * np.pi / (2 * n)
    dirichlet = np.sin((2 * terms - 1) * half_angles[:n]) / np.sin(half_angles[:n])
    dirichlet = np.concatenate([dirichlet, dirichlet[-2::-1]])
    return ProjectedNoise(
        (2 * terms - 1 + dirichlet[::2]) / (2 * n), (dirichlet[0] + dirichlet[1::2]) / (2 * n)
    )


def coefficients(y: Array) -> Array:
    return np.asarray(fft.dct(y, norm="ortho"))


def partial_sum(spectrum: Array, terms: int) -> Array:
    return np.asarray(fft.idct(spectrum[..., :terms], n=spectrum.shape[-1], norm="ortho"))


@lru_cache(maxsize=32)
def direct_width(n: int, terms: int, miss: float) -> tuple[float, Array]:
    """q, and the half-width for σ = 1."""
    noise = cosine_noise(n, terms)
    q = float(noise.quantile(miss))
    return q, frozen(q * noise.sd)


def lack_of_fit(sample: Sample, terms: int, level: float) -> str | None:
    """Why a χ² test of the residuals rejects J, if it does. Passing does not confirm J."""
    residual = coefficients(sample.y / sample.sigma)[terms:]
    most = sample.freedom.sum_of_squares(max(len(residual), 1), 1 - level)
    if residual @ residual <= most:
        return None
    return f"χ² = {residual @ residual:,.0f} on {len(residual):,} degrees of freedom rejects this J"


def span_condition(terms: int, n: int) -> str:
    return f"If f is a sum of the first {count(terms, 'cosine')}" if terms < n else "Whatever f is"


def span_assumption(terms: int, experiment: Experiment) -> Assumptions:
    if terms >= len(experiment.x):
        return NO_ASSUMPTION
    truth = experiment.batch(range(1)).truth[0]
    stray = float(np.abs(truth - partial_sum(coefficients(truth), terms)).max())
    if stray <= 1e-9 * np.abs(truth).max():
        return verdict(True, "lies in that span")
    return verdict(False, f"strays from that span by up to {stray:.2g}")


class Cosine(BatchedBand):
    """PY ± qσ√Pᵢᵢ, with P the projection on J cosines and q the Hunter–Worsley quantile.

    References
    ----------
    Genovese and Wasserman, Uniform Confidence Sets for Nonparametric Regression (talk).
    """

    name = "cosine"
    label = "Cosine series band (a few terms)"
    conditions = BALANCED
    family = "Bands under an assumption"

    terms: int | str = TERMS

    def claim(self, sample: Sample) -> Claim:
        return honest_claim(
            self.level, sample, span_condition(term_count(self.terms, sample.n), sample.n)
        )

    def assumptions(self, experiment: Experiment) -> Assumptions:
        return span_assumption(term_count(self.terms, len(experiment.x)), experiment)

    def normal_quantile(self, n: int) -> float:
        return direct_width(n, term_count(self.terms, n), 1 - self.level)[0]

    def edges(self, y: Array, sigma: Array) -> Edges:
        n = y.shape[1]
        terms = term_count(self.terms, n)
        _, width = direct_width(n, terms, 1 - self.level)
        return Edges(partial_sum(coefficients(y), terms), sigma * width)

    def describe(self, sample: Sample, band: Band) -> Band:
        terms = term_count(self.terms, sample.n)
        facts = {
            "Terms J": str(terms),
            "Test of fit": lack_of_fit(sample, terms, self.level) or "does not reject this J",
        }
        return replace(band, critical_value=self.critical_value(sample), facts=facts)
