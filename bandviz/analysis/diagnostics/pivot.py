"""Inside a pivot ball: its coefficients, their shrinkage, and the law of its pivot."""

from dataclasses import replace
from functools import cached_property
from typing import ClassVar

import numpy as np
from scipy import special

from bandviz.analysis.diagnostics.base import Diagnostic, in_bins
from bandviz.analysis.work import Row, rows_of
from bandviz.arrays import Array
from bandviz.model.experiment import Batch
from bandviz.model.freedom import KNOWN
from bandviz.naming import joined
from bandviz.sets.balls.base import PivotSet
from bandviz.sets.balls.pivot import Pivot
from bandviz.sets.registry import SETS
from bandviz.wording import count, rate_text, signed


class BallPivot(Diagnostic):
    """The shown sample's shrinkage, and (loss − S)/√V over replicates."""

    name = "pivot"
    label = "Shrinkage and pivot"

    edges: ClassVar[Array] = np.linspace(-5, 5, 41)

    def unavailable(self) -> str | None:
        if isinstance(self.method, PivotSet):
            return None
        names = joined(
            " and ", (kind.named() for kind in SETS.values() if issubclass(kind, PivotSet))
        )
        return "This panel is about balls with a pivot: " + names + "."

    @property
    def _ball(self) -> PivotSet:
        assert isinstance(self.method, PivotSet)
        return self.method

    @cached_property
    def pivot(self) -> Pivot:
        return self._ball.pivot(self.sample)

    @cached_property
    def truth_coefficients(self) -> Array:
        clean = replace(self.sample, y=self.sample.truth_at(self.sample.x), freedom=KNOWN)
        return np.asarray(self._ball.pivot(clean).coefficients[0])

    @property
    def critical_value(self) -> float:
        return self.pivot.critical_value(self._ball.level)

    def width(self) -> int:
        return 3 + len(self.edges) - 1

    def measure(self, batch: Batch) -> Array:
        """The pivot, its square, whether it is above z, and its bin."""
        values = self._ball.pivot_values(batch)
        above = values > self.critical_value
        return np.column_stack([values, values**2, above, in_bins(values, self.edges)])

    @property
    def shares(self) -> Array:
        """The share of pivots in each bin."""
        return self.means[3:]

    @property
    def normal_shares(self) -> Array:
        return np.asarray(np.diff(special.ndtr(self.edges[1:-1]), prepend=0, append=1))

    def rows(self) -> list[Row]:
        """A row for each coefficient, then one for each bin."""
        terms = {
            "j": np.arange(1, len(self.truth_coefficients) + 1),
            "coefficient": self.pivot.coefficients[0],
            "truth_coefficient": self.truth_coefficients,
            "shrinkage": self.pivot.shrinkage[0],
        }
        bins = {
            "pivot_from": self.edges[:-1],
            "pivot_to": self.edges[1:],
            "share": self.shares,
            "normal_share": self.normal_shares,
        }
        blank = dict.fromkeys([*terms, *bins])
        return [blank | row for row in rows_of(terms) + rows_of(bins)]

    def summary(self) -> str:
        mean, square, above = self.means[:3]
        spread = np.sqrt(max(square - mean**2, 0))
        return (
            f"The centre keeps {self.pivot.shrinkage.sum():.3g} terms' worth. In "
            f"{count(self.done, 'replicate')} the pivot has mean {signed(round(mean, 2))} and "
            f"standard deviation {spread:.2f}, against 0 and 1 in the limit. It passed "
            f"z = {self.critical_value:.2f}, as a miss must, in {rate_text(above)} of them."
        )
