"""The posterior under the series prior f = σ√c·Σ_{j ≤ n} j^(−½−a) ξ_j e_j, with or without a level.

On Sniekers' design the e_j are orthogonal, so each coefficient is shrunk by itself, by
w_j = κ_j/(1 + κ_j) with κ_j = c·(n + ½)·j^(−1−2a). On any other design it is a linear regression.
The deviation is not Markov, so the band's quantile comes from seeded draws.

References
----------
Knapik, van der Vaart and van Zanten (2011), Bayesian inverse problems with Gaussian priors,
Annals of Statistics 39.
Sniekers (2015), Credible sets in nonparametric regression, Theorem 3.3.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy import fft, linalg

from bandviz.arrays import Array, frozen
from bandviz.model.sample import UNIFORM_POINTS
from bandviz.model.streams import Stream, normals
from bandviz.model.truths import PriorTruth
from bandviz.priors import eigenbasis
from bandviz.priors.empirical import pool_starts, standardise

# Takes orders and scales, which broadcast to (R or 1, G), to the log-determinant and the quadratic
# form of the restricted likelihood, which broadcast to (R, G).
SeriesEvidence = Callable[[Array, Array], tuple[Array, Array]]

# Past this index, the likelihood pools terms whose indices agree to 1%.
_EXACT_TERMS = 256
# The quantile's draws come in blocks of this many values.
_BLOCK = 2**22
_MOST_DRAWS, _WANTED_DRAWS, _MOST_BLOCKS = 8192, 2048, 10
# Terms that hold less than this share of the posterior variance do not move the quantile.
_UNSEEN_VARIANCE = 1e-3
# The quantile is tabulated at these steps in log a, and in the log of the number of terms kept.
_ORDER_STEP, _TERMS_STEP = 0.15, 0.4
_LATTICE = UNIFORM_POINTS - 1


def variances(order: float | Array, j: Array) -> Array:
    """The prior variance of each coefficient, at c = 1."""
    return np.asarray(np.exp(-(1 + 2 * order) * np.log(j)))


def power_sums(w: Array) -> Array:
    """Σ w, Σ w² and Σ w³ along each row, (3, R)."""
    return np.stack([w.sum(axis=1), np.vecdot(w, w), np.vecdot(w * w, w)])


def _indices(n: int) -> Array:
    return np.arange(1.0, n + 1)


def steady_normals(rng: np.random.Generator, count: int, length: int) -> Array:
    """(count, length). Each row has its own stream, so a curve stays as n or the count grows."""
    streams = map(np.random.default_rng, rng.integers(2**63, size=count))
    return np.reshape([stream.standard_normal(length) for stream in streams], (count, length))


def prior_curves(order: float, normals: Array, t: Array) -> Array:
    """The process at c = 1, with one term for each column of `normals`."""
    return eigenbasis.series_at(normals * np.sqrt(variances(order, _indices(normals.shape[1]))), t)


@dataclass(frozen=True)
class SeriesTruth(PriorTruth):
    """The series prior as a truth. It has as many terms as there are design points."""

    def at_design(self, seed: int, replicates: range, x: Array) -> Array:
        return self._at(x, seed, replicates, len(x))

    def on_grid(self, seed: int, replicates: range, x: Array, drawn: Array, grid: Array) -> Array:
        curves = self._at(grid, seed, replicates, len(x))
        curves[:, np.searchsorted(grid, x)] = drawn
        return curves

    def _at(self, t: Array, seed: int, replicates: range, terms: int) -> Array:
        drawn = normals(seed, replicates, terms, Stream.PRIOR)
        return self.scale * prior_curves(self.order, drawn, t)


@dataclass(frozen=True)
class EvenDesign:
    """Sniekers' design with constant noise."""

    n: int
    free: bool

    def evidence(self, y: Array) -> SeriesEvidence:
        """`y` (R, n) is in units of σ."""
        starts = pool_starts(self.n, _EXACT_TERMS, 0.01)
        sizes, z, level = np.diff(starts, append=self.n), eigenbasis.coefficients(y), self.level
        energy, cross, level_energy = (
            np.add.reduceat(product, starts, axis=-1)[..., None, :]
            for product in (z * z, z * level, level * level)
        )

        def evidence(order: Array, c: Array) -> tuple[Array, Array]:
            signal = self.signal(order[..., None], c[..., None], starts + (sizes + 1) / 2)
            damping = 1 / (1 + signal)
            determinant, form = np.log1p(signal) @ sizes, np.vecdot(damping, energy)
            if not self.free:
                return determinant, form
            precision = np.vecdot(damping, level_energy)
            return determinant + np.log(precision), form - np.vecdot(
                damping, cross
            ) ** 2 / precision

        return evidence

    @cached_property
    def level(self) -> Array:
        """The coefficients of the constant 1."""
        return eigenbasis.coefficients(np.ones(self.n)) if self.free else np.zeros(self.n)

    def signal(self, order: float | Array, c: float | Array, j: Array) -> Array:
        """κ_j."""
        return c * (self.n + 0.5) * variances(order, j)

    def standardised_draws(self, order: float, c: float) -> "_Sampler":
        """On points k/m, with m near n or, for a smooth posterior, smaller."""
        tail = np.cumsum(_shrinkage(self.signal(order, c, _indices(self.n)))[::-1])
        needed = max(4 * int((tail > _UNSEEN_VARIANCE * tail[-1]).sum()), 256)
        size = self.n if self.n <= 64 else fft.next_fast_len(min(self.n, needed), real=True)
        signal = self.signal(order, c, _indices(size))
        shrinkage, points = _shrinkage(signal), _indices(size) / size
        level = fft.idst(np.ones(size), type=2)
        # The level's error, less the part of it that the series takes up.
        left = self.free * level / (1 + signal) / np.sqrt(np.sum(level**2 / (1 + signal)))
        variance = 2 * eigenbasis.squares_at(shrinkage, points) + fft.dst(left, type=2) ** 2
        root, left, sd = (np.float32(a) for a in (np.sqrt(shrinkage), left, np.sqrt(variance)))

        def curves(normals: NDArray[np.float32]) -> NDArray[np.float32]:
            amplitudes = normals[:, 1:] * root
            if self.free:
                amplitudes += normals[:, :1] * left
            return np.asarray(fft.dst(amplitudes, type=2, overwrite_x=True) / sd)

        return size + 1, curves


@dataclass(frozen=True)
class UnevenDesign:
    """Any points of [0, 1], with the noise's variance at each. Bytes make it a cache's key."""

    t: bytes
    noise: bytes
    free: bool

    def evidence(self, y: Array) -> SeriesEvidence:
        """`y` (1, n) is in the noise's units."""

        def at(order: float, c: float) -> tuple[float, float]:
            system = _regression(self, order, c)
            coefficients = system.solve(y[0])
            residuals = (y[0] - system.columns @ coefficients) ** 2 / np.frombuffer(self.noise)
            return system.determinant, residuals.sum() + system.penalty @ coefficients**2

        # A vectorised function that has been called cannot be pickled, so none is kept.
        return lambda orders, scales: np.vectorize(at, otypes=[float, float])(orders, scales)

    def columns_at(self, t: Array) -> Array:
        return _columns(t.tobytes(), len(np.frombuffer(self.t)), self.free)

    def standardised_draws(self, order: float, c: float) -> "_Sampler":
        root = _regression(self, order, c).root
        sd = np.linalg.norm(root, axis=1, keepdims=True)
        standard = (root / np.where(sd > 0, sd, 1)).T.astype(np.float32)
        return len(standard), lambda normals: normals @ standard


SeriesDesign = EvenDesign | UnevenDesign
# How many normals a draw takes, and the function from rows of them to rows of curves.
_Sampler = tuple[int, Callable[[NDArray[np.float32]], NDArray[np.float32]]]


def _shrinkage(signal: Array) -> Array:
    return signal / (1 + signal)


@lru_cache(maxsize=2)
def _columns(t: bytes, terms: int, free: bool) -> Array:
    waves = eigenbasis.functions(np.frombuffer(t), terms)
    return frozen(np.pad(waves, ((0, 0), (int(free), 0)), constant_values=1))


@lru_cache(maxsize=2)
def _gram(design: UnevenDesign) -> Array:
    whitened = design.columns_at(np.frombuffer(design.t))
    whitened = whitened / np.sqrt(np.frombuffer(design.noise))[:, None]
    return frozen(whitened.T @ whitened)


class _Regression:
    """The normal equations for the level, if it is free, and the coefficients."""

    def __init__(self, design: UnevenDesign, order: float, c: float) -> None:
        t, self.noise, gram = np.frombuffer(design.t), np.frombuffer(design.noise), _gram(design)
        self.columns = design.columns_at(t)
        # Without the floor, a wide gap in x would leave the system singular at a very large c.
        floor = 1e-13 * gram.diagonal().max()
        precision = np.maximum(1 / (c * variances(order, _indices(len(t)))), floor)
        self.penalty = np.pad(precision, (int(design.free), 0))
        # The transpose has LAPACK's layout, and so is factored in place.
        system = gram.copy().T
        np.fill_diagonal(system, gram.diagonal() + self.penalty)
        # Only the lower triangle is the factor.
        self.factor, _ = linalg.cho_factor(system, lower=True, overwrite_a=True, check_finite=False)
        self.determinant = 2 * np.log(np.diag(self.factor)).sum() - np.log(precision).sum()

    def solve(self, y: Array) -> Array:
        moments = y / self.noise @ self.columns
        return np.asarray(linalg.cho_solve((self.factor, True), moments, check_finite=False))

    def root_of(self, columns: Array) -> Array:
        """Times its transpose, the posterior covariance at the points that have these columns."""
        solved = linalg.solve_triangular(self.factor, columns.T, lower=True, check_finite=False)
        return np.asarray(solved.T)

    def sd_on_lattice(self) -> Array:
        """At k/`_LATTICE` for k = 1, 2, …. Each row of the factor's inverse is a sine series."""
        inverse = np.tril(linalg.lapack.dtrtri(self.factor, lower=True)[0])
        level, amplitudes = np.hsplit(inverse, [len(inverse) - len(self.noise)])
        root = fft.dst(amplitudes / np.sqrt(2), type=2, n=_LATTICE)
        root += level.sum(axis=1, keepdims=True)
        return np.asarray(np.sqrt(np.einsum("ij,ij->j", root, root)))

    @cached_property
    def root(self) -> Array:
        return self.root_of(self.columns)

    @cached_property
    def traces(self) -> Array:
        whitened = self.root / np.sqrt(self.noise)[:, None]
        hat = whitened @ whitened.T
        return np.array([[np.trace(hat)], [np.vdot(hat, hat)], [np.vdot(hat @ hat.T, hat)]])


_regression = lru_cache(maxsize=2)(_Regression)


@lru_cache(maxsize=1)
def _normals(block: int) -> NDArray[np.float32]:
    return frozen(np.random.default_rng(block).standard_normal(_BLOCK, dtype=np.float32))


@lru_cache(maxsize=256)
def _maxima(design: SeriesDesign, order: float, c: float) -> Array:
    """The largest standardised deviation of each draw, ascending."""
    length, curves = design.standardised_draws(order, c)
    rows = min(_BLOCK // length, _MOST_DRAWS)
    blocks = range(min(-(-_WANTED_DRAWS // rows), _MOST_BLOCKS))
    drawn = (curves(_normals(block)[: rows * length].reshape(rows, length)) for block in blocks)
    return np.sort(np.concatenate([np.abs(block).max(axis=1) for block in drawn])).astype(float)


def _quantile(design: SeriesDesign, order: float, c: float, level: float) -> float:
    maxima = _maxima(design, order, c)
    # Beyond the last 20 draws, the tail is taken to fall as exp(−q²/2).
    seen = min(level, 1 - 20 / len(maxima))
    return float(
        np.sqrt(maxima[int(seen * len(maxima))] ** 2 + 2 * np.log((1 - seen) / (1 - level)))
    )


@dataclass(frozen=True, eq=False)
class SeriesPosterior:
    """What both solvers share. `order`, `c`, `level` and `unit` are (R, 1)."""

    order: Array
    c: Array
    # "order" or "c", if one of them differs from sample to sample.
    varies: str | None
    # The samples (R, n), less `level` and in units of `unit`.
    y: Array
    level: Array
    unit: Array
    design: SeriesDesign

    def simultaneous_quantile(self, level: float) -> Array:
        order, c = self.order[0].item(), self.c[0].item()
        if self.varies is None:
            return np.full(len(self.y), _quantile(self.design, order, c, level))
        over_c = self.varies == "c"
        step = _TERMS_STEP * (1 + 2 * order) if over_c else _ORDER_STEP
        places = np.log(self.c if over_c else self.order)[:, 0] / step
        nodes = np.union1d(np.floor(places), np.ceil(places))
        pairs = ((order, at) if over_c else (at, c) for at in np.exp(step * nodes).tolist())
        return np.interp(places, nodes, [_quantile(self.design, *pair, level) for pair in pairs])


@dataclass(frozen=True, eq=False)
class DiagonalPosterior(SeriesPosterior):
    design: EvenDesign

    @cached_property
    def mean(self) -> Array:
        return self.mean_at(eigenbasis.design(self.design.n))

    @cached_property
    def sd(self) -> Array:
        return self.sd_at(eigenbasis.design(self.design.n))

    def mean_at(self, points: Array) -> Array:
        z = eigenbasis.coefficients(self.y)
        curves = self._series(self._shrinkage * z, points)
        if self.design.free:
            curves += np.vecdot(self._level_left, z)[:, None] * self._level_error(points)
        return self.level + self.unit * curves

    def sd_at(self, points: Array) -> Array:
        variance = eigenbasis.squares_at(self._shrinkage, points) / (self.design.n + 0.5)
        if self.design.free:
            variance += self._level_error(points) ** 2
        return np.asarray(self.unit * np.sqrt(variance))

    def draws_at(self, points: Array, count: int, rng: np.random.Generator) -> Array:
        drawn = steady_normals(rng, count, self.design.n)
        deviations = self._series(np.sqrt(self._shrinkage) * drawn, points)
        if self.design.free:
            deviations += rng.standard_normal((count, 1)) * self._level_error(points)
        return self.mean_at(points) + self.unit * deviations

    @property
    def traces(self) -> Array:
        """The covariance is diag(w) + vvᵀ, where v comes from the level."""
        w, squares = self._shrinkage, self._level_left**2
        v0, v1, v2 = (np.vecdot(squares, w**power) for power in range(3))
        from_level = [v0, 2 * v1 + v0**2, 3 * v2 + 3 * v0 * v1 + v0**3]
        return np.asarray(power_sums(w) + from_level)

    @cached_property
    def _signal(self) -> Array:
        return self.design.signal(self.order, self.c, _indices(self.design.n))

    @cached_property
    def _shrinkage(self) -> Array:
        return _shrinkage(self._signal)

    @cached_property
    def _level_sd(self) -> Array:
        if not self.design.free:
            return np.zeros_like(self.c)
        return np.asarray((1 / (1 + self._signal) @ self.design.level**2)[:, None] ** -0.5)

    @property
    def _level_left(self) -> Array:
        """The coefficients of `_level_error` on the design."""
        return self._level_sd * self.design.level / (1 + self._signal)

    def _level_error(self, points: Array) -> Array:
        """One standard deviation of the level, less the part of it that the series takes up."""
        return self._level_sd * (1 - self._series(self._shrinkage * self.design.level, points))

    def _series(self, coefficients: Array, points: Array) -> Array:
        return eigenbasis.series_at(coefficients / np.sqrt(self.design.n + 0.5), points)


@dataclass(frozen=True, eq=False)
class RegressionPosterior(SeriesPosterior):
    """One sample's posterior. `domain` is the stretch of x that counts as [0, 1]."""

    design: UnevenDesign
    domain: tuple[float, float]

    @property
    def mean(self) -> Array:
        return self.level + self.unit * (self._system.columns @ self._coefficients)

    @property
    def sd(self) -> Array:
        return np.asarray(self.unit * np.linalg.norm(self._system.root, axis=1))

    def mean_at(self, points: Array) -> Array:
        return self.level + self.unit * (self._columns(points) @ self._coefficients)

    def sd_at(self, points: Array) -> Array:
        design, t = np.frombuffer(self.design.t), self._on_unit_interval(points)
        # A band's points are nearly all on the design or on the lattice, where it costs least.
        sd, others = np.interp(t, design, self.sd[0] / self.unit.item()), ~np.isin(t, design)
        steps = np.clip(np.rint(t * _LATTICE), 1, _LATTICE)
        on_lattice = np.abs(t - steps / _LATTICE) < 1e-14
        if on_lattice.sum() > _LATTICE / 2:
            sd[on_lattice] = self._system.sd_on_lattice()[steps[on_lattice].astype(np.intp) - 1]
            others &= ~on_lattice
        sd[others] = np.linalg.norm(self._system.root_of(self._columns(points)[others]), axis=1)
        return np.asarray(self.unit * sd)

    def draws_at(self, points: Array, count: int, rng: np.random.Generator) -> Array:
        drawn = steady_normals(rng, count, len(self._coefficients))
        errors = linalg.solve_triangular(self._system.factor, drawn.T, lower=True, trans="T")
        return np.asarray(self.mean_at(points) + self.unit * (self._columns(points) @ errors).T)

    @property
    def traces(self) -> Array:
        return self._system.traces

    @cached_property
    def _system(self) -> _Regression:
        return _regression(self.design, self.order.item(), self.c.item())

    @cached_property
    def _coefficients(self) -> Array:
        return self._system.solve(self.y[0])

    def _columns(self, points: Array) -> Array:
        return self.design.columns_at(self._on_unit_interval(points))

    def _on_unit_interval(self, points: Array) -> Array:
        return np.asarray((points - self.domain[0]) / np.ptp(self.domain))


class SeriesSamples:
    """Samples in the units that the solvers take. Off Sniekers' design there is only one."""

    def __init__(
        self, x: Array, y: Array, sigma: float | Array, domain: tuple[float, float], free: bool
    ) -> None:
        self._y, noise, self._level, self._unit = standardise(np.atleast_2d(y), sigma)
        if not free:
            self._y, self._level = np.atleast_2d(y) / self._unit, np.zeros_like(self._level)
        t, self._domain = (x - domain[0]) / np.ptp(domain), domain
        self.even = bool((noise == 1).all()) and np.array_equal(t, eigenbasis.design(len(t)))
        self.design: SeriesDesign = (
            _even_design(len(t), free)
            if self.even
            else UnevenDesign(t.tobytes(), noise[0].tobytes(), free)
        )

    @cached_property
    def evidence(self) -> SeriesEvidence:
        return self.design.evidence(self._y)

    def posterior(
        self, order: float | Array, c: float | Array, varies: str | None
    ) -> DiagonalPosterior | RegressionPosterior:
        each = np.ones_like(self._unit)
        shared = order * each, c * each, varies, self._y, self._level, self._unit
        if isinstance(self.design, EvenDesign):
            return DiagonalPosterior(*shared, self.design)
        return RegressionPosterior(*shared, self.design, self._domain)


# A design keeps its level's coefficients.
_even_design = lru_cache(maxsize=4)(EvenDesign)
