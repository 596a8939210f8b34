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

import numpy as np
from scipy import linalg, optimize, special

from bandviz.arrays import Array, Index
from bandviz.errors import InputError
from bandviz.priors.empirical import choose_scale, standardise

MOST_PIECES = 1000
_FEWEST_PIECES = 200
# Row p holds the coefficients of t^p in the four B-splines that are alive on a piece.
_CUBICS = np.array([[1, 4, 1, 0], [-3, 0, 3, 0], [3, -6, 3, 0], [-1, 3, -3, 1]]) / 6
# ∫B″B″ over a piece of length 1.
_BENDING = np.array([[2, -3, 0, 1], [-3, 6, -3, 0], [0, -3, 6, -3], [1, 0, -3, 2]]) / 6
# Prior variance that a piece of length 1 leaves out at its middle.
_UNRESOLVED = 1 / 192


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
        pieces = int(np.clip(2 * len(x), _FEWEST_PIECES, MOST_PIECES))
        piece, basis = _basis(x, span, pieces)
        weighted = basis / noise[:, None]
        gram = np.zeros((4, pieces + 3))
        bending = np.zeros_like(gram)
        moments = np.zeros(pieces + 3)
        for j in range(4):
            moments[j : j + pieces] += np.bincount(piece, weighted[:, j] * scaled, pieces)
            for k in range(j, 4):
                products = weighted[:, j] * basis[:, k]
                gram[k - j, j : j + pieces] += np.bincount(piece, products, pieces)
                bending[k - j, j : j + pieces] += _BENDING[j, k] * pieces**3

        def solve(scale: float) -> tuple[Array, Array]:
            factor = linalg.cholesky_banded(gram + bending / scale, lower=True)
            return factor, linalg.cho_solve_banded((factor, True), moments)

        def evidence(scale: Array) -> tuple[Array, Array]:
            factor, solution = solve(scale.item())
            determinant = 2 * np.log(factor[0]).sum() + (pieces + 1) * np.log(scale[0])
            return determinant, np.array([-moments @ solution])

        weights = np.bincount(piece, 1 / noise)
        # Below this the curve is a straight line, or the penalty drowns the data in rounding.
        least = max(10.0, 1e-10 * pieces**4) / weights.sum()
        # Above this the curve could use detail that lies between the knots.
        resolved = pieces**3 / (_UNRESOLVED * weights.max())
        span_of_scale = least, 100 * resolved
        chosen = choose_scale(evidence, c, 1, span_of_scale).item()
        scale = float(np.clip(chosen if isinstance(c, str) else chosen**2 * len(x), *span_of_scale))
        # With one point to a piece, the knots lose nothing that the data can see.
        if isinstance(c, str) and scale > resolved and np.bincount(piece).max() > 1:
            raise InputError(
                f"The curve has more detail than the spline prior's {pieces:,} pieces can follow; "
                "use ⟨prior⟩ ⟨prior=brownian⟩."
            )
        factor, solution = solve(scale)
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
        return np.asarray(self.unit * np.sqrt(np.interp(points, *self._profile[:2])))[None]

    def draws_at(self, points: Array, count: int, rng: np.random.Generator) -> Array:
        normals = rng.standard_normal((count, len(self.coefficients)))
        deviations, _ = linalg.lapack.dtbtrs(self.factor, normals.T, uplo="L", trans="T")
        return self._curves(self.coefficients + self.unit * deviations.T, points)

    def simultaneous_quantile(self, level: float) -> Array:
        """q with P(max |Z| ≤ q) ≈ `level`, taking Rice's crossings of ±q as a Poisson process."""
        length = self._profile[2]

        def excess(q: float) -> float:
            crossings = length / np.pi * np.exp(-q * q / 2)
            return float(special.erf(q / np.sqrt(2)) * np.exp(-crossings) - level)

        return np.array([optimize.brentq(excess, 0, 10)])

    def _curves(self, coefficients: Array, points: Array) -> Array:
        piece, basis = _basis(points, self.span, len(self.coefficients) - 3)
        return np.asarray(sum(coefficients[..., piece + j] * basis[:, j] for j in range(4)))

    @cached_property
    def _profile(self) -> tuple[Array, Array, float]:
        """Fine points, the variance there, and the length of the standardised curve's path."""
        size = len(self.coefficients)
        covariance = _near_covariances(self.factor)
        points = np.linspace(*self.span, 8 * (size - 3) + 1)
        piece, basis = _basis(points, self.span, size - 3)
        alive = piece[:, None] + np.arange(4)

        def between(first: slice, second: slice) -> Array:
            left, right = alive[first, :, None], alive[second, None, :]
            block = covariance[np.minimum(left, right), np.abs(left - right)]
            return np.asarray(np.einsum("pi,pij,pj->p", basis[first], block, basis[second]))

        variance = between(slice(None), slice(None))
        correlation = between(slice(-1), slice(1, None)) / np.sqrt(variance[:-1] * variance[1:])
        return points, variance, float(np.arccos(np.minimum(correlation, 1)).sum())


def _near_covariances(factor: Array) -> Array:
    """Entry (j, d) is the covariance of coefficients j and j + d, for d up to 4.

    Takahashi's recursion finds these from the precision's factor, without the whole inverse.
    """
    steps = np.column_stack([factor[0] ** -2, -(factor[1:] / factor[0]).T]).tolist()
    rows = [(0.0, 0.0, 0.0, 0.0, 0.0)] * 3
    for own, a, b, c in reversed(steps):
        one, two, three = rows[-1], rows[-2], rows[-3]
        first = a * one[0] + b * one[1] + c * one[2]
        second = a * one[1] + b * two[0] + c * two[1]
        third = a * one[2] + b * two[1] + c * three[0]
        fourth = a * one[3] + b * two[2] + c * three[1]
        rows.append((own + a * first + b * second + c * third, first, second, third, fourth))
    return np.array(rows[:2:-1])


def _basis(points: Array, span: tuple[float, float], pieces: int) -> tuple[Index, Array]:
    """The piece that each point lies on, and the values (len(points), 4) of its B-splines."""
    position = (points - span[0]) / (span[1] - span[0]) * pieces
    piece = np.clip(position.astype(np.intp), 0, pieces - 1)
    return piece, np.vander(position - piece, 4, increasing=True) @ _CUBICS
