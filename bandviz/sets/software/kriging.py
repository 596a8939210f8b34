"""Gaussian process regression with a free level and a stationary kernel, for many samples."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from math import factorial

import numpy as np
from scipy import linalg, special

from bandviz.arrays import Array, Index, shared_by_design

# Eigenvalues below this share of the largest are rounding error.
_NEGLIGIBLE = 1e-15
# Bumps this many length scales apart, and reaching this far past the ends, sum to the RBF
# kernel to within 1e-13.
_BUMP_SPACING, _BUMP_MARGIN = 0.4, 4.0

# Each takes a distance in length scales.
CORRELATIONS: dict[str, Callable[[Array], Array]] = {
    "rbf": lambda d: _decay(d**2 / 2),
    "matern12": lambda d: _decay(d),
    "matern32": lambda d: (1 + 3**0.5 * d) * _decay(3**0.5 * d),
    "matern52": lambda d: (1 + 5**0.5 * d + 5 / 3 * d**2) * _decay(5**0.5 * d),
}

# The process and the derivatives that it has.
_STATE_SIZES = {"matern12": 1, "matern32": 2, "matern52": 3}

# Length scales, as shares of the domain, are powers of two between these.
SHORTEST_POWER, LONGEST_POWER = -8, 2
# Logs of kernel variance over noise variance. Past the last, the noise is lost in rounding.
LOG_RATIOS = np.linspace(np.log(1e-6), np.log(1e10), 149)

_eigh = partial(linalg.eigh, driver="evd", overwrite_a=True, check_finite=False)


@dataclass(frozen=True, eq=False)
class Expansion:
    """The process as Σ ξ_j φ_j, with independent standard normal ξ_j.

    The φ_j are orthogonal under the design's weights, so the data inform each ξ_j by itself.
    """

    # φ_j at the design points, (n, r).
    functions: Array
    # Their weighted sums of squares, (r,).
    eigenvalues: Array
    # Evaluates every φ_j at other points.
    at: Callable[[Array], Array]
    nbytes: int


@shared_by_design
def expansion(kernel: str, length: float, t: Array, weights: Array) -> Expansion:
    """On the points `t` in [0, 1].

    Terms are dropped before the points are weighted: a term that is negligible beside the precise
    points can hold most of the variance at the others.
    """
    margin = _BUMP_MARGIN * length
    centres = np.arange(-margin, 1 + margin, _BUMP_SPACING * length)
    if kernel == "rbf" and len(centres) < len(t):
        even = _from_bumps(centres, length, t)
    else:
        even = _from_kernel(kernel, length, t)
    return even if (weights == 1).all() else _reweighted(even, weights)


def _from_kernel(kernel: str, length: float, t: Array) -> Expansion:
    def correlations(points: Array) -> Array:
        return CORRELATIONS[kernel](np.abs(points[:, None] - t) / length)

    mirrored = bool(np.ptp(t + t[::-1]) < _NEGLIGIBLE)
    values, vectors = _spectrum(correlations(t), mirrored)
    functions = vectors * np.sqrt(values)
    return Expansion(
        functions,
        values,
        lambda points: correlations(points) @ functions / values,
        functions.nbytes,
    )


def _reweighted(even: Expansion, weights: Array) -> Expansion:
    """The same process, with its terms rotated to be orthogonal under `weights`."""
    weighted = even.functions * np.sqrt(weights)[:, None]
    values, rotation = _eigh(weighted.T @ weighted)
    functions, at = even.functions @ rotation, even.at
    size = even.nbytes + functions.nbytes + rotation.nbytes
    return Expansion(functions, np.maximum(values, 0), lambda points: at(points) @ rotation, size)


def _from_bumps(centres: Array, length: float, t: Array) -> Expansion:
    """The RBF process is white noise blurred by a Gaussian, so few terms do at any n."""
    height = (_BUMP_SPACING * (2 / np.pi) ** 0.5) ** 0.5

    def bumps(points: Array) -> Array:
        return np.asarray(height * _decay(((points[:, None] - centres) / length) ** 2))

    on_design = bumps(t)
    values, vectors = _spectrum(on_design.T @ on_design)
    functions = on_design @ vectors
    size = functions.nbytes + vectors.nbytes
    return Expansion(functions, values, lambda points: bumps(points) @ vectors, size)


def _spectrum(matrix: Array, mirrored: bool = False) -> tuple[Array, Array]:
    """A `mirrored` matrix is the same with its rows and its columns both reversed."""
    values, vectors = _even_and_odd_eigenvectors(matrix) if mirrored else _eigh(matrix)
    real = values > _NEGLIGIBLE * values.max()
    return values[real], vectors[:, real]


def _even_and_odd_eigenvectors(matrix: Array) -> tuple[Array, Array]:
    """Each kind solves a problem of half the size, and the two take a quarter of the time."""
    n, values, vectors = len(matrix), [], []
    for sign, size in ((1, n - n // 2), (-1, n // 2)):
        # The middle point of an odd n is its own mirror image.
        scale = np.where(np.arange(size) < n // 2, 1, np.sqrt(0.5))[:, None]
        folded = matrix[:size, :size] + sign * matrix[:size, ::-1][:, :size]
        found, halves = _eigh(scale * folded * scale.T)
        whole = np.zeros((n, size))
        whole[:size] = halves / scale / np.sqrt(2)
        whole[::-1][:size] = sign * whole[:size]
        values.append(found)
        vectors.append(whole)
    return np.concatenate(values), np.hstack(vectors)


def _decay(exponent: Array) -> Array:
    # Products of still smaller numbers are subnormal, and many times slower.
    return np.exp(-np.minimum(exponent, 60))


@dataclass(frozen=True, eq=False)
class Kriging:
    prior: Expansion
    weights: Array
    # (R, n), each row with a weighted mean of 0.
    y: Array

    def deviance(self, ratios: Array) -> Array:
        """−2 log marginal likelihood, less a constant: (R, K) for `ratios` (R, K) or (1, K)."""
        scores, level_scores = self._scores, self._level_scores
        signal = ratios[..., None] * self.prior.eigenvalues
        variances = ratios[..., None] / (1 + signal)
        precision = self._level_precision(variances)
        explained = _row_products(variances, scores**2)
        explained += _row_products(variances, scores * level_scores) ** 2 / precision
        return np.asarray(np.log1p(signal).sum(axis=-1) + np.log(precision) - explained)

    def posterior(self, ratio: Array, fill: Array) -> tuple[Array, Array, Array]:
        """The mean and variance at the design and then at `fill`; neighbours' covariance."""
        n, design = len(self.weights), self.prior.functions
        functions = np.vstack([design, self.prior.at(fill)]) if fill.size else design
        variances = ratio[:, None] / (1 + ratio[:, None] * self.prior.eigenvalues)
        precision = self._level_precision(variances)[:, None]
        coefficients = variances * self._scores
        level = -(coefficients @ self._level_scores)[:, None] / precision
        # The share of the level that the kernel's own fit leaves to the free term.
        left = 1 - (variances * self._level_scores) @ functions.T
        mean = coefficients @ functions.T + level * left
        variance = variances @ (functions**2).T + left**2 / precision
        # In a gap, part of the process is independent of its values at the design.
        unseen = np.maximum(1 - (functions[n:] ** 2).sum(axis=1), 0)
        variance[:, n:] += ratio[:, None] * unseen
        covariance = variances @ (design[1:] * design[:-1]).T
        return mean, variance, covariance + left[:, 1:n] * left[:, : n - 1] / precision

    @cached_property
    def _scores(self) -> Array:
        return np.asarray(self.y * self.weights @ self.prior.functions)

    @cached_property
    def _level_scores(self) -> Array:
        return self.weights @ self.prior.functions

    def _level_precision(self, variances: Array) -> Array:
        total = self.weights.sum()
        return np.asarray(np.maximum(total - variances @ self._level_scores**2, 1e-15 * total))


def _row_products(matrices: Array, rows: Array) -> Array:
    """(R, K) from `rows` (R, r) and one matrix (K, r) for each, or one for all."""
    if len(matrices) == 1:
        return np.asarray(rows @ matrices[0].T)
    return np.asarray(np.einsum("ikj,ij->ik", matrices, rows))


@dataclass(frozen=True, eq=False)
class SpectralSolver:
    """Fits samples `y` (R, n) on the points `t`. Samples of one length share its expansion."""

    kernel: str
    t: Array
    weights: Array
    y: Array
    # Each sample's ratio of kernel variance to noise variance, unless the likelihood chooses it.
    given_ratios: Array | None

    def likeliest(self) -> tuple[Array, Array]:
        """Each sample's length and ratio, from powers of two and then ever smaller steps."""
        # A Matérn kernel costs more at each length, and its likelihood is flatter.
        coarse, halvings = (1, 4) if self.kernel == "rbf" else (2, 3)
        start = np.arange(SHORTEST_POWER, LONGEST_POWER + 1.0, coarse)
        powers, samples = np.tile(start, (len(self.y), 1)).T, np.arange(len(self.y))
        ratios, deviances = self.profile(2**powers)
        for step in coarse / 2 ** np.arange(1, halvings + 1):
            best = powers[deviances.argmin(axis=0), samples]
            around = np.clip([best - step, best + step], SHORTEST_POWER, LONGEST_POWER)
            powers = np.vstack([powers, around])
            ratios, deviances = np.hstack([[ratios, deviances], self.profile(2**around)])
        chosen = deviances.argmin(axis=0), samples
        return 2 ** powers[chosen], ratios[chosen]

    def profile(self, lengths: Array) -> Array:
        """The ratio and the deviance, (2, m, R), at each of `lengths` (m, R)."""
        found = np.empty((2, *lengths.shape))
        for length in np.unique(lengths):
            tries, rows = np.nonzero(lengths == length)
            found[:, tries, rows] = self._best(self._kriging(length, rows).deviance, rows)
        return found

    def posterior(self, lengths: Array, ratios: Array, fill: Array) -> tuple[Array, Array, Array]:
        """The mean and variance at the design and then at `fill`; neighbours' covariance."""
        mean, variance = np.empty((2, len(self.y), len(self.t) + len(fill)))
        covariance = np.empty((len(self.y), len(self.t) - 1))
        for length in np.unique(lengths):
            rows = np.flatnonzero(lengths == length)
            moments = self._kriging(length, rows).posterior(ratios[rows], fill)
            mean[rows], variance[rows], covariance[rows] = moments
        return mean, variance, covariance

    def _kriging(self, length: float, rows: Index) -> Kriging:
        prior = expansion(self.kernel, length, self.t, self.weights)
        return Kriging(prior, self.weights, self.y[rows])

    def _best(self, deviance: Callable[[Array], Array], rows: Index) -> tuple[Array, Array]:
        if self.given_ratios is None:
            return _likeliest_ratio(deviance(np.exp(LOG_RATIOS)[None]))
        return self.given_ratios[rows], deviance(self.given_ratios[rows, None])[:, 0]


class FilteredSolver(SpectralSolver):
    """The same fit for one sample and a Matérn kernel, with no eigenvectors."""

    def profile(self, lengths: Array) -> Array:
        deviance = partial(self._deviance, lengths[:, 0])
        return np.array(self._best(deviance, np.zeros(len(lengths), dtype=np.intp)))[..., None]

    def posterior(self, lengths: Array, ratios: Array, fill: Array) -> tuple[Array, Array, Array]:
        t, n = self.t, len(self.t)
        prior = ratios * CORRELATIONS[self.kernel](abs(np.append(t, fill)[:, None] - t) / lengths)
        factor = linalg.cholesky(prior[:n] + np.diag(1 / self.weights), lower=True)
        columns = np.vstack([prior, self.y, np.ones(n)]).T
        whitened = linalg.solve_triangular(factor, columns, lower=True, check_finite=False).T
        kernels, data, ones = whitened[:-2], whitened[-2], whitened[-1]
        precision, left = ones @ ones, 1 - kernels @ ones
        mean = kernels @ data + left * (ones @ data) / precision
        variance = ratios - np.vecdot(kernels, kernels) + left**2 / precision
        covariance = prior.diagonal(1) - np.vecdot(kernels[1:n], kernels[: n - 1])
        covariance += left[1:n] * left[: n - 1] / precision
        return mean[None], variance[None], covariance[None]

    def _deviance(self, lengths: Array, ratios: Array) -> Array:
        return _kalman_deviance(self.kernel, lengths, ratios[0], self.t, self.weights, self.y[0])


def _kalman_deviance(
    kernel: str, lengths: Array, ratios: Array, t: Array, weights: Array, y: Array
) -> Array:
    """One sample's deviance up to a constant, (len(lengths), len(ratios)), in O(n).

    A Matérn process together with its derivatives is Markov. So a Kalman filter whitens y and the
    constant 1, whose products give the free level's estimate.
    """
    size = _STATE_SIZES[kernel]
    stationary, transitions = _state_space(size, np.outer(np.diff(t, prepend=0), 1 / lengths))
    # Rows of `known`: the state's covariance that the past explains, then its mean given y and 1.
    known = np.zeros((len(lengths), size + 2, size, len(ratios)))
    on_rows = np.tile(np.eye(size + 2), (len(t), len(lengths), 1, 1))
    on_rows[..., :size, :size] = transitions
    steps = np.einsum("...ac,...bd->...abcd", on_rows, transitions)
    steps = steps.reshape(len(t), len(lengths), -1, (size + 2) * size)
    target = np.vstack([np.outer(stationary, ratios), np.ones((2, len(ratios)))])
    variances = np.empty((len(t), len(lengths), len(ratios)))
    innovations = np.empty((len(t), len(lengths), 2, len(ratios)))
    for i, step in enumerate(steps):
        known = (step @ known.reshape(len(lengths), -1, len(ratios))).reshape(known.shape)
        target[size] = y[i]
        new = target - known[:, :, 0]
        variances[i], innovations[i] = new[:, 0] + 1 / weights[i], new[:, size:]
        known += new[:, :, None] * (new[:, None, :size] / variances[i, :, None, None])
    products = np.einsum("ilak,ilbk->ablk", innovations / variances[:, :, None], innovations)
    (squares, cross), (_, precision) = products
    determinant = np.log(variances).sum(axis=0) + np.log(precision)
    return np.asarray(determinant + squares - cross**2 / precision)


def _state_space(size: int, gaps: Array) -> tuple[Array, Array]:
    """The state's covariance with the process, and its transition over each gap in length scales.

    The drift matrix has the one eigenvalue −1, so its exponential is a finite series.
    """
    drift = np.eye(size, k=1)
    drift[-1] = -special.binom(size, np.arange(size))
    stationary = linalg.solve_continuous_lyapunov(drift, -np.diag(np.eye(size)[-1]))
    times = np.sqrt(2 * size - 1) * gaps[..., None, None]
    series = sum(
        np.linalg.matrix_power(drift + np.eye(size), k) * times**k / factorial(k)
        for k in range(size)
    )
    return stationary[0] / stationary[0, 0], _decay(times) * series


def _likeliest_ratio(deviance: Array) -> tuple[Array, Array]:
    """Each row's best ratio and deviance, from a parabola through its least over `LOG_RATIOS`."""
    best, rows = deviance.argmin(axis=1), np.arange(len(deviance))
    middle = np.clip(best, 1, len(LOG_RATIOS) - 2)
    left, centre, right = (deviance[rows, middle + step] for step in (-1, 0, 1))
    bend = np.maximum(left - 2 * centre + right, 1e-12)
    shift = np.where(best == middle, (left - right) / (2 * bend), 0)
    ratio = np.exp(LOG_RATIOS[best] + shift * (LOG_RATIOS[1] - LOG_RATIOS[0]))
    return ratio, deviance[rows, best] - bend * shift**2 / 2
