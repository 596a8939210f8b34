"""The cubic smoothing spline: the posterior under a free line plus σc√n·∫W.

With that scale, one c smooths about as much as under the Brownian prior.

The curve is held as a cubic spline on equally spaced knots, several to a data point up to a
ceiling. That keeps the system small, and well conditioned where x nearly tie.
The mean minimises Σ (y_i − f(x_i))²/σ_i² + ∫f″²/(σ²c²n).

References
----------
Wahba (1990), Spline Models of Observational Data, SIAM.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement, product

import numpy as np
import scipy
from scipy import linalg, sparse, special

from bandviz.arrays import Array, Index
from bandviz.errors import InputError
from bandviz.priors.empirical import Evidence, choose_scale, standardise

MOST_PIECES = 1000
_FEWEST_PIECES = 200
# Row p holds the coefficients of t^p in the four B-splines that are alive on a piece.
_CUBICS = np.array([[1, 4, 1, 0], [-3, 0, 3, 0], [3, -6, 3, 0], [-1, 3, -3, 1]]) / 6
# ∫B″B″ over a piece of length 1.
_BENDING = np.array([[2, -3, 0, 1], [-3, 6, -3, 0], [0, -3, 6, -3], [1, 0, -3, 2]]) / 6
# Prior variance that a piece of length 1 leaves out at its middle.
_UNRESOLVED = 1 / 192
# The simultaneous quantile follows the curve in this many steps along each piece.
_STEPS = 8


class SplineSystem:
    """The normal equations of a design, for y in units in which the noise has variances `noise`.

    Their `scale` is the prior's variance, c²n.
    """

    def __init__(self, x: Array, noise: Array, span: tuple[float, float]) -> None:
        self.n, self.noise = len(x), noise
        self.pieces = pieces = int(np.clip(2 * len(x), _FEWEST_PIECES, MOST_PIECES))
        piece, basis = _basis(x, span, pieces)
        rows, columns = np.repeat(np.arange(self.n), 4), (piece[:, None] + np.arange(4)).ravel()
        self.basis = sparse.csr_array((basis.ravel(), (rows, columns)), (self.n, pieces + 3))
        self._gram, self._bending = np.zeros((2, 4, pieces + 3))
        for j, k in combinations_with_replacement(range(4), 2):
            products = basis[:, j] / noise * basis[:, k]
            self._gram[k - j, j : j + pieces] += np.bincount(piece, products, pieces)
            self._bending[k - j, j : j + pieces] += _BENDING[j, k] * pieces**3
        weights = np.bincount(piece, 1 / noise)
        # Below this the curve is a straight line, or the penalty drowns the data in rounding.
        least = max(10.0, 1e-10 * pieces**4) / weights.sum()
        # Above this the curve could use detail that lies between the knots.
        resolved = pieces**3 / (_UNRESOLVED * weights.max())
        self.scale_range = least, 100 * resolved
        # With one point to a piece, the knots lose nothing that the data can see.
        self._most_trusted = resolved if np.bincount(piece).max() > 1 else np.inf

    def solve(self, scale: float, moments: Array) -> tuple[Array, Array]:
        """The precision's banded Cholesky factor, and the covariance times `moments`."""
        precision = self._gram + self._bending / scale
        factor = linalg.cholesky_banded(precision, lower=True, check_finite=False)
        return factor, linalg.lapack.dpbtrs(factor, moments, lower=True)[0]

    def evidence(self, moments: Array) -> Evidence:
        """Of the one sample that has these `moments`, as a function of the scale."""

        def evidence(scale: Array) -> tuple[Array, Array]:
            factor, solution = self.solve(scale.item(), moments)
            determinant = 2 * np.log(factor[0]).sum() + (self.pieces + 1) * np.log(scale[0])
            return determinant, np.array([-moments @ solution])

        return evidence

    def scale(self, evidence: Evidence, c: float | str, rows: int) -> Array:
        """For each of `rows` samples, (R, 1): from `c`, or by the criterion that `c` names."""
        chosen = choose_scale(evidence, c, rows, self.scale_range)
        scale = np.clip(chosen if isinstance(c, str) else chosen**2 * self.n, *self.scale_range)
        if isinstance(c, str) and scale.max() > self._most_trusted:
            raise InputError(
                f"The curve has more detail than the spline prior's {self.pieces:,} pieces can "
                "follow; use ⟨prior⟩ ⟨prior=brownian⟩."
            )
        return np.asarray(scale)


class SplineSpectrum:
    """The eigenvectors of a design's hat matrix, which are the same at every scale.

    They cost O(n³) once, and then many samples are fitted at the design points by matrix products.
    """

    def __init__(self, system: SplineSystem) -> None:
        self._system, self._sd = system, np.sqrt(system.noise)
        # Midway through the range, eigenvalues near both 0 and 1 keep enough digits.
        self._reference = float(np.sqrt(np.prod(system.scale_range)))
        whitened = system.basis / self._sd[:, None]
        hat = whitened @ system.solve(self._reference, whitened.T.toarray())[1]
        values, self._vectors = linalg.eigh(hat, driver="evd")
        self._values, self._squares = np.clip(values, 0, 1), self._vectors**2
        # The two largest belong to the free line, which is never shrunk.
        self._values[-2:] = 1
        self.nbytes = 2 * hat.nbytes

    def fit(self, y: Array, c: float | str) -> tuple[Array, Array, Array]:
        """For standardised `y` (R, n): c (R,), and the posterior mean and sd (R, n)."""
        scores, n = y / self._sd @ self._vectors, self._system.n
        explained = self._values * scores**2

        def precision(scale: Array) -> Array:
            return np.asarray(self._values + (1 - self._values) * (self._reference / scale))

        def evidence(scale: Array) -> tuple[Array, Array]:
            # The search tries only a few distinct scales across all the samples.
            distinct, which = np.unique(scale[:, 0], return_inverse=True)
            precisions = precision(distinct[:, None])
            determinant = np.log(precisions).sum(axis=1) + (n - 2) * np.log(distinct)
            return determinant[which], -np.vecdot(explained, (1 / precisions)[which])

        scale = self._system.scale(evidence, c, len(y))
        shrinkage = self._values / precision(scale)
        mean, variance = shrinkage * scores @ self._vectors.T, shrinkage @ self._squares.T
        return np.sqrt(scale[:, 0] / n), self._sd * mean, self._sd * np.sqrt(variance)


@dataclass(frozen=True)
class SplinePosterior:
    """The posterior of one sample, on the interval `span`."""

    x: Array
    span: tuple[float, float]
    coefficients: Array
    # Banded lower Cholesky factor of the coefficients' precision, in units of `unit`.
    factor: Array
    c: Array
    unit: float

    @classmethod
    def fit(
        cls, x: Array, y: Array, sigma: float | Array, c: float | str, span: tuple[float, float]
    ) -> "SplinePosterior":
        (scaled,), (noise,), level, unit = standardise(y[None], sigma)
        system = SplineSystem(x, noise, span)
        moments = scaled / noise @ system.basis
        scale = system.scale(system.evidence(moments), c, 1).item()
        factor, solution = system.solve(scale, moments)
        coefficients = level.item() + unit.item() * solution
        return cls(x, span, coefficients, factor, np.sqrt([[scale / len(x)]]), unit.item())

    @property
    def mean(self) -> Array:
        return self.mean_at(self.x)

    @property
    def sd(self) -> Array:
        return self.sd_at(self.x)

    def mean_at(self, points: Array) -> Array:
        return self._curves(self.coefficients[None], points)

    def sd_at(self, points: Array) -> Array:
        piece, basis = _basis(points, self.span, len(self._blocks))
        variance = np.einsum("pi,pij,pj->p", basis, self._blocks[piece], basis)
        return np.asarray(self.unit * np.sqrt(variance))[None]

    def draws_at(self, points: Array, count: int, rng: np.random.Generator) -> Array:
        normals = rng.standard_normal((count, len(self.coefficients)))
        deviations, _ = linalg.lapack.dtbtrs(self.factor, normals.T, uplo="L", trans="T")
        return self._curves(self.coefficients + self.unit * deviations.T, points)

    def simultaneous_quantile(self, level: float) -> Array:
        """q with P(max |Z| ≤ q) ≈ `level`, taking Rice's crossings of ±q as a Poisson process."""
        length = self._path_length

        def excess(q: float) -> float:
            crossings = length / np.pi * np.exp(-q * q / 2)
            return float(special.erf(q / np.sqrt(2)) * np.exp(-crossings) - level)

        return np.array([scipy.optimize.brentq(excess, 0, 10)])

    def _curves(self, coefficients: Array, points: Array) -> Array:
        piece, basis = _basis(points, self.span, len(self.coefficients) - 3)
        return np.asarray(sum(coefficients[..., piece + j] * basis[:, j] for j in range(4)))

    @cached_property
    def _blocks(self) -> Array:
        """For each piece, the covariance (4, 4) of the coefficients of its B-splines."""
        pieces, four = len(self.coefficients) - 3, np.arange(4)
        first = np.arange(pieces)[:, None, None] + np.minimum.outer(four, four)
        return np.asarray(_near_covariances(self.factor)[first, np.abs(four - four[:, None])])

    @cached_property
    def _path_length(self) -> float:
        """The sum of the angles between neighbouring values of the standardised curve."""
        basis = np.vander(np.linspace(0, 1, _STEPS + 1), 4, increasing=True) @ _CUBICS

        def covariance(left: Array, right: Array) -> Array:
            """On every piece, between the points at which the B-splines have these values."""
            return np.tensordot(self._blocks, np.einsum("pi,pj->ijp", left, right))

        variance = covariance(basis, basis)
        norms = np.sqrt(variance[:, :-1] * variance[:, 1:])
        return float(np.arccos(np.minimum(covariance(basis[:-1], basis[1:]) / norms, 1)).sum())


def _near_covariances(factor: Array) -> Array:
    """Entry (j, d) is the covariance of coefficients j and j + d, for d up to 3.

    Takahashi's recursion finds these from the precision's factor L, without the whole inverse:
    Σ(j, j + d) + Σₖ L(j + k, j)/L(j, j)·Σ(j + k, j + d) is 1/L(j, j)² for d = 0, and else 0.
    With the unknowns in the order 4j + d, that is one banded triangular system.
    """
    size, widest = 4 * factor.shape[1], 9
    bands, right = np.zeros((widest + 1, size + 12), order="F"), np.zeros(size)
    for d, k in product(range(4), (1, 2, 3)):
        unknown = 4 * min(k, d) + abs(k - d)
        bands[widest + d - unknown, unknown : unknown + size : 4] = factor[k] / factor[0]
    right[::4] = factor[0] ** -2
    return np.reshape(linalg.lapack.dtbtrs(bands[:, :size], right, diag="U")[0], (-1, 4))


def _basis(points: Array, span: tuple[float, float], pieces: int) -> tuple[Index, Array]:
    """The piece that each point lies on, and the values (len(points), 4) of its B-splines."""
    position = (points - span[0]) / (span[1] - span[0]) * pieces
    piece = np.clip(position.astype(np.intp), 0, pieces - 1)
    return piece, np.vander(position - piece, 4, increasing=True) @ _CUBICS
