"""The quantile of max |Z_i| along a standardised Gauss–Markov chain, without simulation.

A step with correlation ρ = exp(−δ) keeps the chain inside ±q with a probability close to the top
eigenvalue of its transition kernel on [−q, q]. Those eigenvalues are tabulated once over (q, δ),
so a chain of any length costs one pass over its steps.
"""

from functools import cache

import numpy as np
import scipy
from scipy import special

from bandviz.arrays import Array

_QUANTILES = np.linspace(0.6, 6.2, 113)
_LOG_STEPS = np.linspace(np.log(1e-14), np.log(8.0), 344)
# Shorter steps need too many quadrature nodes; the continuity correction reaches them.
_SHORTEST_SOLVED = 0.02
# −ζ(½)/√(2π): watching at intervals moves a barrier out by this many step deviations (Siegmund).
_OVERSHOOT = 0.5826

# Watching at intervals of τ sees about exp(−this·√τ) of the exits (Siegmund's 0.5826·√2).
_UNSEEN = 0.824


def simultaneous_quantile(correlation: Array, level: float) -> Array:
    """q (R,) with P(max |Z_i| ≤ q) = `level`, from neighbour correlations (R, n − 1)."""
    exit_rate, transient = _tables()
    steps = _step_histogram(correlation)
    time = steps * np.exp(_LOG_STEPS)
    total = time.sum(axis=1, keepdims=True)
    # The start is not yet in the top eigenfunction; the next even mode dies at twice the rate.
    start = special.erf(_QUANTILES / np.sqrt(2)) + np.expm1(-2 * total) * (time / total @ transient)
    hazard = np.log(steps @ exit_rate - np.log(start))
    goal = np.log(-np.log(level))
    right = np.clip((hazard > goal).sum(axis=1), 1, len(_QUANTILES) - 1)
    rows = np.arange(len(hazard))
    above, below = hazard[rows, right - 1], hazard[rows, right]
    spacing = _QUANTILES[1] - _QUANTILES[0]
    return np.asarray(_QUANTILES[right - 1] + spacing * (above - goal) / (above - below))


def _step_histogram(correlation: Array) -> Array:
    """Each row's steps, shared between the two nearest tabulated lengths."""
    rows, bins = len(correlation), len(_LOG_STEPS)
    length = -np.log(np.clip(correlation, 1e-300, 1 - 1e-15))
    position = (np.log(length) - _LOG_STEPS[0]) / (_LOG_STEPS[1] - _LOG_STEPS[0])
    position = np.clip(position, 0, bins - 1 - 1e-9)
    left = position.astype(np.intp)
    share = (position - left).ravel()
    cell = (left + bins * np.arange(rows)[:, None]).ravel()
    counts = np.bincount(cell, 1 - share, rows * bins) + np.bincount(cell + 1, share, rows * bins)
    return counts.reshape(rows, bins).astype(float)


@cache
def _tables() -> tuple[Array, Array]:
    """−log of the top eigenvalue, and the mass outside its eigenfunction, over (δ, q)."""
    barriers = np.concatenate([[0.45, 0.6, 0.75], np.linspace(0.95, 6.2, 16)])
    solved = np.linspace(np.log(_SHORTEST_SOLVED), _LOG_STEPS[-1], 13)
    rate, transient = np.stack([_top_mode(np.exp(step), barriers) for step in solved], axis=1)

    nearest = np.maximum(_LOG_STEPS, solved[0])[:, None]
    shift = _OVERSHOOT * np.sqrt(2) * (np.exp(nearest / 2) - np.exp(_LOG_STEPS[:, None] / 2))
    log_rate = scipy.interpolate.RectBivariateSpline(solved, barriers, np.log(rate)).ev(
        nearest, _QUANTILES - shift
    )
    exit_rate = np.exp(log_rate + _LOG_STEPS[:, None] - nearest)

    # As a share of the tail mass it varies slowly, and splines well.
    share = scipy.interpolate.CubicSpline(
        barriers, transient / special.erfc(barriers / np.sqrt(2)), axis=1
    )
    share = scipy.interpolate.CubicSpline(solved, share(_QUANTILES))(nearest[:, 0])
    return exit_rate, np.maximum(share, 0) * special.erfc(_QUANTILES / np.sqrt(2))


def _top_mode(step: float, barriers: Array) -> tuple[Array, Array]:
    """Nyström's method for the symmetrised kernel (Mehler's), on even functions."""
    nodes, weights = special.roots_legendre(64 if step < 0.1 else 32)
    z = np.outer(barriers, (nodes + 1) / 2)
    root_mass = np.sqrt(np.outer(barriers, weights) * np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi))
    rho, spread = np.exp(-step), -np.expm1(-2 * step)
    u, v = z[:, :, None], z[:, None, :]
    even, odd = -(rho**2) * (u**2 + v**2) / (2 * spread), rho * u * v / spread
    kernel = (np.exp(even + odd) + np.exp(even - odd)) / (2 * np.sqrt(spread))
    values, vectors = np.linalg.eigh(root_mass[:, :, None] * kernel * root_mass[:, None, :])
    inside = (root_mass**2).sum(axis=1)
    return -np.log(values[:, -1]), inside - np.vecdot(root_mass, vectors[:, :, -1]) ** 2


def clustered_quantile(correlation: Array, level: float) -> Array:
    """q (R,) with P(max |Z_i| ≤ q) ≈ `level`, from neighbour correlations (R, n − 1)."""
    q = simultaneous_quantile(correlation, level)
    # Near the barrier, Z is Brownian motion with a drift in this time.
    steps = -(q[:, None] ** 2) * np.log(np.clip(correlation, 1e-300, 1))
    long = steps > 1
    restarts = long.sum(axis=1)
    first_run = np.cumsum(restarts + 1) - restarts - 1
    run = (np.cumsum(long, axis=1) + first_run[:, None])[~long]
    runs, short = int((restarts + 1).sum()), steps[~long]
    count, time, roots = (np.bincount(run, w, runs) for w in (None, short, np.sqrt(short)))

    # E sup exp(√2·W(t) − t) over the run, less the 1 + time that is already charged.
    excess = (2 + time) * special.ndtr(np.sqrt(time / 2)) - 1 - time
    excess += np.sqrt(time / np.pi) * np.exp(-time / 4)
    # Fewer and wider steps see less of it; the second factor is fitted to draws.
    excess *= np.exp(-_UNSEEN * time / np.maximum(roots, 1e-300))
    excess *= 1 - 0.5 / np.sqrt(np.maximum(count, 1))
    # `simultaneous_quantile` has counted the exits of one start already.
    total = np.add.reduceat(excess, first_run) * restarts / (restarts + 1)
    hazard = total * special.erfc(q / np.sqrt(2))
    return np.asarray(np.sqrt(q**2 + 2 * np.log1p(hazard / -np.log(level))))


def tube_quantile(length: Array | float, level: float) -> Array:
    """The q that solves (length/π)·exp(−q²/2) + P(|Z| > q) = 1 − `level`.

    `length` is that of the standardised curve's path on the unit sphere. The left side bounds
    P(max |Z| > q): it is the volume-of-tube formula, and the Hunter–Worsley bound on a fine design.
    """
    q = np.sqrt(2 * np.log((1 + length / np.pi) / (1 - level)))
    # Newton's method on the logarithm.
    for _ in range(6):
        share = length / np.pi + special.erfcx(q / np.sqrt(2))
        excess = np.log(share / (1 - level)) - q * q / 2
        q = q + excess * share / (q * length / np.pi + np.sqrt(2 / np.pi))
    return np.asarray(q)
