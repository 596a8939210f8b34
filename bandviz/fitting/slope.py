"""A band for the slope f′, from the smooth local band."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from bandviz.arrays import Array
from bandviz.fitting.answers import listed, runs
from bandviz.model.experiment import Batch
from bandviz.model.freedom import studentised
from bandviz.model.sample import Sample
from bandviz.plotting.look import Figure, Look
from bandviz.plotting.traces import curve, dots, level_line, ribbon, sample_layout
from bandviz.priors.local.envelope import Limits
from bandviz.priors.local.likelihood import MOST_UNPOOLED
from bandviz.priors.local.smooth import SmoothFit
from bandviz.priors.registry import Spline
from bandviz.probes.linear import Span
from bandviz.results.origin import Origin
from bandviz.results.result import Result
from bandviz.results.tables import Columns
from bandviz.scene.setup import Setup
from bandviz.sets.base import Claim, Guarantee
from bandviz.sets.credible.local import Local, local_fit
from bandviz.wording import percent


class SlopeBand:
    """On a setup's shown sample, at its level, whichever set it has."""

    def __init__(self, setup: Setup) -> None:
        self.level = getattr(setup.method, "level", Local().level)
        self.setup = replace(setup, method=Local(prior=Spline(), level=self.level))
        self.sample = self.setup.sample()
        (self.centre,), (self.lower,), (self.upper,) = self.limits(self.sample)
        if subjects := self.sample.subjects:
            margin = subjects.margin("slope", self.sample.x, self.level)
            self.lower = self.centre - np.hypot(self.centre - self.lower, margin)
            self.upper = self.centre + np.hypot(self.upper - self.centre, margin)

    def limits(self, data: Sample | Batch) -> Limits:
        if isinstance(data, Batch) and len(data.x) > MOST_UNPOOLED:
            # Each sample pools its rows in its own way.
            return Limits(*np.concatenate([self.limits(each) for each in data.samples()], axis=1))
        fit = local_fit(data, Spline.name)
        assert isinstance(fit, SmoothFit)
        return fit.slope_band(self.level, partial(studentised, freedom=data.freedom.overall))

    @property
    def claim(self) -> Claim:
        text = (
            f"The band aims to hold a smooth curve's slope, at all design points, "
            f"{percent(self.level)} of the time. That rests on simulations, not a theorem."
        )
        return Claim(text, Guarantee.SIMULATED, self.level)

    @property
    def unit(self) -> str:
        return f"slope{self.sample.axes.per_unit()}"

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


def slope_figure(band: SlopeBand, look: Look, truth: Array | None = None) -> Figure:
    x = band.sample.x
    traces = [
        ribbon(x, band.lower, band.upper, look, name="band for the slope"),
        level_line(x[[0, -1]], 0, look, "muted", "zero", dash="dash"),
        curve(x, band.centre, look, "estimate", "estimated slope"),
    ]
    # The band flares at the ends of the data, and is let run off the plot there.
    shown = [0, *np.quantile(band.lower, [0.03]), *np.quantile(band.upper, [0.97]), *band.centre]
    if truth is not None:
        traces.append(curve(x, truth, look, "truth", "true slope", width=1.5))
        missed = (truth < band.lower) | (truth > band.upper)
        if missed.any():
            traces.append(dots(x[missed], truth[missed], look, "miss", "outside the band", size=6))
        shown += [truth.min(), truth.max()]
    pad = 0.08 * np.ptp(shown)
    layout = sample_layout(band.sample, look, (min(shown) - pad, max(shown) + pad))
    layout["yaxis"]["title"]["text"] = band.unit
    return {"data": traces, "layout": layout}


@dataclass(frozen=True, eq=False, repr=False)
class SlopeFit(Result):
    """The table has x, centre, lower and upper. Slopes are per day for dates."""

    band: SlopeBand
    read_from: Result

    @property
    def claim(self) -> Claim:
        return self.band.claim

    def columns(self) -> Columns:
        return dict(self.band.columns())

    def summary(self) -> str:
        return f"{self.band.sentence()}\n{self.claim.text}"

    def origin(self) -> Origin:
        fit = self.read_from.origin()
        title = f"Slope · guarantee: {self.claim.guarantee}"
        return replace(
            fit, title=title, name="slope", call=f"{fit.call}.slope", view={"panel": "slope"}
        )

    def _draw(self, look: Look) -> Figure:
        return slope_figure(self.band, look)

    def _plot(self, ax: Any, line: dict[str, Any]) -> None:
        self._plot_band(ax, line, self.band.unit)
