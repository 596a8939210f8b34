"""`wavelet-ball`: Genovese and Wasserman's ball around a soft-threshold estimate."""

from dataclasses import replace

import numpy as np
import pywt
from scipy import special

from bandviz.arrays import Array
from bandviz.model.experiment import Experiment
from bandviz.model.freedom import DegreesOfFreedom
from bandviz.model.parameters import BALANCED
from bandviz.model.sample import Sample
from bandviz.sets.balls.base import PivotSet, Samples
from bandviz.sets.balls.pivot import FiniteSampleCorrection, Pivot
from bandviz.sets.base import Assumptions, UnderCorrelation
from bandviz.sets.results import Ball
from bandviz.settings.kinds import Choice

_WAVELET = pywt.Wavelet("sym8")
# This many scaling coefficients are kept as they are.
_COARSE = 8
# The pivot has no limit unless thresholds stay above 1/√2 of the universal one.
_LOWEST_SHARE = 0.72


def wavelet_levels(curves: Array) -> list[Array]:
    """The orthonormal transform of rows over √n: scaling coefficients, then ever finer details."""
    smooth, details = curves / np.sqrt(curves.shape[1]), []
    # One level at a time, since `wavedec` warns of the wrap-around that a periodic basis has.
    while smooth.shape[1] > _COARSE:
        smooth, detail = pywt.dwt(smooth, _WAVELET, mode="periodization")
        details.append(detail)
    return [smooth, *reversed(details)]


def sure_threshold(z: Array, noise: Array, low: Array, high: Array) -> tuple[Array, Array]:
    """The soft threshold in [low, high] with the least estimated risk, and that risk.

    `z` is (R, m) and the rest are (R, 1). The risk rises between the |z| and drops at each, so
    its minimum is at `low` or at one of them.
    """
    m = z.shape[1]
    sizes, killed = np.pad(np.sort(np.abs(z)), ((0, 0), (1, 0))), np.arange(m + 1)
    candidates = np.maximum(sizes, low)
    risk = noise * (m - 2 * killed) + np.cumsum(sizes**2, axis=1) + (m - killed) * candidates**2
    best = np.where(sizes <= high, risk, np.inf).argmin(axis=1, keepdims=True)
    return np.take_along_axis(candidates, best, 1), np.take_along_axis(risk, best, 1)


def soft_threshold(levels: list[Array], noise: Array, rule: str) -> Pivot:
    """Shrink the details among `levels`, whose coefficients have variance `noise` (R, 1)."""
    coarse, *details = levels
    n = 2 * details[-1].shape[1]
    universal = np.sqrt(2 * np.log(n) * noise)
    low = universal if rule == "universal" else _LOWEST_SHARE * universal
    kept, risk = [coarse], _COARSE * noise
    for z in details if rule == "levelwise" else [np.hstack(details)]:
        threshold, group_risk = sure_threshold(z, noise, low, universal)
        kept.append(z - np.clip(z, -threshold, threshold))
        risk = risk + group_risk
    estimate = np.hstack(kept)
    # S is unbiased at a fixed threshold, so the drop in S from tuning counts as optimism.
    untuned = _COARSE * noise + sure_threshold(np.hstack(details), noise, low, low)[1]
    return Pivot(
        coefficients=np.hstack(levels),
        estimate=estimate,
        noise=noise[:, 0],
        risk=risk[:, 0],
        base_variance=2 * n * noise[:, 0] ** 2,
        # The published variance leaves out the bias, whose share vanishes in the limit.
        squared_bias=np.zeros(len(noise)),
        freedom=np.count_nonzero(estimate, axis=1).astype(float),
        optimism=(untuned - risk)[:, 0],
    )


class WaveletBall(PivotSet):
    """The ball around soft-thresholded wavelet coefficients, with Stein's risk estimate S.

    The published radius has r² = S + σ²z/√(n/2). `Pivot` has the corrected one.

    References
    ----------
    Genovese and Wasserman, Uniform Confidence Sets for Nonparametric Regression (talk).
    """

    name = "wavelet-ball"
    label = "Wavelet pivot ball (spiky fit)"
    conditions = BALANCED
    needs_power_of_two = True
    under_correlation = UnderCorrelation.WITHHELD

    thresholds: str = Choice(
        "Thresholds",
        "SureShrink picks a soft threshold for each level or one for all; the universal "
        "threshold is σ√(2 log n / n).",
        {"levelwise": "Levelwise", "global": "Global", "universal": "Universal"},
    ).default("levelwise")

    def assumptions(self, experiment: Experiment) -> Assumptions:
        note = self.level_caveat(experiment)
        return Assumptions(None, f"It assumes sparse wavelet coefficients (a Besov ball). {note}")

    def estimate(self, samples: Samples) -> tuple[Pivot, Array]:
        levels = wavelet_levels(samples.y)
        noise = (
            samples.sigma**2 / samples.n
            if samples.freedom.known
            else np.mean(levels[-1] ** 2, axis=1)
        )
        pivot = soft_threshold(levels, noise[:, None], self.thresholds)
        shrunk = np.hsplit(pivot.estimate, [level.shape[1] for level in levels[1:]])
        return pivot, pywt.waverec(shrunk, _WAVELET, mode="periodization") * np.sqrt(samples.n)

    def correct(self, pivot: Pivot, samples: Samples) -> Pivot:
        n, optimism, noise_freedom = samples.n, pivot.optimism, samples.freedom
        if not noise_freedom.known:
            # The finest level's median ignores the few coefficients that belong to the curve.
            median = np.median(np.abs(pivot.coefficients[:, n // 2 :]), axis=1)
            absorbed_bias = n * np.maximum(pivot.noise - (median / special.ndtri(0.75)) ** 2, 0)
            optimism, noise_freedom = optimism + absorbed_bias, DegreesOfFreedom(n / 2, n / 2)
        correction = FiniteSampleCorrection(n, pivot.risk, noise_freedom=noise_freedom)
        return replace(pivot, optimism=optimism, correction=correction)

    def build(self, sample: Sample) -> Ball:
        pivot, centres = self.shrink(Samples.of(sample))
        facts = {"coefficients kept": f"{pivot.freedom.item():,.0f} of {sample.n:,}"}
        return Ball(sample.x, centres[0], self.radii(pivot).item(), facts)
