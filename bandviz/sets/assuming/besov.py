"""Bands for curves whose wavelet coefficients obey |β_jk| ≤ C·2^(−j(s+½))."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
import pywt
from scipy import fft

from bandviz.arrays import Array, Index, frozen
from bandviz.model.experiment import Experiment
from bandviz.model.parameters import BALANCED
from bandviz.model.sample import Sample
from bandviz.sets.assuming.cosine import ProjectedNoise
from bandviz.sets.base import Assumptions, Claim
from bandviz.sets.batched import BatchedBand, Edges, sidak
from bandviz.sets.requirements import REDRAWN, honest_claim, verdict
from bandviz.sets.results import Band
from bandviz.settings.kinds import Choice, Number

_MODE = "periodization"
MAX_RADIUS = 1e9


class WaveletBasis:
    """Coefficients are laid out as the mean, then levels j = 0, …, K − 1 with 2^j details each."""

    def __init__(self, name: str, n: int) -> None:
        self._wavelet, self.n = pywt.Wavelet(name), n
        self.depth = n.bit_length() - 1
        # The level of each coefficient; −1 for the mean.
        self.levels = np.frexp(np.arange(n))[1] - 1
        # |ψ_j0|, (K, n). The rest of a level are its shifts by n/2^j.
        self._magnitudes = np.abs(
            self.synthesise(np.arange(n) == 1 << np.arange(self.depth)[:, None])
        )
        self._spectra = fft.rfft(self._magnitudes)

    def analyse(self, y: Array) -> Array:
        parts: list[Array] = []
        for _ in range(self.depth):
            y, details = pywt.dwt(y, self._wavelet, _MODE)
            parts.insert(0, details)
        return np.asarray(np.concatenate([y, *parts], axis=-1) / np.sqrt(self.n))

    def synthesise(self, coefficients: Array) -> Array:
        scaled = coefficients * np.sqrt(self.n)
        curve = scaled[..., :1]
        for j in range(self.depth):
            curve = pywt.idwt(curve, scaled[..., 1 << j : 2 << j], self._wavelet, _MODE)
        return np.asarray(curve)

    def level_reach(self) -> Array:
        """Σ_k |ψ_jk|, (K, n)."""
        return np.stack([_sum_of_shifts(row, j) for j, row in enumerate(self._magnitudes)])

    def reach(self, half_lengths: Array) -> Array:
        """Σ half_length·|ψ| over all coefficients (..., n): how far a box of them moves a curve."""
        spectrum = np.zeros((*half_lengths.shape[:-1], self.n // 2 + 1), dtype=complex)
        for j, magnitude in enumerate(self._spectra):
            # Spreading 2^j values over n points repeats their spectrum.
            level = fft.fft(half_lengths[..., 1 << j : 2 << j])
            spectrum += level.take(np.arange(len(magnitude)), axis=-1, mode="wrap") * magnitude
        return np.asarray(half_lengths[..., :1] + fft.irfft(spectrum, self.n))

    def projected_noise(self, kept_levels: int) -> ProjectedNoise:
        """The noise's covariance once projected on the mean and the levels below `kept_levels`."""
        scaling = np.eye(1, 1 << kept_levels)[0]
        for _ in range(kept_levels, self.depth):
            scaling = pywt.idwt(scaling, None, self._wavelet, _MODE)
        neighbour = _sum_of_shifts(scaling * np.roll(scaling, -1), kept_levels)
        return ProjectedNoise(_sum_of_shifts(scaling**2, kept_levels), neighbour[:-1])


def _sum_of_shifts(values: Array, level: int) -> Array:
    return np.tile(values.reshape(1 << level, -1).sum(axis=0), 1 << level)


@lru_cache(maxsize=2)
def wavelet_basis(name: str, n: int) -> WaveletBasis:
    return WaveletBasis(name, n)


def _decay(levels: Array | Index, order: float) -> Array:
    return np.asarray(2.0 ** (-levels * (order + 0.5)))


@lru_cache(maxsize=2)
def _noise_widths(name: str, n: int, level: float) -> Array:
    """For J = 0, …, K kept levels, the half-width that noise with σ = 1 needs, (K + 1, n)."""
    basis = wavelet_basis(name, n)
    noises = (basis.projected_noise(kept) for kept in range(basis.depth + 1))
    return frozen(np.stack([noise.quantile(1 - level) * noise.sd for noise in noises]))


@lru_cache(maxsize=2)
def _bias_widths(name: str, n: int, order: float) -> Array:
    """For J = 0, …, K kept levels, the worst bias from the dropped levels, for C = 1."""
    basis = wavelet_basis(name, n)
    each = _decay(np.arange(basis.depth), order)[:, None] * basis.level_reach()
    return frozen(np.pad(np.cumsum(each[::-1], axis=0)[::-1], ((0, 1), (0, 0))))


def _margins(basis: WaveletBasis, level: float) -> Array:
    """Simultaneous margins of all n coefficients for σ = 1; the mean is a level of its own."""
    miss = 1 - level ** (1 / (basis.depth + 1))
    each = np.array([sidak(miss, 1 << max(j, 0)) for j in range(-1, basis.depth)])
    return np.asarray(each[basis.levels + 1] / np.sqrt(basis.n))


class Besov(BatchedBand):
    """PY ± (qσ√Pᵢᵢ + C·Σ 2^(−j(s+½))|ψ_jk|): P keeps the coarse levels, and the sum has the rest.

    The rule "coefficients" instead cuts each coefficient's simultaneous interval to the bound.

    References
    ----------
    Genovese and Wasserman, Uniform Confidence Sets for Nonparametric Regression (talk), which only
    names this catalog.
    """

    name = "besov"
    label = "Besov band (limited roughness)"
    conditions = BALANCED
    family = "Bands under an assumption"
    needs_power_of_two = True

    besov: float = Number(
        "Besov radius C",
        "The most roughness assumed: wavelet coefficients of at most C·2^(−j(s+½)) at level "
        "j. A smaller C gives a narrower band.",
        0,
        MAX_RADIUS,
        log=True,
        slider=(0.03, 100),
    ).default(3.0)
    besov_order: float = Number(
        "Besov smoothness s",
        "How fast the curve's fine detail, its wavelet coefficients, is assumed to fade.",
        0.1,
        4,
    ).default(1.0)
    besov_basis: str = Choice(
        "Wavelet",
        "Haar suits s ≤ 1. The symmlet is periodic: it sees f(0) ≠ f(1) as a jump.",
        {"haar": "Haar", "sym8": "Symmlet 8"},
    ).default("haar")
    besov_rule: str = Choice(
        "Shrinkage",
        "Keep whole levels, or cut each coefficient's interval down to the assumed bound.",
        {"levels": "Keep or kill levels", "coefficients": "Shrink each coefficient"},
    ).default("levels")

    def claim(self, sample: Sample) -> Claim:
        ball = f"smoothness s = {self.besov_order:.3g} and radius C = {self.besov:.3g}"
        return honest_claim(self.level, sample, f"If f lies in the Besov ball of {ball}")

    def assumptions(self, experiment: Experiment) -> Assumptions:
        if experiment.curve is None:
            return REDRAWN
        own = self.least_radius(experiment.curve[experiment.design_index])
        return verdict(own <= self.besov * (1 + 1e-6), f"has C = {own:.3g}")

    def edges(self, y: Array, sigma: Array) -> Edges:
        basis = wavelet_basis(self.besov_basis, y.shape[1])
        observed = basis.analyse(y)
        if self.besov_rule == "levels":
            kept, width = self._best_cut(basis.n, sigma)
            return Edges(basis.synthesise(observed * (basis.levels < kept[:, None])), width)
        bounds = self.besov * _decay(basis.levels, self.besov_order)
        bounds[0] = np.inf
        margins = sigma * _margins(basis, self.level)
        box = Edges.between(
            np.maximum(observed - margins, -bounds), np.minimum(observed + margins, bounds)
        )
        return Edges(basis.synthesise(box.centre), basis.reach(box.width), box.refuted)

    def describe(self, sample: Sample, band: Band) -> Band:
        bound = self.lower_bound(sample)
        rejects = ", which rejects this C" if self.besov < bound else ""
        facts = {"Lower confidence bound on C": f"{bound:.3g}{rejects}"}
        if self.besov_rule == "levels":
            kept, _ = self._best_cut(sample.n, self.widened(sample))
            facts["Levels kept"] = str(kept[0])
        return replace(band, facts=facts)

    def least_radius(self, curve: Array, margins: float | Array = 0.0) -> float:
        """The least C that the curve meets, with its coefficients moved `margins` towards 0."""
        basis = wavelet_basis(self.besov_basis, len(curve))
        excess = np.maximum(np.abs(basis.analyse(curve)) - margins, 0)
        return float(np.max((excess / _decay(basis.levels, self.besov_order))[1:]))

    def lower_bound(self, sample: Sample) -> float:
        """A bound that lies below f's own C with probability `level`."""
        margins = _margins(wavelet_basis(self.besov_basis, sample.n), self.level)
        return self.least_radius(sample.y, self.widened(sample)[0] * margins)

    def _best_cut(self, n: int, sigma: Array) -> tuple[Index, Array]:
        """The J (R,) with the least mean half-width, and that half-width. y plays no part."""
        noise = _noise_widths(self.besov_basis, n, self.level)
        bias = _bias_widths(self.besov_basis, n, self.besov_order)
        kept = np.argmin(sigma * noise.mean(axis=1) + self.besov * bias.mean(axis=1), axis=1)
        return kept, sigma * noise[kept] + self.besov * bias[kept]
