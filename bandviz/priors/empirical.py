"""Empirical Bayes: the prior scale c that minimises the likelihood or the risk criterion.

With Z_j the data's coefficients in the prior's eigenbasis, λ_j its eigenvalues and
d_j = 1/(1 + cλ_j), the criteria are Σ (d_j·Z_j² − log d_j) and Σ (d_j²·Z_j² + 1 − 2d_j). Both are
analytic in log c, so a short Chebyshev series holds them to rounding error.

References
----------
Sniekers (2015), Credible sets in nonparametric regression, chapter 3.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.polynomial import chebyshev

from bandviz.arrays import Array, Index
from bandviz.priors.eigenbasis import coefficients, eigenvalues

RULES = ("likelihood", "risk")

# Past this index neighbouring eigenvalues agree to 0.1%, and are pooled.
_EXACT_TERMS = 4096
_SCAN = np.linspace(-1, 1, 257)

# Takes c (R, 1) to the two parts of −2·log(restricted likelihood), each (R,) and up to a constant:
# the log-determinant and the quadratic form.
Evidence = Callable[[Array], tuple[Array, Array]]

# In log c the criteria are analytic within π of the real axis, so no minimum hides in this step.
_SCAN_STEP = 2.0
_NODES = chebyshev.chebpts2(9)
_TO_SERIES = np.linalg.inv(chebyshev.chebvander(_NODES, len(_NODES) - 1)).T
_NUDGE = 0.02


def search_range(n: int) -> tuple[float, float]:
    """The interval I_n over which c is estimated."""
    return float(np.log(n) / n), float(n / np.log(n))


def criterion_terms(rule: str, signal: Array) -> tuple[Array, Array]:
    """The weight on Z_j² and the offset of term j, where `signal` is cλ_j."""
    damping = 1 / (1 + signal)
    if rule == "likelihood":
        return damping, np.log1p(signal)
    return damping**2, 1 - 2 * damping


def estimate_scale(y: Array, rule: str) -> Array:
    """ĉ for each row of `y` (R, n), which is in units of σ."""
    n = y.shape[-1]
    table = _table(n, rule)
    energy = coefficients(y) ** 2
    if len(table.starts) < n:
        energy = np.add.reduceat(energy, table.starts, axis=-1)
    position = _minimise(energy @ table.weights + table.offset)
    low, high = search_range(n)
    return np.clip(high**position, low, high)


@dataclass(frozen=True)
class _Table:
    """Chebyshev coefficients of a criterion in t = log c / log(n / log n)."""

    starts: Index
    weights: Array
    offset: Array


@lru_cache(maxsize=8)
def _table(n: int, rule: str) -> _Table:
    starts = np.arange(min(n, _EXACT_TERMS))
    if n > _EXACT_TERMS:
        pools = int(np.log(n / _EXACT_TERMS) * _EXACT_TERMS / 2) + 1
        tail = np.geomspace(_EXACT_TERMS, n, pools, endpoint=False).round().astype(np.intp)
        starts = np.union1d(starts, tail)
    sizes = np.diff(starts, append=n)
    spectrum = eigenvalues(n, starts + (sizes + 1) / 2)
    high = search_range(n)[1]
    # The poles lie π from the real axis, so the degree needed grows with the range.
    nodes, to_series = _interpolation(8 * int(np.log(high) + 2))
    weights, offsets = criterion_terms(rule, np.outer(spectrum, high**nodes))
    return _Table(starts, weights @ to_series, sizes @ offsets @ to_series)


@lru_cache
def _interpolation(terms: int) -> tuple[Array, Array]:
    nodes = chebyshev.chebpts1(terms)
    return nodes, np.linalg.inv(chebyshev.chebvander(nodes, terms - 1)).T.astype(float)


@lru_cache
def _operators(terms: int) -> tuple[Array, Array]:
    """Matrices that take a Chebyshev series to its values on the scan, and to its derivative."""
    derivative = np.vstack([chebyshev.chebder(np.eye(terms)), np.zeros(terms)])
    return chebyshev.chebvander(_SCAN, terms - 1).T.astype(float), derivative.T


def _minimise(series: Array) -> Array:
    """The global minimiser on [−1, 1] of each row: the risk can have several local ones."""
    terms = series.shape[-1]
    to_scan, to_derivative = _operators(terms)
    best = (series @ to_scan).argmin(axis=-1)
    low, high = _SCAN[np.maximum(best - 1, 0)], _SCAN[np.minimum(best + 1, len(_SCAN) - 1)]
    slope = series @ to_derivative
    bend = slope @ to_derivative
    position: Array = _SCAN[best]
    for _ in range(2):
        basis = np.cos(np.outer(np.arccos(position), np.arange(terms)))
        curvature = np.maximum(np.vecdot(bend, basis), 1e-12)
        position = np.clip(position - np.vecdot(slope, basis) / curvature, low, high)
    return position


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
    return np.asarray(np.exp(middle + step * _minimise(series))[:, None])
