"""The eigenbasis of Brownian motion on the design x_i = i/(n + ½)."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from bandviz.arrays import Array, frozen

# An FFT whose length has a larger prime factor is slower than the chirp transform.
_LARGEST_FAST_FACTOR = 47


def design(n: int) -> Array:
    return np.arange(1, n + 1) / (n + 0.5)


def eigenvalues(n: int, j: Array | None = None) -> Array:
    """λ_j of the covariance min(x_i, x_k), decreasing; for j = 1..n unless `j` is given."""
    order = np.arange(1, n + 1) if j is None else j
    return np.asarray(1 / ((4 * n + 2) * np.sin((order - 0.5) * np.pi / (2 * n + 1)) ** 2))


def coefficients(y: Array) -> Array:
    """Coordinates of each row of `y` (..., n) in the orthonormal eigenbasis."""
    n = y.shape[-1]
    if _has_small_factors(2 * n + 1):
        signs = np.full(n, 2 / np.sqrt(2 * n + 1))
        signs[::2] *= -1
        padded = np.zeros((*y.shape[:-1], 2 * n + 1))
        np.multiply(y, signs, out=padded[..., 1 : n + 1])
        return np.asarray(fft.rfft(padded, overwrite_x=True).imag[..., :0:-1])
    before, kernel, after = _chirps(n)
    work = np.zeros((*y.shape[:-1], len(kernel)), dtype=np.complex128)
    np.multiply(y, before, out=work[..., :n])
    work = fft.fft(work, overwrite_x=True)
    work *= kernel
    return np.asarray((fft.ifft(work, overwrite_x=True)[..., :n] * after).imag)


def _has_small_factors(length: int) -> bool:
    for factor in range(3, _LARGEST_FAST_FACTOR + 1, 2):
        while length % factor == 0:
            length //= factor
    return length == 1


@lru_cache(maxsize=2)
def _chirps(n: int) -> tuple[NDArray[np.complex128], ...]:
    """Bluestein's factors: (2j − 1)i = i(i − 1) + j² − (j − i)² makes the sum a convolution."""
    period = 2 * n + 1
    i = np.arange(n + 1)

    def turn(multiple: NDArray[np.int64]) -> NDArray[np.complex128]:
        # Reducing in integers keeps the angle exact at large n.
        return np.asarray(np.exp(1j * np.pi / period * (multiple % (2 * period))))

    squares = turn(i * i)
    kernel = np.zeros(fft.next_fast_len(2 * n - 1, real=True), dtype=np.complex128)
    kernel[:n] = squares[:n].conj()
    kernel[-(n - 1) :] = kernel[n - 1 : 0 : -1]
    after = squares[1:] * (2 / np.sqrt(period))
    return frozen(turn(i[1:] * i[:-1])), frozen(fft.fft(kernel)), frozen(after)
