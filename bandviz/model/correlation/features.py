"""The bump, jump or cycle that stands out most from a series with a given spectrum.

Series and features are held as cosine coefficients (R, n − 1), without the constant. A feature is
a pair of columns (R, 2, n − 1), of which a bump or a jump needs only the first.
"""

import numpy as np
from scipy import fft

from bandviz.arrays import Array

# A cycle's frequency is sought on a grid this many times finer than the Fourier frequencies.
_OVERSAMPLING = 8
_FEWEST_CYCLES = 2
# In rows. A faster cycle enters the estimate of the noise's size, so it counts as noise here too.
_SHORTEST_PERIOD = 8


def coefficients(series: Array) -> Array:
    return np.asarray(fft.dct(series, norm="ortho")[..., 1:])


def strongest_feature(z: Array, precision: Array, frequencies: Array) -> Array:
    """The feature whose estimated size is the most standard errors from 0."""
    candidates = [find(z * precision, precision, frequencies) for find in (_bump, _jump, _cycle)]
    gains = [np.vecdot(project(z, precision, found), z * precision) for found in candidates]
    return np.asarray(np.stack(candidates)[np.argmax(gains, axis=0), np.arange(len(z))])


def project(z: Array, precision: Array, feature: Array) -> Array:
    """The part of `z` that the feature explains, by generalised least squares."""
    weighted = feature * precision[:, None]
    gram = weighted @ feature.transpose(0, 2, 1)
    # An unused column gets the coefficient 0.
    gram[:, 1, 1] += gram[:, 1, 1] == 0
    return np.asarray((np.linalg.solve(gram, weighted @ z[..., None]) * feature).sum(axis=1))


def _bump(score: Array, precision: Array, frequencies: Array) -> Array:
    n = len(frequencies) + 1
    # Gaussian bumps, from about one row wide to about a third of the series.
    widths = 0.7 * 2.0 ** np.arange(max(np.log2(n / 8), 1))
    shapes = np.exp(-((widths[:, None] * frequencies) ** 2) / 2)
    filters = shapes / np.sqrt(precision @ shapes.T**2)[..., None]
    sizes = fft.dct(np.pad(filters * score[:, None], ((0, 0), (0, 0), (1, 0))), type=3)
    width, row = np.divmod(np.abs(sizes).reshape(len(score), -1).argmax(axis=1), n)
    return _alone(shapes[width] * np.cos(frequencies * (row[:, None] + 0.5)))


def _jump(score: Array, precision: Array, frequencies: Array) -> Array:
    shape = 1 / np.sin(frequencies / 2)
    row = np.abs(fft.dst(shape * score, type=1)).argmax(axis=1) + 1
    return _alone(shape * np.sin(frequencies * row[:, None]))


def _cycle(score: Array, precision: Array, frequencies: Array) -> Array:
    n = len(frequencies) + 1
    series = fft.idct(np.pad(score, ((0, 0), (1, 0))), norm="ortho")
    trials = np.arange(_FEWEST_CYCLES * _OVERSAMPLING, _OVERSAMPLING * n // _SHORTEST_PERIOD + 1)
    power = np.abs(fft.rfft(series, _OVERSAMPLING * n)[:, trials]) ** 2
    # Cosine k makes k/2 cycles.
    best = trials[(power / precision[:, 2 * trials // _OVERSAMPLING - 1]).argmax(axis=1)]
    phase = 2 * np.pi * best[:, None] / (_OVERSAMPLING * n) * np.arange(n)
    return coefficients(np.stack([np.cos(phase), np.sin(phase)], axis=1))


def _alone(column: Array) -> Array:
    return np.stack([column, np.zeros_like(column)], axis=1)
