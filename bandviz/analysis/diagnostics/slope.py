"""A band for the slope f′, from the smooth local band."""

from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from bandviz.analysis.coverage import wilson_interval
from bandviz.analysis.diagnostics.base import Diagnostic
from bandviz.analysis.setup import Setup
from bandviz.analysis.work import Row, rows_of
from bandviz.arrays import Array
from bandviz.model.experiment import Batch, Experiment
from bandviz.model.freedom import studentised
from bandviz.model.sample import Sample
from bandviz.model.truths import Truth
from bandviz.priors.local.envelope import Limits
from bandviz.priors.registry import Spline
from bandviz.probes.answers import listed, runs
from bandviz.probes.linear import Span
from bandviz.sets.base import Claim, Guarantee
from bandviz.sets.local import Local, local_fit
from bandviz.wording import percent, rate_text


class SlopeBand:
    """On a setup's shown sample, at its level, whichever set it has."""

    def __init__(self, setup: Setup) -> None:
        self.level = getattr(setup.method, "level", Local().level)
        self.setup = replace(setup, method=Local(prior=Spline(), level=self.level))
        self.sample = self.setup.sample()
        (self.centre,), (self.lower,), (self.upper,) = self.limits(self.sample)

    def limits(self, data: Sample | Batch) -> Limits:
        allowance = partial(studentised, freedom=data.freedom.overall)
        return local_fit(data, Spline.name).slope_band(self.level, None, allowance)

    @property
    def claim(self) -> Claim:
        text = (
            f"The band aims to hold a smooth curve's slope, at all design points, "
            f"{percent(self.level)} of the time. That rests on simulations, not a theorem."
        )
        return Claim(text, Guarantee.SIMULATED, self.level)

    @property
    def unit(self) -> str:
        axes = self.sample.axes
        return "slope per day" if axes.dates else "slope per decade" if axes.log else "slope"

    def signs(self) -> dict[str, list[Span]]:
        x = self.sample.x
        return {"positive": runs(x, self.lower > 0), "negative": runs(x, self.upper < 0)}

    def sentence(self) -> str:
        write, signs = self.sample.x_text, self.signs().items()
        found = [f"{sign} throughout {listed(spans, write)}" for sign, spans in signs if spans]
        if not found:
            return "The band for the slope holds zero everywhere, so it shows no rise or fall."
        return f"If its band covers, the slope is {', and '.join(found)}."

    def columns(self) -> dict[str, Array]:
        x = self.sample.axes.own(self.sample.x)
        return {"x": x, "centre": self.centre, "lower": self.lower, "upper": self.upper}


class Slope(Diagnostic):
    """The band on the shown sample and, where the truth has a slope, how often it holds it."""

    name = "slope"
    label = "Slope"
    simulates = False
    largest_batch = 16

    def __post_init__(self) -> None:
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

    def summary(self) -> str:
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
