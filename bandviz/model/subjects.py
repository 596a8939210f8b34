"""Rows that belong to subjects, and the error that sampling the subjects adds to their mean curve.

The model is y = f(x) + the subject's offset + noise. Any set is built on y less the predicted
offsets, and is then widened by the part of a jackknife over subjects that independent rows would
not explain. The jackknife also sees subjects that differ in slope or shape.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import scipy
from scipy import sparse, special

from bandviz.arrays import Array, Index

FEWEST_SUBJECTS = 2
# The numbers of cubic B-splines for the mean curve, and for how far-ranging subjects differ.
_MOST_SPLINES, _FEWEST_SPLINES = 40, 5
_ROWS_A_SPLINE = 8
# With more subjects, none has much leverage, and the plain sandwich serves.
_MOST_JACKKNIFED = 1000
_MARGIN_POINTS = 200

# An unchosen column is taken for the subject only with this many labels in each group,
_FEWEST_GUESSED = 3
# at this many distinct x each on average,
_LEAST_RECURRENCE = 1.3
# and if its F statistic is this large.
_LEAST_F = 1.2

# The curve, the curve less its own mean, or its slope.
Part = Literal["curve", "shape", "slope"]


@dataclass(frozen=True, eq=False)
class Subjects:
    """The column's name is a user's text: escape it wherever markup is read."""

    column: str
    # For each row, its subject's number. Every number from 0 to `count` − 1 occurs.
    index: Index
    # Whether the column was taken unasked, and no reader's note has said so.
    guessed: bool = False

    @property
    def count(self) -> int:
        return int(self.index.max(initial=-1)) + 1

    def only(self, rows: Any) -> "Subjects":
        return replace(self, index=np.unique(self.index[rows], return_inverse=True)[1])

    def recur_along(self, x: Array) -> bool:
        """Whether subjects are seen at several of the ascending `x`, and not just in turn."""
        place = np.cumsum(np.diff(x, prepend=x[0]) > 0)
        visits = len(np.unique(place * self.count + self.index))
        turns = np.count_nonzero(np.diff(self.index))
        return min(visits, int(turns)) >= _LEAST_RECURRENCE * self.count


@dataclass(frozen=True, eq=False)
class SubjectError:
    """What sampling the subjects adds to the error of a mean curve."""

    freedom: float
    x: Array
    # For each part, the added standard deviation at `x`, and the length of its standardised path.
    deviations: dict[Part, Array]
    lengths: dict[Part, float]

    def margin(self, part: Part, points: Array, level: float) -> Array:
        """It holds at all x at once, by the tube formula for Student's t."""

        def excess(q: float) -> float:
            crossings = (
                self.lengths[part] / np.pi * (1 + q * q / self.freedom) ** (-self.freedom / 2)
            )
            return float(crossings + 2 * special.stdtr(self.freedom, -q) - (1 - level))

        q = float(scipy.optimize.brentq(excess, 0, 1e12))
        return q * np.interp(points, self.x, self.deviations[part])


@dataclass(frozen=True, eq=False)
class SubjectModel:
    """A regression spline with a random offset for each subject, on rows in ascending `x`.

    The variances are Henderson's (method III), and the offsets best linear unbiased predictions.
    """

    x: Array
    y: Array
    weights: Array
    subjects: Subjects

    @property
    def offsets(self) -> Array:
        """For each row, its subject's."""
        return self._fit[1]

    @property
    def noise_factor(self) -> float:
        """The offsets take some noise with them; this restores its standard deviation."""
        left = self._squares(self._fit[0]) / max(len(self.x) - self._basis.shape[1], 1)
        return float(np.sqrt(max(self._variances[0] / left, 1))) if left else 1.0

    @cached_property
    def error(self) -> SubjectError:
        spline = self._splines(self._splines_for_differences)
        basis = scipy.interpolate.BSpline.design_matrix(self._unit_x, spline.t, 3)
        residuals, variance = self._fit[0], self._variances[0]
        gram = self._gram(basis, self.weights)
        inverse, plain = _inverse(self._information(basis, self._shrinkage)), _inverse(gram)
        jackknife = self._jackknife(basis, inverse)
        squares = (self.weights * residuals * self.noise_factor) ** 2
        # Each is a covariance of the coefficients, less what a set on the adjusted rows assumes.
        # The model's own is a floor, for stretches of x that a single subject covers.
        excesses = [
            jackknife - plain @ self._gram(basis, squares) @ plain,
            variance * (inverse - plain),
        ]
        places = np.unique(np.quantile(self._distinct, np.linspace(0, 1, _MARGIN_POINTS)))
        span = self.x[-1] - self.x[0]
        values: dict[Part, Array] = {
            "curve": spline(places),
            "shape": spline(places) - gram.sum(axis=0) / gram.sum(),
            "slope": spline(places, nu=1) / span,
        }
        deviations = {
            part: np.sqrt(np.max([np.vecdot(rows @ e, rows) for e in excesses], axis=0).clip(0))
            for part, rows in values.items()
        }
        lengths = {part: _path_length(rows, jackknife) for part, rows in values.items()}
        # Kish's effective number of subjects.
        shares = self._totals * (1 - self._shrinkage)
        freedom = max(shares.sum() ** 2 / (shares @ shares) - 1, 1.0)
        return SubjectError(float(freedom), self.x[0] + span * places, deviations, lengths)

    def _jackknife(self, basis: Any, inverse: Array) -> Array:
        """The covariance of the coefficients, from leaving out each subject in turn."""
        count, size = self.subjects.count, basis.shape[1]
        scores = self._sums @ (basis * self._fit[0][:, None])
        if count > _MOST_JACKKNIFED:
            return np.asarray(inverse @ (scores.T @ scores).toarray() @ inverse)
        # Each subject's rows get columns of their own, so that one product gives every Gram matrix.
        cells = basis.tocoo()
        columns = self.subjects.index[cells.row] * size + cells.col
        apart = sparse.csr_array((cells.data, (cells.row, columns)), (len(self.x), count * size))
        own = (apart.T @ (basis * self.weights[:, None])).toarray().reshape(count, size, size)
        sums = (self._sums @ basis).toarray()
        own -= np.einsum("s,si,sj->sij", self._shrinkage / self._totals, sums, sums)
        moves = np.einsum("sij,sj->si", _inverse(own.sum(axis=0) - own), scores.toarray())
        return np.asarray(moves.T @ moves * (count - 1) / count)

    @property
    def _splines_for_differences(self) -> int:
        """Subjects that each cover a short stretch of x can add finer detail to the error."""
        place, index = np.searchsorted(self._distinct, self._unit_x), self.subjects.index
        first, last = np.full(self.subjects.count, place[-1]), np.zeros(self.subjects.count, int)
        np.minimum.at(first, index, place)
        np.maximum.at(last, index, place)
        stretches = len(self._distinct) / np.mean((last - first + 1)[index])
        return int(np.clip(round(2 * stretches), _FEWEST_SPLINES, self._basis.shape[1]))

    @cached_property
    def _fit(self) -> tuple[Array, Array]:
        return self._residuals_and_offsets(self._shrinkage)

    @cached_property
    def _shrinkage(self) -> Array:
        """The share of each subject's mean residual that is taken as its offset."""
        noise, between = self._variances
        if not between:
            return np.zeros(self.subjects.count)
        # Subjects that fit without noise must still leave the curve's level defined.
        return np.minimum(between / (between + noise / self._totals), 1 - 1e-8)

    @cached_property
    def _variances(self) -> tuple[float, float]:
        """That of a row of weight 1, and that of the offsets."""
        (pooled, pooled_freedom), (within, freedom) = self.sums_of_squares
        if not 0 < freedom < pooled_freedom:
            return pooled / max(pooled_freedom, 1), 0.0
        sums = self._sums @ self._basis
        absorbed = _inverse(self._gram(self._basis, self.weights)) * (sums.T @ sums).toarray()
        noise = within / freedom
        between = (pooled - pooled_freedom * noise) / (self._totals.sum() - absorbed.sum())
        return noise, max(float(between), 0.0)

    @cached_property
    def sums_of_squares(self) -> list[tuple[float, int]]:
        """The residual sum of squares and its degrees of freedom, without and with free offsets."""
        found = []
        for free in (0, 1):
            shrinkage = np.full(self.subjects.count, float(free))
            information = self._information(self._basis, shrinkage)
            rank = np.count_nonzero(np.linalg.eigvalsh(information) > self._negligible)
            squares = self._squares(self._residuals_and_offsets(shrinkage)[0])
            found.append((squares, len(self.x) - int(rank) - free * self.subjects.count))
        return found

    def _residuals_and_offsets(self, shrinkage: Array) -> tuple[Array, Array]:
        """By generalised least squares; both have one entry for each row."""

        def offsets(values: Array) -> Array:
            return np.asarray((shrinkage * (self._sums @ values) / self._totals)[index])

        basis, index, y = self._basis, self.subjects.index, self.y - self.y.mean()
        values, vectors = np.linalg.eigh(self._information(basis, shrinkage))
        vectors, values = vectors[:, values > self._negligible], values[values > self._negligible]
        score = basis.T @ (self.weights * (y - offsets(y)))
        rest = y - basis @ (vectors @ (score @ vectors / values))
        return rest - offsets(rest), offsets(rest)

    def _information(self, basis: Any, shrinkage: Array) -> Array:
        sums = self._sums @ basis
        lost = sums.T @ (sums * (shrinkage / self._totals)[:, None])
        return np.asarray(self._gram(basis, self.weights) - lost.toarray())

    @staticmethod
    def _gram(basis: Any, weights: Array) -> Array:
        return np.asarray((basis.T @ (basis * weights[:, None])).toarray())

    def _squares(self, residuals: Array) -> float:
        return float(self.weights @ residuals**2)

    def _splines(self, size: int) -> "scipy.interpolate.BSpline":
        """All `size` cubic B-splines at once, with knots at quantiles of x."""
        knots = np.quantile(self._distinct, np.linspace(0, 1, size - 2))
        return scipy.interpolate.BSpline(np.pad(knots, 3, mode="edge"), np.eye(size), 3)

    @cached_property
    def _basis(self) -> Any:
        size = np.clip(len(self.x) // _ROWS_A_SPLINE, _FEWEST_SPLINES, _MOST_SPLINES)
        knots = self._splines(min(int(size), len(self._distinct))).t
        return scipy.interpolate.BSpline.design_matrix(self._unit_x, knots, 3)

    @cached_property
    def _unit_x(self) -> Array:
        return np.asarray((self.x - self.x[0]) / (self.x[-1] - self.x[0]))

    @cached_property
    def _distinct(self) -> Array:
        return np.unique(self._unit_x)

    @cached_property
    def _sums(self) -> Any:
        """The matrix that gives each subject's weighted sum."""
        return sparse.csr_array((self.weights, (self.subjects.index, np.arange(len(self.x)))))

    @cached_property
    def _totals(self) -> Array:
        return np.asarray(self._sums.sum(axis=1))

    @property
    def _negligible(self) -> float:
        """An eigenvalue of the information below this is rounding error."""
        return 1e-12 * float(self._totals.sum())


def evidence(models: list[SubjectModel], chance: float) -> float:
    """Akaike's gain from the offsets of all `models`; 0 unless their F test is below `chance`."""
    if not all(m.subjects.count >= _FEWEST_GUESSED and m.subjects.recur_along(m.x) for m in models):
        return 0.0
    (pooled, pooled_freedom), (within, freedom) = np.sum([m.sums_of_squares for m in models], 0)
    if not 0 < freedom < pooled_freedom or not within:
        return 0.0
    offsets = pooled_freedom - freedom
    ratio = (pooled - within) / offsets / (within / freedom)
    if ratio < _LEAST_F or special.fdtrc(offsets, freedom, ratio) > chance:
        return 0.0
    return max(float(pooled_freedom * np.log(pooled / within) - 2 * offsets), 1.0)


def _inverse(matrices: Array) -> Array:
    return np.asarray(np.linalg.pinv(matrices, rtol=1e-12, hermitian=True), float)


def _path_length(rows: Array, covariance: Array) -> float:
    """The sum of the angles between neighbouring `rows`, under this covariance."""
    variances = np.maximum(np.vecdot(rows @ covariance, rows), np.finfo(float).tiny)
    deviations = np.sqrt(variances)
    alike = np.vecdot(rows[:-1] @ covariance, rows[1:]) / deviations[:-1] / deviations[1:]
    return float(np.arccos(np.abs(alike).clip(max=1)).sum())
