"""From a risk estimate to a radius (Beran and Dümbgen's pivot)."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import scipy
from scipy import special

from bandviz.arrays import Array
from bandviz.model.freedom import KNOWN, DegreesOfFreedom, studentised


def selection_optimism(z: Array) -> Array:
    """By how much (R,) the best nested fit's S understates its loss, for `z` of variance 1.

    Given the other coefficients, term j is kept once |z_j| passes a threshold t. By Stein's lemma
    that jump costs 2t times the density of |z_j| at t, which we centre on the observed value.
    """
    z = z[:, 1:]
    gain = np.pad(np.cumsum(z**2 - 2, axis=1), ((0, 0), (1, 0)))
    best_with = np.maximum.accumulate(gain[:, :0:-1], axis=1)[:, ::-1]
    best_without = np.maximum.accumulate(gain[:, :-1], axis=1)
    t = np.sqrt(np.maximum(z**2 - (best_with - best_without), 0))
    density = (np.exp(-((t - z) ** 2) / 2) + np.exp(-((t + z) ** 2) / 2)) / np.sqrt(2 * np.pi)
    return np.asarray(2 * np.sum(t * density, axis=1))


@lru_cache(maxsize=32)
def simultaneous_z(n: int, candidates: int, level: float) -> float:
    """z that the pivots of `candidates` nested fits all stay below, with probability `level`.

    Keeping one more term flips the sign of one of the pivot's n squared errors, so neighbours have
    correlation 1 − 2/n. Either the first exceeds z or some step crosses it (Hunter and Worsley).
    """

    def excess(z: float) -> float:
        crossings = 2 * (candidates - 1) * special.owens_t(z, 1 / np.sqrt(n - 1))
        return float(special.ndtr(-z) + crossings - (1 - level))

    return float(scipy.optimize.brentq(excess, special.ndtri(level) - 1e-9, 40))


@dataclass(frozen=True, eq=False)
class FiniteSampleCorrection:
    """What the corrected radius allows for beyond the limit law, on `n` points."""

    n: int
    # The variance of the pivot takes this value (R,), plus the margin, as the squared bias.
    squared_bias: Array
    # The critical value holds for this many nested fits at once.
    candidates: int = 1
    noise_freedom: DegreesOfFreedom = KNOWN


@dataclass(frozen=True, eq=False)
class Pivot:
    """Shrinkage of R samples' coefficients. (loss − S)/√V tends to a standard normal."""

    # The data's coefficients Z and the centre's are (R, K). The other arrays are (R,).
    coefficients: Array
    estimate: Array
    # Each coefficient has this variance, s².
    noise: Array
    # S is Stein's estimate of the loss, which is unbiased if the shrinkage is fixed.
    risk: Array
    # The variance of loss − S is V = `base_variance` + 4s²·`squared_bias`.
    base_variance: Array
    squared_bias: Array
    # The centre has this many degrees of freedom.
    freedom: Array
    # S falls short of the loss by this much on average, because the shrinkage or σ was fitted.
    optimism: Array | float = 0.0
    correction: FiniteSampleCorrection | None = None

    @property
    def shrinkage(self) -> Array:
        """b (R, K): the share of each coefficient that the centre keeps."""
        kept = self.estimate != 0
        return np.divide(self.estimate, self.coefficients, out=np.zeros(kept.shape), where=kept)

    def critical_value(self, level: float) -> float:
        if not self.correction:
            return float(special.ndtri(level))
        z = simultaneous_z(self.correction.n, self.correction.candidates, level)
        return float(studentised(z, self.correction.noise_freedom.overall))

    def squared_radius(self, level: float) -> Array:
        """The greatest loss at which the pivot does not pass its critical value."""
        z = self.critical_value(level)
        base_variance, squared_bias = self._variance_terms()
        variance = base_variance + 4 * self.noise * squared_bias
        if not self.correction:
            return np.asarray(self.risk + self.optimism + z * np.sqrt(variance))
        # An estimate of the bias is too low in just those samples where the ball would miss.
        # So V is taken at the ball's edge, where margin² = z²(variance + 4s²·margin).
        half = 2 * z**2 * self.noise
        root = half + np.sqrt(np.maximum(half**2 + z**2 * variance, 0))
        margin = np.maximum(root, z * np.sqrt(base_variance))
        return np.asarray(self.risk + self.optimism + margin)

    def floor(self, level: float) -> Array:
        """The squared radius that even an unbiased centre would need."""
        noise_freedom = self.correction.noise_freedom if self.correction else KNOWN
        return self.noise * noise_freedom.sum_of_squares(np.maximum(self.freedom, 1), 1 - level)

    def standardise(self, loss: Array) -> Array:
        """The pivot's value (R,), given the squared distance from each centre to the truth."""
        excess = loss - self.risk - self.optimism
        base_variance, squared_bias = self._variance_terms()
        if self.correction:
            squared_bias = np.maximum(squared_bias + excess, 0)
        return excess / np.sqrt(base_variance + 4 * self.noise * squared_bias)

    def _variance_terms(self) -> tuple[Array, Array]:
        if not self.correction:
            return self.base_variance, self.squared_bias
        added = self.correction.noise_freedom.added_variance(self.correction.n - 2 * self.freedom)
        return self.base_variance + added * self.noise**2, self.correction.squared_bias
