"""From a risk estimate to a radius (Beran and Dümbgen's pivot)."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from bandviz.arrays import Array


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
    # By how much S falls short of the loss because the shrinkage was fitted to it.
    optimism: Array | float = 0.0

    @property
    def shrinkage(self) -> Array:
        """b (R, K): the share of each coefficient that the centre keeps."""
        kept = self.estimate != 0
        return np.divide(self.estimate, self.coefficients, out=np.zeros(kept.shape), where=kept)

    def radius(self, level: float, corrected: bool = True) -> Array:
        published = self.risk + special.ndtri(level) * self.spread
        if not corrected:
            return np.asarray(np.sqrt(np.maximum(published, 0)))
        # Even an unbiased centre with these degrees of freedom would need this much.
        floor = self.noise * special.chdtri(np.maximum(self.freedom, 1), 1 - level)
        return np.asarray(np.sqrt(np.maximum(published + self.optimism, floor)))

    def standardise(self, loss: Array, corrected: bool = True) -> Array:
        """The pivot's value (R,), given the squared distance from each centre to the truth."""
        return (loss - self.risk - (self.optimism if corrected else 0)) / self.spread
