"""The correlation ρ of neighbouring rows' noise, estimated beside an unknown curve.

Correlated noise wiggles everywhere alike. A bump, a jump or a strict cycle adds power at the same
frequencies, and would be read as correlation, so those that stand out are taken away first.
"""

import numpy as np
from scipy import ndimage

from bandviz.arrays import Array, share_between_neighbours
from bandviz.model.correlation.features import coefficients, project, strongest_feature
from bandviz.model.correlation.spectrum import CORRELATIONS, spectra

# Too small a ρ costs coverage and too large a one only width, so the estimate leans upwards.
_LEAN = 0.6
# With fewer rows, nothing can be learnt of ρ.
_FEWEST_ROWS = 25
# A longer series is read in stretches, spread along it, each with a curve of its own.
_LONGEST_STRETCH = 1024
_MOST_STRETCHES = 8
_MOST_FEATURES = 6
# The fall in deviance that a feature must bring, beyond 2·log n for the search.
_FEATURE_EVIDENCE = 2.0
# The fall in deviance that any correlation must bring.
_CORRELATION_EVIDENCE = 4.0
# The rows over which the slope is measured, on an uneven design.
_SLOPE_ROWS = 17


def estimate_correlation(x: Array, y: Array, sigma: Array) -> Array:
    """ρ (R,) from 0 to 0.95 for each row of `y` (R, n), at distinct ascending `x`.

    `sigma` (R, n) says how the noise's size varies along x; its overall size does not matter.
    The estimate is 0 unless correlation is clear, and then the `_LEAN` quantile of ρ's likelihood.
    """
    n = len(x)
    if n < _FEWEST_ROWS:
        return np.zeros(len(y))
    count = -(-n // _LONGEST_STRETCH)
    length = n // count
    starts = np.linspace(0, n - length, min(count, _MOST_STRETCHES)).astype(int)
    stretches = (slice(start, start + length) for start in starts)
    deviance = np.sum(
        [_deviance(_evened(x[rows], y[:, rows], sigma[:, rows])) for rows in stretches], axis=0
    )
    deviance -= deviance.min(axis=1, keepdims=True)
    mass = np.cumsum(np.exp(-deviance / 2), axis=1)
    estimate = CORRELATIONS[(mass < _LEAN * mass[:, -1:]).sum(axis=1)]
    return np.where(deviance[:, 0] > _CORRELATION_EVIDENCE, estimate, 0.0)


def line_residual_share(x: Array, rho: Array) -> Array:
    """The share (R,) of AR(1) noise's variance that residuals from neighbours' lines see.

    On an even design it is 1 − 4ρ/3 + ρ²/3.
    """
    after = share_between_neighbours(x)
    product = after * (1 - after)
    return np.asarray(
        1 - rho * np.mean(1 / (1 - product)) + rho**2 * np.mean(product / (1 - product))
    )


def _evened(x: Array, y: Array, sigma: Array) -> Array:
    """The series as it would be with even gaps and noise of one size."""
    rises, gaps = np.diff(y), np.diff(x)
    box = np.ones(_SLOPE_ROWS)
    rise, gap = (ndimage.convolve1d(steps, box) for steps in (rises, gaps))
    rises -= rise * (gaps / gap - 1 / _SLOPE_ROWS)
    steps = rises / np.hypot(sigma[:, :-1], sigma[:, 1:])
    return np.pad(np.cumsum(steps, axis=1), ((0, 0), (1, 0)))


def _deviance(series: Array) -> Array:
    """The deviance (R, correlations) of what is left when the clear features are taken away."""
    n = series.shape[1]
    candidates, z = spectra(n), coefficients(series)
    deviance, precision = candidates.fit(z)
    rows = np.arange(len(z))
    for _ in range(_MOST_FEATURES):
        feature = strongest_feature(z, precision, candidates.frequencies)
        # The first spectrum was raised by the feature itself, so its size is fitted twice.
        for _ in range(2):
            rest = z - project(z, precision, feature)
            without, precision = candidates.fit(rest)
        fall = deviance[rows].min(axis=1) - without.min(axis=1)
        clear = fall > 2 * np.log(n) + _FEATURE_EVIDENCE
        if not clear.any():
            break
        rows, z, precision = rows[clear], rest[clear], precision[clear]
        deviance[rows] = without[clear]
    return deviance
