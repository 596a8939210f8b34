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
from bandviz.model.correlation import NoiseAssumption, estimate_correlation
from bandviz.model.designs import Observed
from bandviz.model.freedom import KNOWN
from bandviz.model.noise_estimate import NeighbourResiduals
from bandviz.model.sample import Rows, Sample, grid_around
from bandviz.model.ties import shared_variance

FEWEST_DISTINCT = 5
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

    @classmethod
    def of(
        cls,
        x: ArrayLike,
        y: ArrayLike,
        error: ArrayLike | None = None,
        axes: Axes | None = None,
        rows_dropped: int = 0,
        labels: Labels | None = None,
    ) -> "Observations":
        """Check the columns, and leave out the rows that lack a finite value in one of them."""
        across, up = as_column(x, "x", dates=True), as_column(y, "y")
        columns = [across, up]
        if error is not None:
            errors = np.full(len(up.values), error) if _is_one(error) else error
            columns.append(as_column(errors, "error"))
        columns += [labels.column] if labels else []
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
        )
        observations._check()
        return observations

    def only(self, kept: Mask) -> "Observations":
        """These rows as one curve's data, checked anew."""
        error = None if self.error is None else self.error[kept]
        return Observations.of(self.x[kept], self.y[kept], error, self.axes)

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
        return len(self._starts) < self.rows_used

    def sample(self, estimator: NeighbourResiduals | None, assumed: NoiseAssumption) -> Sample:
        """With ties pooled by precision. There is no `estimator` where the errors are given."""
        x, y, weights = self._pooled
        sigma = estimator(y[None]) if estimator else weights[None] ** -0.5
        (sigma,), (rho,) = assumed.sigma_and_rho(x, y[None], sigma, estimated=bool(estimator))
        freedom = estimator.freedom if estimator else KNOWN
        return Sample(
            x,
            y,
            frozen(sigma),
            self._grid,
            Observed(),
            freedom,
            axes=self.axes,
            correlation=float(rho),
            rows=self._rows,
        )

    def estimator(self, correlated: bool) -> NeighbourResiduals | None:
        """The estimator of the pooled noise; None where the errors are given.

        Tied rows measure the noise only if they share no error with each other or with neighbours.
        """
        if self.error is not None:
            return None
        from_ties, shared = self._local_estimator, self.shared_error
        if not (correlated or shared):
            return from_ties
        # A shared error does not average out, so a run of ties is worth fewer rows.
        counts = (1 + shared) / (1 / from_ties.counts + shared)
        return replace(from_ties, counts=counts, within=np.zeros(len(counts)))

    @cached_property
    def shared_error(self) -> float:
        """The variance of an error that tied rows share, over that of their own; 0 unless clear."""
        if self.error is not None or not self.has_ties:
            return 0.0
        (x, y, counts), ties = self._pooled, self._local_estimator
        own = max(ties.within.sum() / (counts - 1).sum(), ties.rounding)
        return shared_variance(x, y, counts, own)

    @cached_property
    def correlation(self) -> float:
        """The estimate of the correlation between neighbours' noise; 0 unless it is clear."""
        estimator, (x, y, weights) = self.estimator(correlated=True), self._pooled
        sigma = replace(estimator, shrunk=True)(y[None]) if estimator else weights[None] ** -0.5
        return estimate_correlation(x, y[None], sigma).item()

    def _check(self) -> None:
        distinct = len(self._starts) if self.rows_used else 0
        if distinct < FEWEST_DISTINCT:
            raise InputError(
                f"A curve needs at least {FEWEST_DISTINCT} distinct values of {self.axes.x!r}; "
                f"the {self.rows_used:,} usable rows have {distinct}."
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

    @cached_property
    def _pooled(self) -> tuple[Array, Array, Array]:
        """Distinct x, the weighted mean of y at each, and its total weight."""
        weights = np.ones(self.rows_used) if self.error is None else self.error**-2.0
        totals = np.add.reduceat(weights, self._starts)
        # Measured from each run's first value, the mean of equal values is exact.
        first = self.y[self._starts]
        offsets = np.add.reduceat(weights * (self.y - self._each_row(first)), self._starts)
        return frozen(self.x[self._starts]), frozen(first + offsets / totals), totals

    @cached_property
    def _rows(self) -> Rows:
        _, y, weights = self._pooled
        residuals = (self.y - self._each_row(y)) / (1.0 if self.error is None else self.error)
        counts = np.diff(self._starts, append=self.rows_used)
        return Rows(counts, weights, np.add.reduceat(residuals**2, self._starts))

    @cached_property
    def _local_estimator(self) -> NeighbourResiduals:
        x, _, counts = self._pooled
        steps = np.diff(np.sort(self.y))
        # A step far below the rest is floating-point dust, not the resolution of the instrument.
        finest = steps[steps > 1e-9 * steps.max()].min()
        return NeighbourResiduals(x, counts, self._rows.scatter, finest**2 / 12, local=True)

    @cached_property
    def _grid(self) -> Array:
        return grid_around(self._pooled[0], Observed().domain(self.x))

    def _each_row(self, pooled: Array) -> Array:
        return np.repeat(pooled, np.diff(self._starts, append=self.rows_used))


def _is_one(value: object) -> bool:
    return np.isscalar(value) or getattr(value, "ndim", None) == 0
