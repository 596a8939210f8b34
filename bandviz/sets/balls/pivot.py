"""From a risk estimate to a radius (Beran and Dümbgen's pivot)."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from bandviz.arrays import Array
from bandviz.model.freedom import KNOWN, DegreesOfFreedom, studentised
from bandviz.sets.balls.selection import simultaneous_z


@dataclass(frozen=True)
class Guard:
    """What the corrected radius allows for beyond the limit law, on `n` points."""

    n: int
    # The number of nested fits among which the data chose.
    choices: int = 1
    noise_freedom: DegreesOfFreedom = KNOWN

    def critical_value(self, level: float) -> Array:
        return studentised(simultaneous_z(self.n, self.choices, level), self.noise_freedom.overall)


@dataclass(frozen=True, eq=False)
class Pivot:
    """Shrinkage of R samples' coefficients. (loss − `risk`)/`spread` tends to a standard normal."""

    # Z (R, K), and the centre's coefficients.
    coefficients: Array
    estimate: Array
    # The rest are (R,). s², the variance of one coefficient.
    noise: Array
    # S, Stein's unbiased estimate of the loss of a fixed shrinkage.
    risk: Array
    # √V, the standard deviation of loss − S.
    spread: Array
    # Degrees of freedom of the centre.
    freedom: Array
    # By how much S falls short of the loss because the shrinkage, or σ, was fitted.
    optimism: Array | float = 0.0
    # A part of V that vanishes in the limit, and that the published radius leaves out.
    omitted_variance: Array | float = 0.0
    guard: Guard | None = None

    @property
    def shrinkage(self) -> Array:
        """b (R, K): the share of each coefficient that the centre keeps."""
        kept = self.estimate != 0
        return np.divide(self.estimate, self.coefficients, out=np.zeros(kept.shape), where=kept)

    def guarded(self, guard: Guard, hidden: Array | float = 0.0) -> "Pivot":
        """With the further corrections. `hidden` is the bias that an estimate of σ has absorbed."""
        return replace(self, guard=guard, optimism=self.optimism + hidden)

    def radius(self, level: float, corrected: bool = True) -> Array:
        spread = self._spread(corrected)
        margin, noise_freedom = special.ndtri(level) * spread, KNOWN
        if not corrected:
            return np.asarray(np.sqrt(np.maximum(self.risk + margin, 0)))
        if self.guard:
            z, noise_freedom = self.guard.critical_value(level), self.guard.noise_freedom
            added = noise_freedom.added_variance(self.guard.n - 2 * self.freedom)
            # V rises by 4s² for each unit of bias, and a sample that hides bias hides that too.
            # So take V at the ball's edge: margin² = z²(V + 4s²·margin).
            half = 2 * z**2 * self.noise
            margin = half + np.sqrt(half**2 + z**2 * (spread**2 + added * self.noise**2))
        # Even an unbiased centre with these degrees of freedom would need this much.
        floor = self.noise * noise_freedom.sum_of_squares(np.maximum(self.freedom, 1), 1 - level)
        return np.asarray(np.sqrt(np.maximum(self.risk + margin + self.optimism, floor)))

    def standardise(self, loss: Array, corrected: bool = True) -> Array:
        """The pivot's value (R,), given the squared distance from each centre to the truth."""
        return (loss - self.risk - (self.optimism if corrected else 0)) / self._spread(corrected)

    def _spread(self, corrected: bool) -> Array:
        return np.sqrt(self.spread**2 + self.omitted_variance) if corrected else self.spread
