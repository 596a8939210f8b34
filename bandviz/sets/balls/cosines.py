"""Data in an orthonormal cosine basis: by FFT on the regular design, by QR on any other."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy import fft, linalg

from bandviz.arrays import Array, frozen
from bandviz.sets.results import Metric

# This bounds n·terms², which is the cost of the QR decomposition.
_QR_WORK = 2.5e8


def cosine_columns(x: Array, terms: int) -> Array:
    """cos(πju) for j < `terms`, (len(x), terms), where u is (i − ½)/n if `x` is equally spaced."""
    gap = (x[-1] - x[0]) / (len(x) - 1)
    u = (x - x[0] + gap / 2) / (gap * len(x))
    return np.asarray(np.cos(np.outer(np.pi * np.arange(terms), u)).T)


def orthonormal_cosines(x: Array, metric: Metric, terms: int) -> Array:
    """Q (n, terms) with QᵀQ = I, whose first J columns span the first J whitened cosines."""
    if metric.correlated:
        return _orthonormalise(x, metric, terms)
    errors = np.broadcast_to(metric.scale, x.shape)
    return _shared_columns(x.astype(float).tobytes(), errors.tobytes(), terms)


def _orthonormalise(x: Array, metric: Metric, terms: int) -> Array:
    whitened = metric.whiten(cosine_columns(x, terms).T).T
    q, r = linalg.qr(whitened, mode="economic", overwrite_a=True, check_finite=False)
    q *= np.where(np.diag(r) < 0, -1.0, 1.0)
    return np.asarray(q)


def affordable_terms(n: int, most: int) -> int:
    """`most` cosines, or fewer if orthonormalising them on `n` points would take too long."""
    return min(most, int((_QR_WORK / n) ** 0.5))


@dataclass(frozen=True, eq=False)
class Cosines:
    """A basis in which the distance between curves is the Euclidean one between coefficients."""

    n: int
    metric: Metric
    # These are the leading whitened columns. None stands for the whole discrete cosine transform.
    columns: Array | None = None

    def expand(self, curves: Array) -> tuple[Array, Array]:
        """Coefficients (R, K) of `curves` (R, n), and the sum of squares (R,) of all the rest."""
        if self.columns is None:
            return fft.dct(curves, norm="ortho") / np.sqrt(self.n), np.zeros(len(curves))
        whitened = self.metric.whiten(curves) / np.sqrt(self.n)
        coefficients = whitened @ self.columns
        # The rest comes from the residual, as a difference of sums cancels under an offset.
        return coefficients, np.sum((whitened - coefficients @ self.columns.T) ** 2, axis=1)

    def curves(self, coefficients: Array) -> Array:
        """The inverse of `expand`."""
        scaled = coefficients * np.sqrt(self.n)
        if self.columns is None:
            return np.asarray(fft.idct(scaled, norm="ortho"))
        return self.metric.colour(scaled @ self.columns.T)


@lru_cache(maxsize=2)
def _shared_columns(x: bytes, errors: bytes, terms: int) -> Array:
    """Replicates, probes and sliders repeat one design, and the QR is nearly all of their cost."""
    return frozen(_orthonormalise(np.frombuffer(x), Metric(np.frombuffer(errors)), terms))
