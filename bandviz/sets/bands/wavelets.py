"""A periodic orthonormal wavelet basis on n = 2^K points, scaled to mean square 1."""

from functools import lru_cache

import numpy as np
import pywt
from scipy import fft

from bandviz.arrays import Array
from bandviz.sets.bands.cosine import ProjectedNoise

_MODE = "periodization"


class WaveletBasis:
    """Coefficients are laid out as the mean, then levels j = 0, …, K − 1 with 2^j details each."""

    def __init__(self, name: str, n: int) -> None:
        self._wavelet, self.n = pywt.Wavelet(name), n
        self.depth = n.bit_length() - 1
        # The level of each coefficient; −1 for the mean.
        self.levels = np.frexp(np.arange(n))[1] - 1
        # |ψ_j0|, (K, n). The rest of a level are its shifts by n/2^j.
        self._magnitudes = np.abs(
            self.synthesise(np.arange(n) == 1 << np.arange(self.depth)[:, None])
        )
        self._spectra = fft.rfft(self._magnitudes)

    def analyse(self, y: Array) -> Array:
        parts: list[Array] = []
        for _ in range(self.depth):
            y, details = pywt.dwt(y, self._wavelet, _MODE)
            parts.insert(0, details)
        return np.asarray(np.concatenate([y, *parts], axis=-1) / np.sqrt(self.n))

    def synthesise(self, coefficients: Array) -> Array:
        scaled = coefficients * np.sqrt(self.n)
        curve = scaled[..., :1]
        for j in range(self.depth):
            curve = pywt.idwt(curve, scaled[..., 1 << j : 2 << j], self._wavelet, _MODE)
        return np.asarray(curve)

    def level_reach(self) -> Array:
        """Σ_k |ψ_jk|, (K, n)."""
        return np.stack([_sum_of_shifts(row, j) for j, row in enumerate(self._magnitudes)])

    def reach(self, half_lengths: Array) -> Array:
        """Σ half_length·|ψ| over all coefficients (..., n): how far a box of them moves a curve."""
        spectrum = np.zeros((*half_lengths.shape[:-1], self.n // 2 + 1), dtype=complex)
        for j, magnitude in enumerate(self._spectra):
            # Spreading 2^j values over n points repeats their spectrum.
            level = fft.fft(half_lengths[..., 1 << j : 2 << j])
            spectrum += level.take(np.arange(len(magnitude)), axis=-1, mode="wrap") * magnitude
        return np.asarray(half_lengths[..., :1] + fft.irfft(spectrum, self.n))

    def projected_noise(self, kept_levels: int) -> ProjectedNoise:
        """Under the projection on the mean and the levels below `kept_levels`."""
        scaling = np.eye(1, 1 << kept_levels)[0]
        for _ in range(kept_levels, self.depth):
            scaling = pywt.idwt(scaling, None, self._wavelet, _MODE)
        neighbour = _sum_of_shifts(scaling * np.roll(scaling, -1), kept_levels)
        return ProjectedNoise(_sum_of_shifts(scaling**2, kept_levels), neighbour[:-1])


def _sum_of_shifts(values: Array, level: int) -> Array:
    return np.tile(values.reshape(1 << level, -1).sum(axis=0), 1 << level)


@lru_cache(maxsize=2)
def wavelet_basis(name: str, n: int) -> WaveletBasis:
    return WaveletBasis(name, n)
