"""How the bands and balls allow for the error in an estimate of the noise."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from bandviz.arrays import Array


def studentised(q: ArrayLike, freedom: float) -> Array:
    """Student's quantile with the tail of the normal `q`."""
    normal = np.asarray(q, dtype=float)
    return normal if freedom == np.inf else -special.stdtrit(freedom, special.ndtr(-normal))


@dataclass(frozen=True)
class DegreesOfFreedom:
    """How precise an estimate of σ is. The defaults say that σ is known."""

    overall: float = np.inf
    # Those behind σ at a typical point: fewer, if the estimate may vary along x.
    local: float = np.inf
    # The share of the estimate that comes from tied observations, and so is independent of y.
    from_ties: float = 0.0

    @property
    def known(self) -> bool:
        return self.overall == np.inf

    def critical_value(self, q: ArrayLike) -> Array:
        """What a band's normal quantile becomes, for a mean over few points or over many.

        The first rests on one local estimate. The second is weighted by many, which makes it look
        surer than it is, by 4/ν of its variance (Meier's correction).
        """
        pooled = np.sqrt(1 + 4 * self._unevenness) * studentised(q, self.overall)
        return np.asarray(np.maximum(studentised(q, self.local), pooled))

    def sum_of_squares(self, count: ArrayLike, miss: float) -> Array:
        """The upper `miss` quantile of Σ (ε/σ̂)² over `count` terms: χ², or else Fisher's F."""
        if self.known:
            return np.asarray(special.chdtri(count, miss))
        # The mean of σ²/σ̂² is about 1 + 2/ν. F allows for the overall ν, not the local one.
        excess = 1 + 2 * self._unevenness
        return np.asarray(excess * special.fdtri(count, self.overall, 1 - miss) * count)

    def added_variance(self, count: Array) -> Array:
        """What σ̂ adds to the variance of RSS − `count`·σ̂², in units of σ⁴.

        An estimate from the same residuals moves with RSS, and so cancels part of its own error.
        """
        if self.known:
            return np.zeros_like(count)
        return 2 * np.maximum(count**2 / self.overall - 2 * count * (1 - self.from_ties), 0)

    @property
    def _unevenness(self) -> float:
        """Half the relative variance of the local estimates about the overall one."""
        return 1 / self.local - 1 / self.overall


KNOWN = DegreesOfFreedom()
