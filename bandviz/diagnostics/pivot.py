"""Inside a pivot ball: its coefficients, their shrinkage, and the law of its pivot."""

from dataclasses import replace
from functools import cached_property
from typing import ClassVar

import numpy as np
from scipy import special

from bandviz.arrays import Array
from bandviz.diagnostics.base import Diagnostic, by_index, in_bins, index_axis, size_axis
from bandviz.model.experiment import Batch
from bandviz.model.freedom import KNOWN
from bandviz.plotting.charts import bars
from bandviz.plotting.look import Figure, Look
from bandviz.plotting.marks import guide
from bandviz.plotting.traces import curve, dots
from bandviz.results.tables import Row, rows_of
from bandviz.sets.balls.base import PivotSet
from bandviz.sets.balls.pivot import Pivot
from bandviz.sets.registry import SETS
from bandviz.wording import count, rate_text, signed


class BallPivot(Diagnostic):
    """The shown sample's shrinkage, and (loss − S)/√V over replicates."""

    name = "pivot"
    label = "Shrinkage and pivot"
    draws_truth = True
    y_titles = ("size of the coefficient", "share that is kept", "density")

    edges: ClassVar[Array] = np.linspace(-5, 5, 41)

    def unavailable(self) -> str | None:
        if isinstance(self.method, PivotSet):
            return None
        names = [kind.named() for kind in SETS.values() if issubclass(kind, PivotSet)]
        return f"This panel is about balls with a pivot: {' and '.join(names)}."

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

    def sentence(self) -> str:
        mean, square, above = self.means[:3]
        spread = np.sqrt(max(square - mean**2, 0))
        return (
            f"The centre keeps {self.pivot.shrinkage.sum():.3g} terms' worth. In "
            f"{count(self.done, 'replicate')} the pivot has mean {signed(round(mean, 2))} and "
            f"standard deviation {spread:.2f}, against 0 and 1 in the limit. It passed "
            f"z = {self.critical_value:.2f}, as a miss must, in {rate_text(above)} of them."
        )

    def charts(self, look: Look) -> list[Figure]:
        sizes, noise = np.abs(self.pivot.coefficients[0]), float(np.sqrt(self.pivot.noise[0]))
        terms = [dots(*by_index(sizes), look, "data", "|Zⱼ|", size=3.5, opacity=0.6)]
        if self.scene.reveal:
            truth = by_index(np.abs(self.truth_coefficients))
            terms.append(dots(*truth, look, "model", "the truth's", size=3.5))
        xaxis = index_axis(look, "j", len(sizes))
        terms_layout = look.layout(
            xaxis=xaxis,
            yaxis=size_axis(look, np.maximum(sizes, noise / 50), noise),
            shapes=[guide("y", noise, look)],
        )
        kept = curve(*by_index(self.pivot.shrinkage[0]), look, "estimate", "shrinkage bⱼ")
        kept_layout = look.layout(xaxis=xaxis, yaxis=look.axis(range=[-0.05, 1.05]))
        return [
            {"data": terms, "layout": terms_layout},
            {"data": [kept], "layout": kept_layout},
            _pivot_histogram(self, look),
        ]


def _pivot_histogram(panel: BallPivot, look: Look) -> Figure:
    edges = panel.edges
    smooth = np.linspace(edges[0], edges[-1], 101)
    normal = np.exp(-(smooth**2) / 2) / np.sqrt(2 * np.pi)
    traces = [
        bars(edges, panel.shares / np.diff(edges), look, "estimate", "pivot"),
        curve(smooth, normal, look, "truth", "N(0, 1)", width=1.5),
    ]
    layout = look.layout(
        xaxis=look.axis("(loss − S)/√V"),
        yaxis=look.axis(rangemode="tozero"),
        shapes=[guide("x", panel.critical_value, look, "miss", "z")],
    )
    return {"data": traces, "layout": layout}
