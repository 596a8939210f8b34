"""Empirical Bayes on any design, under a prior that leaves the level (or a line) free."""

from collections.abc import Callable

import numpy as np
from numpy.polynomial import chebyshev

from bandviz.arrays import Array

# Takes c (R, 1) to the two parts of −2·log(restricted likelihood), each (R,) and up to a constant:
# the log-determinant and the quadratic form.
Evidence = Callable[[Array], tuple[Array, Array]]

# In log c the criteria are analytic within π of the real axis, so no minimum hides in this step.
_SCAN_STEP = 2.0
_NODES = chebyshev.chebpts2(9)
_TO_SERIES = np.linalg.inv(chebyshev.chebvander(_NODES, len(_NODES) - 1)).T
_FINE = np.linspace(-1, 1, 65)
_NUDGE = 0.02


def standardise(y: Array, sigma: float | Array) -> tuple[Array, Array, Array, Array]:
    """Rows of `y` (R, n) about their mean, in units of their median σ.

    Returns those rows, their noise variances (R, n), the mean (R, 1) and the unit (R, 1).
    """
    sigma = np.broadcast_to(sigma, y.shape)
    level, unit = y.mean(axis=1, keepdims=True), np.median(sigma, axis=1, keepdims=True)
    return (y - level) / unit, (sigma / unit) ** 2, level, unit


def choose_scale(evidence: Evidence, c: float | str, rows: int, span: tuple[float, float]) -> Array:
    """c for each row, (R, 1): as given, or the minimiser over `span` of the criterion named."""
    if not isinstance(c, str):
        return np.full((rows, 1), float(c))

    def criterion(log_c: Array) -> Array:
        if c == "likelihood":
            return np.add(*evidence(np.exp(log_c)[:, None]))
        # In log c, the determinant's slope is the degrees of freedom and the form's is minus the
        # penalty, so that this is Mallows' residual sum of squares + 2·df.
        (det_0, form_0), (det_1, form_1) = (
            evidence(np.exp(log_c + side)[:, None]) for side in (-_NUDGE, _NUDGE)
        )
        return (form_0 + form_1) / 2 + (form_1 - form_0 + 2 * (det_1 - det_0)) / (2 * _NUDGE)

    low, high = np.log(span)
    scan = np.linspace(low, high, int((high - low) / _SCAN_STEP) + 3)
    best = np.argmin([criterion(np.full(rows, point)) for point in scan], axis=0)
    middle, step = scan[np.clip(best, 1, len(scan) - 2)], scan[1] - scan[0]
    series = np.stack([criterion(middle + step * node) for node in _NODES], axis=1) @ _TO_SERIES
    return np.asarray(np.exp(middle + step * _lowest(series.T))[:, None])


def _lowest(series: Array) -> Array:
    """Where on [−1, 1] each column's Chebyshev series is least."""
    start = _FINE[chebyshev.chebval(_FINE, series).argmin(axis=1)]
    reach = _FINE[1] - _FINE[0]
    slope, bend = chebyshev.chebder(series), chebyshev.chebder(series, 2)
    position = start
    for _ in range(3):
        curvature = np.maximum(chebyshev.chebval(position, bend, tensor=False), 1e-12)
        position = position - chebyshev.chebval(position, slope, tensor=False) / curvature
        position = np.clip(position, np.maximum(start - reach, -1), np.minimum(start + reach, 1))
    return np.asarray(position)
