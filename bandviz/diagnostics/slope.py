"""A band for the slope f′, from the smooth local band."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from bandviz.arrays import Array
from bandviz.coverage.rate import wilson_interval
from bandviz.diagnostics.base import Diagnostic
from bandviz.fitting.slope import SlopeBand, slope_figure
from bandviz.model.experiment import Batch, Experiment
from bandviz.model.sample import Sample
from bandviz.model.truths import Truth
from bandviz.plotting.look import Figure, Look
from bandviz.results.origin import Origin
from bandviz.results.tables import Row, rows_of
from bandviz.wording import rate_text


class SlopeCoverage(Diagnostic):
    """The band on the shown sample and, where the truth has a slope, how often it holds it."""

    name = "slope"
    label = "Slope"
    along_x = draws_truth = True
    simulates = False
    largest_batch = 16

    def check(self) -> None:
        self.refuse_many_points(self.setup.sample().n)

    @cached_property
    def band(self) -> SlopeBand:
        return SlopeBand(self.setup)

    @cached_property
    def sample(self) -> Sample:
        return self.band.sample

    @cached_property
    def experiment(self) -> Experiment:
        return self.band.setup.experiment()

    @cached_property
    def true_slope(self) -> Array | None:
        """None for a user's data, and where two short steps give different slopes."""
        if self.setup.observations or not isinstance(self.experiment.truth, Truth):
            return None
        x, curve = self.sample.x, self.sample.truth_at
        ends = [(np.maximum(x - step, 0), np.minimum(x + step, 1)) for step in (1e-6, 1e-4)]
        near, far = ((curve(right) - curve(left)) / (right - left) for left, right in ends)
        return near if np.abs(near - far).max() <= 0.01 * np.abs(far).max() + 1e-6 else None

    def width(self) -> int:
        return 0 if self.true_slope is None else 1

    def measure(self, batch: Batch) -> Array:
        _, lower, upper = self.band.limits(batch)
        slope = np.asarray(self.true_slope)
        held = (lower <= slope) & (slope <= upper)
        return np.asarray(held.all(axis=1, keepdims=True), dtype=float)

    @property
    def hits(self) -> int:
        return int(self.tally[0, 1]) if self.width() else 0

    def rows(self) -> list[Row]:
        counted = {"hits": self.hits, "reps": self.done} if self.width() else {}
        return [row | counted for row in rows_of(self.band.columns())]

    def origin(self) -> Origin:
        # The slope has a band of its own, whichever set is on show.
        origin = super().origin()
        title = origin.title.replace(f" · {self.method.label}", "")
        return replace(origin, title=title, name=self.name)

    def sentence(self) -> str:
        text = f"{self.band.sentence()} {self.band.claim.text}"
        if self.setup.observations:
            return text
        if not self.width():
            return f"{text} This truth is too rough to have a slope, so there is nothing to count."
        low, high = wilson_interval(self.hits, max(self.done, 1))
        return (
            f"{text} It held the true slope in {self.hits:,} of {self.done:,} replicates "
            f"({rate_text(low)} to {rate_text(high)})."
        )

    def charts(self, look: Look) -> list[Figure]:
        return [slope_figure(self.band, look, self.true_slope if self.scene.reveal else None)]
