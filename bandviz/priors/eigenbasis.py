"""The eigenbasis of Brownian motion on the design x_i = i/(n + ½)."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from bandviz.arrays import Array, frozen, interpolate_rows

# An FFT whose length has a larger prime factor is slower than the chirp transform.
_LARGEST_FAST_FACTOR = 47
# A series is summed term by term up to this many terms times points.
_MOST_SUMMED = 2**20
# The first coefficients hold the curve's outline, not its regularity.
_FIRST_FITTED = 4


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


def functions(t: Array, terms: int) -> Array:
    """e_j(t) = √2·sin((j − ½)πt) for j = 1..`terms`, as (len(t), terms)."""
    return np.asarray(np.sqrt(2) * np.sin(np.outer(np.pi * t, np.arange(0.5, terms))))


def series_at(amplitudes: Array, t: Array) -> Array:
    """Σ_j a_j·e_j(t) for each row of `amplitudes` (..., n), at points `t` of [0, 1]."""
    n = amplitudes.shape[-1]

    def on_lattice(steps: float) -> Array:
        if steps != n + 0.5:
            return np.asarray(fft.dst(amplitudes, type=2, n=int(steps)) / np.sqrt(2))
        # With its rows reversed and every other column negated, the transform is symmetric.
        signs = (-1.0) ** np.arange(n)
        return np.asarray(
            np.sqrt(steps) * signs * coefficients(signs * amplitudes[..., ::-1])[..., ::-1]
        )

    return _from_lattices(t, n, on_lattice, lambda: amplitudes @ functions(t, n).T)


def squares_at(weights: Array, t: Array) -> Array:
    """Σ_j w_j·e_j(t)² for each row of `weights` (..., n), at points `t` of [0, 1]."""
    n = weights.shape[-1]

    def on_lattice(steps: float) -> Array:
        # e_j(t)² = 1 − cos((2j − 1)πt).
        odd = np.zeros((*weights.shape[:-1], int(2 * steps)))
        odd[..., 1 : 2 * n : 2] = weights
        cosines = fft.rfft(odd).real
        return np.asarray(np.maximum(cosines[..., :1] - cosines[..., 1:], 0))

    return _from_lattices(t, n, on_lattice, lambda: weights @ functions(t, n).T ** 2)


def _from_lattices(
    t: Array, n: int, on_lattice: Callable[[float], Array], summed: Callable[[], Array]
) -> Array:
    """A sum of n terms that is 0 at t = 0. `on_lattice(L)` gives it at k/L for k = 1, 2, ….

    It is exact on both regular designs, at few points, and at multiples of 1/4096. Elsewhere it is
    read between the points of a lattice with up to 32 points to the last term's period.
    """
    on_design = design(n)
    for steps, points in ((n + 0.5, on_design), (n, np.arange(1, n + 1) / n)):
        if np.array_equal(t, points):
            return on_lattice(steps)
    if len(t) * n <= _MOST_SUMMED:
        return summed()
    steps = int(np.clip(2 ** np.ceil(np.log2(16 * n)), 4096, 2**18))
    lattice = np.insert(on_lattice(steps), 0, 0, axis=-1)
    values = interpolate_rows(np.arange(steps + 1) / steps, lattice, t)
    nearest = np.clip(np.rint(t * (n + 0.5)).astype(np.intp), 1, n) - 1
    if (exact := t == on_design[nearest]).any():
        values[..., exact] = on_lattice(n + 0.5)[..., nearest[exact]]
    return values


def fitted_order(values: Array) -> float | None:
    """β from the energy in octaves [m, 2m), which falls as m^(−2β); None without two."""
    # The top octave is left out: higher frequencies alias into it.
    starts = _FIRST_FITTED * 2 ** np.arange(int(np.log2(len(values) / (2 * _FIRST_FITTED))))
    energy = np.array([np.sum(values[m - 1 : 2 * m - 1] ** 2) for m in starts])
    if len(starts) < 2 or not np.all(energy > 0):
        return None
    return float(-np.polyfit(np.log(starts - 0.5), np.log(energy), 1)[0] / 2)
