"""The likelihood of a curve plus AR(1) noise, in the cosine basis of row order.

Both are nearly diagonal in that basis (Whittle's approximation), so one matrix product gives the
likelihood of every pair of a correlation and a curve's spectrum on a grid.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from bandviz.arrays import Array, Index, frozen

CORRELATIONS = frozen(np.arange(39) / 40)
# Frequencies are pooled where they differ by less than this share.
_POOLED = 0.08
# A curve whose steps vary by more than this share of the noise's variance is hard to tell from
# correlated noise. The second reading gives the wider band, so the first must win by a margin.
_ROUGH = 0.1
_ROUGH_MARGIN = 6.0


@dataclass(frozen=True, eq=False)
class Spectra:
    """The candidates for series of one length n, over the frequencies k = 1..n − 1."""

    frequencies: Array
    # Where each pool of frequencies begins.
    starts: Index
    # The reciprocal spectra (candidates, pools), ordered by correlation and then by curve.
    precisions: Array
    # The part of each candidate's deviance that does not depend on the data.
    offsets: Array

    def fit(self, z: Array) -> tuple[Array, Array]:
        """For coefficients `z` (R, n − 1): the deviance at each correlation (R, correlations),
        and the reciprocal of the best spectrum (R, n − 1). Curve and overall size are fitted.
        """
        count = z.shape[1]
        energy = np.add.reduceat(z * z, self.starts, axis=1) + 1e-30
        sizes = energy @ self.precisions.T / count
        deviance = count * np.log(sizes) + self.offsets
        best = deviance.argmin(axis=1)
        precision = self.precisions[best] / sizes[np.arange(len(z)), best, None]
        return (
            deviance.reshape(len(z), len(CORRELATIONS), -1).min(axis=2),
            np.repeat(precision, np.diff(self.starts, append=count), axis=1),
        )


@lru_cache(maxsize=8)
def spectra(n: int) -> Spectra:
    frequencies = np.pi * np.arange(1, n) / n
    starts = np.unique(np.exp(np.arange(0, np.log(n - 1), _POOLED)).astype(np.intp)) - 1
    counts = np.diff(starts, append=n - 1)
    # What differencing does to the power at each frequency.
    gain = np.add.reduceat(2 - 2 * np.cos(frequencies), starts) / counts
    rho = CORRELATIONS[:, None, None]
    noise = (1 - rho**2) / ((1 - rho) ** 2 + rho * gain)
    # Brownian motion and its integral, from unseen at the lowest frequency to dominant at all.
    brownian = np.exp(np.arange(np.log(gain[0]) - 2, 5, 0.7))[:, None]
    integrated = np.exp(np.arange(2 * np.log(gain[0]) - 2, 6, 1.0))[:, None]
    total = noise + np.concatenate([brownian / gain, integrated / gain**2])
    margin = np.pad(_ROUGH_MARGIN * (brownian[:, 0] > _ROUGH), (0, len(integrated)))
    offsets = np.log(total) @ counts + margin
    return Spectra(frequencies, starts, 1 / total.reshape(-1, len(starts)), offsets.ravel())
