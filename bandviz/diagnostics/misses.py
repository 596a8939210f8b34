"""Where along x a band misses."""

from functools import cached_property

import numpy as np

from bandviz.arrays import Array, Index
from bandviz.diagnostics.base import Diagnostic
from bandviz.model.experiment import Batch
from bandviz.plotting.charts import percent_axis
from bandviz.plotting.look import Figure, Look
from bandviz.plotting.traces import curve, level_line, sample_layout
from bandviz.results.tables import Row, rows_of
from bandviz.wording import count, rate_text


class MissRate(Diagnostic):
    """The mean miss rate over the claimed points from each of `x` up to the next.

    A refuted band misses everywhere.
    """

    name = "misses"
    label = "Where it misses"
    along_x = True
    y_titles = ("share of replicates that miss",)
    largest_batch = 2

    def unavailable(self) -> str | None:
        if self.method.shape == "ball":
            return "A ball claims nothing at any one x, so it has no miss rate along x."
        return None

    @cached_property
    def _judged(self) -> Array:
        band = self.method.build_band(self.experiment.sample())
        return band.x[band.judged]

    @cached_property
    def _starts(self) -> Index:
        return self.watch(self._judged)

    @property
    def x(self) -> Array:
        return self._judged[self._starts]

    def width(self) -> int:
        return 2 + len(self.x)

    def measure(self, batch: Batch) -> Array:
        """Whole-curve hits, the covered share of the domain, and misses at each of `x`."""
        sizes = np.diff(self._starts, append=len(self._judged))
        rows = np.empty((len(batch), self.width()))
        for row, sample in zip(rows, batch.samples(), strict=True):
            band = self.method.build_band(sample)
            misses = band.misses(sample)[band.judged] | bool(band.refuted)
            row[:2] = not misses.any(), 1 - misses.mean()
            row[2:] = np.add.reduceat(misses, self._starts) / sizes
        return rows

    @property
    def whole_curve_coverage(self) -> float:
        return float(self.means[0])

    @property
    def pointwise_coverage(self) -> float:
        """Averaged over every point at which the band is judged."""
        return float(self.means[1])

    @property
    def miss_rate(self) -> Array:
        return self.means[2:]

    def rows(self) -> list[Row]:
        overall = {
            "average_pointwise_coverage": self.pointwise_coverage,
            "whole_curve_coverage": self.whole_curve_coverage,
            "reps": self.done,
        }
        x = self.sample.axes.own(self.x)
        return [row | overall for row in rows_of({"x": x, "miss_rate": self.miss_rate})]

    def sentence(self) -> str:
        text = (
            f"In {count(self.done, 'replicate')} the band covered "
            f"{rate_text(self.pointwise_coverage)} of its points on average, and the whole curve "
            f"{rate_text(self.whole_curve_coverage)} of the time."
        )
        worst = self.miss_rate.argmax()
        if rate := self.miss_rate[worst]:
            place = self.sample.x_text(self.x[worst])
            text += f" It missed most often at x = {place}: {rate_text(rate)} of the time."
        return text

    def charts(self, look: Look) -> list[Figure]:
        ends, anywhere = self.x[[0, -1]], 1 - self.whole_curve_coverage
        average = 1 - self.pointwise_coverage
        traces = [
            curve(self.x, self.miss_rate, look, "miss", "misses at x"),
            level_line(ends, average, look, "estimate", "on average over x", dash="dot"),
            level_line(ends, anywhere, look, "truth", "misses somewhere", dash="dash"),
        ]
        layout = sample_layout(self.sample, look, (0, 1))
        layout["yaxis"] = percent_axis(look, "", high=min(max(1.15 * anywhere, 0.05), 1))
        return [{"data": traces, "layout": layout}]
