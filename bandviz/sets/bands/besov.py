"""Bands for curves whose wavelet coefficients obey |β_jk| ≤ C·2^(−j(s+½))."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from bandviz.arrays import Array, Index, frozen
from bandviz.model.experiment import Experiment
from bandviz.model.sample import Sample
from bandviz.scene import Scene
from bandviz.sets.bands.batched import BatchedBand, Edges
from bandviz.sets.bands.quantile import sidak
from bandviz.sets.bands.wavelets import WaveletBasis, wavelet_basis
from bandviz.sets.bands.wording import REDRAWN, honest_claim, verdict
from bandviz.sets.base import Assumptions, Claim
from bandviz.sets.results import Band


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
    """Likewise the most that the dropped levels can add up to, for C = 1."""
    basis = wavelet_basis(name, n)
    each = _decay(np.arange(basis.depth), order)[:, None] * basis.level_reach()
    return frozen(np.pad(np.cumsum(each[::-1], axis=0)[::-1], ((0, 1), (0, 0))))


def _best_cut(scene: Scene, n: int, sigma: Array) -> tuple[Index, Array]:
    """The J (R,) with the least mean half-width, which y plays no part in, and that half-width."""
    noise = _noise_widths(scene.besov_basis, n, scene.level)
    bias = _bias_widths(scene.besov_basis, n, scene.besov_order)
    kept = np.argmin(sigma * noise.mean(axis=1) + scene.besov * bias.mean(axis=1), axis=1)
    return kept, sigma * noise[kept] + scene.besov * bias[kept]


def _margins(basis: WaveletBasis, level: float) -> Array:
    """Simultaneous margins of all n coefficients for σ = 1; the mean is a level of its own."""
    miss = 1 - level ** (1 / (basis.depth + 1))
    each = np.array([sidak(miss, 1 << max(j, 0)) for j in range(-1, basis.depth)])
    return np.asarray(each[basis.levels + 1] / np.sqrt(basis.n))


def besov_radius(scene: Scene, curve: Array, margins: float | Array = 0.0) -> float:
    """The least C that the curve meets, once its coefficients have moved `margins` towards 0."""
    basis = wavelet_basis(scene.besov_basis, len(curve))
    excess = np.maximum(np.abs(basis.analyse(curve)) - margins, 0)
    return float(np.max((excess / _decay(basis.levels, scene.besov_order))[1:]))


def besov_lower_bound(scene: Scene, sample: Sample) -> float:
    """A bound that lies below f's own C with probability `level`."""
    margins = _margins(wavelet_basis(scene.besov_basis, sample.n), scene.level)
    return besov_radius(scene, sample.y, Besov().widened(scene, sample)[0] * margins)


class Besov(BatchedBand):
    name = "besov"
    label = "Wavelet (Besov) band"
    family = "Bands under an assumption"
    settings = ("besov", "besov_order", "besov_basis", "besov_rule", "level")
    needs_power_of_two = True

    def claim(self, scene: Scene, sample: Sample) -> Claim:
        ball = f"smoothness s = {scene.besov_order:.3g} and radius C = {scene.besov:.3g}"
        return honest_claim(scene, sample, f"If f lies in the Besov ball of {ball}")

    def assumptions(self, scene: Scene, experiment: Experiment) -> Assumptions:
        if experiment.curve is None:
            return REDRAWN
        own = besov_radius(scene, experiment.curve[experiment.design_index])
        return verdict(own <= scene.besov * (1 + 1e-6), f"has C = {own:.3g}")

    def edges(self, scene: Scene, y: Array, sigma: Array) -> Edges:
        basis = wavelet_basis(scene.besov_basis, y.shape[1])
        observed = basis.analyse(y)
        if scene.besov_rule == "levels":
            kept, width = _best_cut(scene, basis.n, sigma)
            return Edges(basis.synthesise(observed * (basis.levels < kept[:, None])), width)
        bounds = scene.besov * _decay(basis.levels, scene.besov_order)
        bounds[0] = np.inf
        margins = sigma * _margins(basis, scene.level)
        box = Edges.between(
            np.maximum(observed - margins, -bounds), np.minimum(observed + margins, bounds)
        )
        return Edges(basis.synthesise(box.centre), basis.reach(box.width), box.refuted)

    def describe(self, scene: Scene, sample: Sample, band: Band) -> Band:
        bound = besov_lower_bound(scene, sample)
        rejects = ", which rejects this C" if scene.besov < bound else ""
        facts = {"Lower confidence bound on C": f"{bound:.3g}{rejects}"}
        if scene.besov_rule == "levels":
            kept, _ = _best_cut(scene, sample.n, self.widened(scene, sample))
            facts["Levels kept"] = str(kept[0])
        return replace(band, facts=facts)
