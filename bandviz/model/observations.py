"""Rows of x, y and perhaps an error, checked and pooled into a sample."""

from dataclasses import dataclass, replace
from functools import cached_property
from reprlib import repr as brief

import numpy as np
from numpy.typing import ArrayLike

from bandviz.arrays import Array, Index, Mask, frozen
from bandviz.errors import InputError
from bandviz.model.axes import Axes
from bandviz.model.columns import Groups, Labels, as_column
from bandviz.model.correlation import CorrelationEstimate, NoiseAssumption
from bandviz.model.designs import Observed
from bandviz.model.freedom import DegreesOfFreedom
from bandviz.model.noise_estimate import NeighbourResiduals
from bandviz.model.outliers import wild_excess
from bandviz.model.sample import Sample, grid_around
from bandviz.model.subjects import FEWEST_SUBJECTS, SubjectModel, Subjects
from bandviz.model.ties import FEWEST_DISTINCT, ErrorScale, Pooled, burst_starts

# Squares and their reciprocals must stay within floating point.
_LARGEST = 1e100
# Past this ratio between neighbours, the smaller variance is lost in rounding the larger.
_ERROR_JUMP = 1e6


@dataclass(frozen=True, eq=False)
class Observations:
    """The usable rows, in ascending order of x. Build it with `of`."""

    x: Array
    y: Array
    # The standard deviation of each y, where it is given.
    error: Array | None
    axes: Axes
    rows_dropped: int
    groups: Groups | None = None
    subjects: Subjects | None = None

    @classmethod
    def of(
        cls,
        x: ArrayLike,
        y: ArrayLike,
        error: ArrayLike | None = None,
        axes: Axes | None = None,
        rows_dropped: int = 0,
        labels: Labels | None = None,
        subjects: Labels | None = None,
    ) -> "Observations":
        """Check the columns, and leave out the rows that lack a finite value in one of them."""
        across, up = as_column(x, "x", dates=True), as_column(y, "y")
        columns = [across, up]
        if error is not None:
            errors = np.full(len(up.values), error) if _is_one(error) else error
            columns.append(as_column(errors, "error"))
        columns += [given.column for given in (labels, subjects) if given]
        for column in columns:
            column.check_aligned(across)
        table = np.stack([column.values for column in columns])
        usable = np.isfinite(table).all(axis=0)
        if error is not None and (bad := np.flatnonzero(usable & (table[2] <= 0))).size:
            raise InputError(
                f"An error must be above 0, but position {bad[0]} has {table[2, bad[0]]:g}."
            )
        kept = np.flatnonzero(usable)
        kept = kept[np.argsort(table[0, kept], kind="stable")]
        table = frozen(table.take(kept, axis=1))
        observations = cls(
            table[0],
            table[1],
            None if error is None else table[2],
            axes or Axes(across.name, up.name, across.dates),
            rows_dropped + usable.size - kept.size,
            labels.groups(kept) if labels else None,
            subjects.subjects(kept) if subjects else None,
        )
        observations._check()
        return observations

    def only(self, kept: Mask) -> "Observations":
        """These rows as one curve's data, checked anew."""
        error = None if self.error is None else self.error[kept]
        subjects = self.subjects.only(kept) if self.subjects else None
        x, y = frozen(self.x[kept]), frozen(self.y[kept])
        rows = Observations(x, y, error, self.axes, 0, subjects=subjects)
        rows._check()
        return rows

    def against(self, x: Array, axes: Axes) -> "Observations":
        """The same rows on another ascending scale of x, checked anew."""
        rows = replace(self, x=frozen(x), axes=axes)
        rows._check()
        return rows

    def with_error(self, sigma: float | str) -> "Observations":
        """The same rows, all with one standard deviation."""
        try:
            error = float(sigma)
        except (TypeError, ValueError):
            error = np.nan
        if not 1 / _LARGEST <= error <= _LARGEST:
            raise InputError(f"sigma must be a number above 0; got {brief(sigma)}.")
        return replace(self, error=np.full(self.rows_used, error))

    @property
    def rows_used(self) -> int:
        return len(self.x)

    @property
    def has_ties(self) -> bool:
        """Whether any rows are pooled, at one x or in a burst."""
        return len(self._pooled.x) < self.rows_used

    @property
    def distinct_x(self) -> Array:
        return self.x[self._starts]

    @property
    def bursts(self) -> int:
        """Into how many bursts rows that nearly tie were pooled; 0 if they were not."""
        return len(self._bursts.x) if self._bursts else 0

    def sample(
        self, estimator: NeighbourResiduals | None, assumed: NoiseAssumption, scale: ErrorScale
    ) -> Sample:
        """With ties pooled by precision. Given errors have a `scale`, and no `estimator`."""
        x, y, rows = self._pooled.x, self._pooled.y, self._pooled.rows
        model = self.subject_model
        if estimator:
            sigma = self._noise_by(estimator) * (model.noise_factor if model else 1.0)
            freedom = estimator.freedom
        else:
            sigma = scale.factor * rows.weights[None] ** -0.5
            freedom = DegreesOfFreedom(scale.freedom, scale.freedom)
        (sigma,), (rho,) = assumed.sigma_and_rho(x, y[None], sigma, estimated=not freedom.known)
        return Sample(
            x,
            y,
            frozen(sigma),
            self._grid,
            Observed(),
            freedom,
            axes=self.axes,
            correlation=float(rho),
            rows=rows,
            subjects=model.error if model else None,
        )

    def estimator(self, correlated: bool) -> NeighbourResiduals | None:
        """The estimator of the pooled noise; None where the errors are given.

        Tied rows measure the noise only if they share no error with each other or with neighbours.
        """
        if self.error is not None:
            return None
        from_ties, shared = self._local_estimator, self.shared_error
        if not (shared or (correlated and from_ties.within.any())):
            return from_ties
        # A shared error does not average out, so a run of ties is worth fewer rows.
        counts = (1 + shared) / (1 / from_ties.counts + shared)
        return replace(from_ties, counts=counts, within=np.zeros(len(counts)))

    @cached_property
    def shared_error(self) -> float:
        """The variance of an error that tied rows share, over that of their own; 0 unless clear."""
        if self.error is not None or not self.has_ties:
            return 0.0
        return self._pooled.shared_variance(max(self._pooled.within, self._rounding))

    @cached_property
    def wild_rows(self) -> Index:
        """The rows whose y is too far from its neighbours' to be noise. Errors vouch for all."""
        if self.error is not None:
            return np.empty(0, dtype=np.intp)
        return np.flatnonzero(wild_excess(self.y[None], self._rounding))

    @cached_property
    def error_scale(self) -> ErrorScale:
        """By how much the scatter exceeds the given errors; 1 unless that is clear."""
        return ErrorScale() if self.error is None else self._pooled.error_scale()

    @cached_property
    def correlation(self) -> CorrelationEstimate:
        """What the rows say of the correlation between neighbours' noise."""
        estimator, x, y = self.estimator(correlated=True), self._pooled.x, self._pooled.y[None]
        given = self._pooled.rows.weights[None] ** -0.5
        sigma = self._noise_by(replace(estimator, shrunk=True)) if estimator else given
        return CorrelationEstimate.of(x, y, sigma)

    @cached_property
    def subject_model(self) -> SubjectModel | None:
        if not self.subjects:
            return None
        return SubjectModel(self.x, self.y, self._weights, self.subjects)

    def _check(self) -> None:
        distinct = len(self._starts) if self.rows_used else 0
        if distinct < FEWEST_DISTINCT:
            raise InputError(
                f"A curve needs at least {FEWEST_DISTINCT} distinct values of {self.axes.x!r}; "
                f"the {self.rows_used:,} usable rows have {distinct}."
            )
        if self.subjects and self.subjects.count < FEWEST_SUBJECTS:
            raise InputError(
                f"A mean over subjects needs at least {FEWEST_SUBJECTS}, and "
                f"{self.subjects.column!r} names one: for its own curve, choose no subjects."
            )
        if self.y.min() == self.y.max():
            raise InputError(
                f"{self.axes.y!r} is constant ({self.y[0]:g}), so there is no curve to estimate."
            )
        for name, values in ((self.axes.x, self.x), (self.axes.y, self.y)):
            if np.abs(values).max() > _LARGEST or np.ptp(values) < 1 / _LARGEST:
                raise InputError(f"{name!r} is beyond the range 1e-100 to 1e100: change its units.")
        if self.error is not None:
            logs = np.log(self.error)
            if np.abs(logs).max() > np.log(_LARGEST) or np.abs(np.diff(logs)).max() > np.log(
                _ERROR_JUMP
            ):
                raise InputError(
                    "Errors must lie from 1e-100 to 1e100, and neighbours within a factor of a "
                    f"million; these run from {self.error.min():g} to {self.error.max():g}."
                )

    @cached_property
    def _starts(self) -> Index:
        """Where each run of equal x begins."""
        return np.flatnonzero(np.concatenate([[True], self.x[1:] != self.x[:-1]]))

    @property
    def _weights(self) -> Array:
        return np.ones(self.rows_used) if self.error is None else self.error**-2.0

    @cached_property
    def _pooled(self) -> Pooled:
        return self._bursts or self._pool(self._starts)

    @cached_property
    def _bursts(self) -> Pooled | None:
        """Rows that nearly tie are pooled only if they share an error; else nothing is gained."""
        if (starts := burst_starts(self.distinct_x)) is None:
            return None
        pooled = self._pool(self._starts[starts])
        own = max(pooled.within, self._rounding if self.error is None else 1.0)
        return pooled if pooled.shared_variance(own) else None

    def _pool(self, starts: Index) -> Pooled:
        offsets = self.subject_model.offsets if self.subject_model else 0.0
        return Pooled.of(self.x, self.y - offsets, self._weights, starts)

    @cached_property
    def _rounding(self) -> float:
        """The variance of rounding y to its finest step."""
        steps = np.diff(np.sort(self.y))
        # A step far below the rest is floating-point dust, not the resolution of the instrument.
        return float(steps[steps > 1e-9 * steps.max()].min() ** 2 / 12)

    @cached_property
    def _local_estimator(self) -> NeighbourResiduals:
        x, rows = self._pooled.x, self._pooled.rows
        return NeighbourResiduals(x, rows.weights, rows.scatter, self._rounding, local=True)

    def _noise_by(self, estimator: NeighbourResiduals) -> Array:
        """Without ties, the estimate that ρ needs is also the one that the default band needs."""
        if estimator.local and estimator.shrunk and estimator.within is self._pooled.rows.scatter:
            return self._shrunk_local_noise
        return estimator(self._pooled.y[None])

    @cached_property
    def _shrunk_local_noise(self) -> Array:
        return frozen(replace(self._local_estimator, shrunk=True)(self._pooled.y[None]))

    @cached_property
    def _grid(self) -> Array:
        return grid_around(self._pooled.x, Observed().domain(self._pooled.x))


def _is_one(value: object) -> bool:
    return np.isscalar(value) or getattr(value, "ndim", None) == 0
