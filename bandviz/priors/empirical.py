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


def diagonal_evidence(spectrum: Array, z: Array) -> Evidence:
    """Of one sample, whose coefficients `z` are independent with variances 1 + c·`spectrum`."""

    def evidence(c: Array) -> tuple[Array, Array]:
        weights, offsets = criterion_terms("likelihood", c * spectrum)
        return offsets.sum(axis=1), weights @ z**2

    return evidence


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


@lru_cache(maxsize=8)
def pool_starts(n: int, exact: int, share: float) -> Index:
    """Where each pool of terms starts: singly up to `exact`, then in steps of this `share`."""
    if n <= exact:
        return np.arange(n)
    pools = int(np.log(n / exact) / share) + 1
    tail = np.geomspace(exact, n, pools, endpoint=False).round().astype(np.intp)
    return np.union1d(np.arange(exact), tail[tail < n])


@dataclass(frozen=True)
class _Table:
    """Chebyshev coefficients of a criterion in t = log c / log(n / log n)."""

    starts: Index
    weights: Array
    offset: Array


@lru_cache(maxsize=8)
def _table(n: int, rule: str) -> _Table:
    starts = pool_starts(n, _EXACT_TERMS, 2 / _EXACT_TERMS)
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

    def criterion(scales: Array) -> Array:
        columns = np.broadcast_to(scales, (rows, scales.shape[1])).T
        return np.column_stack([criterion_at(c, evidence, column[:, None]) for column in columns])

    return minimiser(criterion, span)


def criterion_at(rule: str, evidence: Evidence, c: Array) -> Array:
    if rule == "likelihood":
        return np.add(*evidence(c))
    # In log c, the determinant's slope is the degrees of freedom and the form's is minus the
    # penalty, so that this is Mallows' residual sum of squares + 2·df.
    (det_0, form_0), (det_1, form_1) = (evidence(c * np.exp(side)) for side in (-_NUDGE, _NUDGE))
    return (form_0 + form_1) / 2 + (form_1 - form_0 + 2 * (det_1 - det_0)) / (2 * _NUDGE)


def minimiser(
    criterion: Callable[[Array], Array], span: tuple[float, float], step: float = _SCAN_STEP
) -> Array:
    """For each of R samples, (R, 1), after a scan of `span` in this `step` of the logarithm.

    `criterion` takes values (1, G) for all samples, or (R, G) for each, to (R, G).
    """
    low, high = np.log(span)
    scan = np.linspace(low, high, int((high - low) / step) + 3)
    best = criterion(np.exp(scan)[None]).argmin(axis=1)
    middle, step = scan[np.clip(best, 1, len(scan) - 2), None], scan[1] - scan[0]
    series = criterion(np.exp(middle + step * _NODES)) @ _TO_SERIES
    return np.asarray(np.exp(middle + step * _minimise(series)[:, None]))
